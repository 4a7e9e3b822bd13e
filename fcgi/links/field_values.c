#include "links/field_values.h"

#include <inttypes.h>

static bool check_type(json_object *value, json_type type, const char *field, const char *wanted,
                       Problem *problem)
{
    static const char *const names[] = {
        [json_type_boolean] = "true or false", [json_type_double] = "a fraction",
        [json_type_int] = "a number",          [json_type_object] = "an object",
        [json_type_array] = "an array",        [json_type_string] = "a string",
    };
    return !value || json_object_is_type(value, type) ||
           problem_invalid(problem, field, "must be %s, not %s", wanted,
                           names[json_object_get_type(value)]);
}

bool field_read_text(json_object *value, const char *field, const char **text, Problem *problem)
{
    if (!check_type(value, json_type_string, field, "a string", problem) ||
        !json_check_strings(value, field, problem))
        return false;
    *text = json_object_get_string(value);
    return true;
}

char *field_read_line(json_object *value, const char *field, long max_characters, Problem *problem)
{
    const char *text = NULL;
    if (!field_read_text(value, field, &text, problem))
        return NULL;

    g_autofree char *line = g_strstrip(g_strdup(text ? text : ""));
    for (const char *byte = line; *byte; byte++) {
        if (g_ascii_iscntrl(*byte)) {
            problem_invalid(problem, field, "holds a line break or another control character");
            return NULL;
        }
    }
    if (g_utf8_strlen(line, -1) > max_characters) {
        problem_invalid(problem, field, "is longer than %ld characters", max_characters);
        return NULL;
    }
    return g_steal_pointer(&line);
}

bool field_read_switch(json_object *value, const char *field, bool *is_on, Problem *problem)
{
    *is_on = json_object_get_boolean(value);
    return check_type(value, json_type_boolean, field, "true or false", problem);
}

bool field_read_number(json_object *value, const char *field, int64_t least, int64_t most,
                       int64_t *number, Problem *problem)
{
    *number = json_object_get_int64(value);
    return check_type(value, json_type_int, field, "a whole number", problem) &&
           (!value || (*number >= least && *number <= most) ||
            problem_invalid(problem, field, "must be from %" PRId64 " to %" PRId64, least, most));
}

bool field_read_time(json_object *value, const char *field, Timestamp *moment, Problem *problem)
{
    const char *text = NULL;
    *moment = 0;
    return field_read_text(value, field, &text, problem) &&
           (!text || timestamp_parse(text, field, moment, problem));
}

bool field_check_list(json_object *value, const char *field, size_t most, Problem *problem)
{
    return check_type(value, json_type_array, field, "an array", problem) &&
           (json_length(value) <= most ||
            problem_invalid(problem, field, "has more than %zu items", most));
}
