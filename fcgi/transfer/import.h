/* What every import is told. */
#pragma once

#include "model/link.h"
#include "model/user.h"
#include "transfer/report.h"

typedef struct {
    User owner;
    bool dry_run;
    bool ignore_case; /* codes that clash with no other become aliases */
    /* From the browser. Messages then name the form's fields rather than command-line options,
     * and an owner who is no admin is held to all that their own new links are. */
    bool is_upload;
    ImportReport *report;
} Import;

/* Whether the owner's limits, domains, schemes and the rules for aliases apply. */
bool import_is_restricted(const Import *import);
/* "--date-order" or, for an upload, "Date order". `field` is like "date_order". The caller frees
 * it. */
char *import_option_name(const Import *import, const char *field);
/* Whether a link could be reached under this code, and this import may bring it. */
bool import_check_code(const Import *import, const char *code, Problem *problem);
/* As link_fields_apply(), but the destination may be another address of this site, since a link
 * that led to a link worked where it came from. `is_chained` tells whether it is. */
bool import_apply_with_chain(Link *link, json_object *fields, bool *is_chained, Problem *problem);
/* `text` on one line and no longer than a title may be. The caller frees it. */
char *import_title(const char *text, bool *was_cut);
/* Whether a problem is a row's own fault, so that the import can carry on. */
bool import_can_pass_over(const Problem *problem);
/* Stands for `text` in a table that could not hold a million texts. */
gpointer import_fingerprint(const char *text);
