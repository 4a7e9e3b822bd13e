/* What the parts of a YOURLS import share. */
#pragma once

#include "store/yourls_marks.h"
#include "transfer/adoption.h"
#include "transfer/case_clashes.h"
#include "transfer/yourls_import.h"

typedef struct {
    const Import *import;
    const YourlsOptions *options;
    YourlsSource *source;
    YourlsClicks *clicks;
    int64_t source_id;
    GTimeZone *zone;
    CaseClashes *clashes;
    GHashTable *owners; /* from a name in YOURLS to its UserId here, or 0 */
    int64_t repaired_count;
    int64_t escaped_url_count;
} YourlsRun;

/* One row of YOURLS's links. */
typedef struct {
    Adoption adoption; /* its link always has a key, even if the row is refused */
    bool names_owner;
    bool is_dated;
    char *warning; /* to give if it is imported */
} YourlsRow;

/* yourls_rows.c */

/* A keyword or another text as YOURLS showed it. The caller frees it. */
char *yourls_run_text(const YourlsRun *run, const char *stored);
/* 0 for one that is not a time, such as 0000-00-00. */
Timestamp yourls_run_time(const YourlsRun *run, const char *stored);
/* An array of YourlsRow. NULL only if MySQL failed. */
GArray *yourls_rows_read(YourlsRun *run, DbRows *page, Problem *problem);

/* yourls_follow.c */

/* Whether `here` is the link that this run's source once brought. Either may be NULL. */
bool yourls_run_brought(const YourlsRun *run, const YourlsMark *mark, const Link *here);
/* Reports an array of pointers to the rows whose codes are in use, and brings their news. */
bool yourls_follow(YourlsRun *run, const GPtrArray *rows, Problem *problem);

/* yourls_log.c */

bool yourls_fold_log(YourlsRun *run, Problem *problem);
