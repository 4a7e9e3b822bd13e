/* How much of each YOURLS link has been brought here; see sql/006_imports.sql. */
#pragma once

#include "support/timestamp.h"

typedef struct {
    char *key;
    int64_t source;
    Timestamp created_at;
    int64_t clicks;
    int64_t last_click_id;
} YourlsMark;

/* A table from key to YourlsMark, of those that exist. `lock` is for a transaction. */
GHashTable *yourls_marks_read(const GPtrArray *keys, bool lock, Problem *problem);
/* The same for up to `limit` of a source's keys after `after`, of which the last goes to `last`.
 * The table owns that, and it is NULL at the end. */
GHashTable *yourls_marks_page(int64_t source, const char *after, int limit, const char **last,
                              Problem *problem);
bool yourls_marks_exist(bool *do_exist, Problem *problem);
/* Adds or replaces an array of YourlsMark. */
bool yourls_marks_write(GArray *marks, Problem *problem);
