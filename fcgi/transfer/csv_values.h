/* Counts, tags and short URLs as they stand in a cell. */
#pragma once

#include "support/json.h"

/* Whether a cell that should hold a date or a count says that there is none. */
bool csv_value_is_absent(const char *cell);
/* A whole number, which may have thousands separators, an exponent or decimals that are zero. */
bool csv_count_read(const char *cell, int64_t *count);

/* An array of tags, from a JSON array or a list separated by bars, commas or semicolons. */
json_object *csv_tags_read(const char *cell);
/* The cell that reads back as these tags. The caller frees it. */
char *csv_tags_write(GStrv tags);

/* The code in "https://s.example/abc", "s.example/abc" or "/abc/". `host` is NULL if the cell has
 * none. The caller frees both. */
char *csv_short_url_read(const char *cell, char **host);
/* The code in a path, less its outer slashes and this site's sub-directory. The caller frees it. */
char *csv_path_read(const char *path);
