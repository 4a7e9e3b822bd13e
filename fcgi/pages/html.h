/* Writing HTML. Every value is escaped: the only raw markup is a format string, and the compiler
 * insists that those are literals. Text that these functions return lives until the request ends.
 */
#pragma once

#include "server/request.h"

/* A page being written; layout.h begins and ends one. */
typedef struct {
    Request *request;
    GString *out;
    const Problem *refusal; /* why the posted form is shown again, or NULL */
    bool is_refusal_shown;  /* beside its field; otherwise it goes above the content */
    size_t content_at;
    GTimeZone *zone; /* the reader's, from the first time that is shown */
} Page;

/* Appends markup, with each argument escaped for text and for quoted attributes. */
void html(Page *page, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Writes an attribute with a space before it, unless the value is NULL. */
void html_attribute(Page *page, const char *name, const char *value);
/* Writes an attribute that needs no value, such as `checked`, if it is set. */
void html_flag(Page *page, const char *name, bool is_set);

/* Plain text, not yet escaped. */
const char *text_format(Request *request, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* "1,234,567". */
const char *text_number(Request *request, int64_t number);
/* "1 link" or "1,200 links". */
const char *text_count(Request *request, int64_t number, const char *noun);
/* At most `limit` characters, with an ellipsis if any were dropped. */
const char *text_excerpt(Request *request, const char *text, long limit);
/* A problem's words with labels for its fields, a capital and a full stop. */
const char *text_sentence(Request *request, const char *words);
