/* Reading one JSON value as a field's type. A failure names the field; null reads as unset. */
#pragma once

#include "support/json.h"

/* Borrowed; NULL for null. */
bool field_read_text(json_object *value, const char *field, const char **text, Problem *problem);
/* Trimmed and on one line, for the caller to free; "" for null. */
char *field_read_line(json_object *value, const char *field, long max_characters, Problem *problem);
bool field_read_switch(json_object *value, const char *field, bool *is_on, Problem *problem);
bool field_read_number(json_object *value, const char *field, int64_t least, int64_t most,
                       int64_t *number, Problem *problem);
bool field_read_time(json_object *value, const char *field, Timestamp *moment, Problem *problem);
/* Whether it is null or an array of at most `most` items. */
bool field_check_list(json_object *value, const char *field, size_t most, Problem *problem);
