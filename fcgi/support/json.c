#include "support/json.h"

#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_tokener, json_tokener_free)

/* json-c spends hundreds of bytes on an object, so a few megabytes of "{}," would take a gigabyte.
 */
enum {
    MAX_CONTAINERS = 30000,
    MAX_VALUES = 200000,
};

typedef struct {
    size_t containers;
    size_t values;
    bool has_nul_in_a_name; /* json-c cuts a name there, so "url\u0000x" would pass for "url" */
} Survey;

static Survey survey_text(const char *text, size_t length)
{
    static const char nul[] = "\\u0000";
    Survey survey = {0};
    char quote = '\0'; /* json-c takes single quotes too */
    bool string_has_nul = false;

    for (size_t i = 0; i < length; i++) {
        if (quote && text[i] == '\\') {
            string_has_nul |= length - i >= strlen(nul) && memcmp(text + i, nul, strlen(nul)) == 0;
            i++;
        } else if (quote) {
            quote = (char)(text[i] == quote ? '\0' : quote);
        } else if (text[i] == '"' || text[i] == '\'') {
            quote = text[i];
            string_has_nul = false;
        } else {
            survey.containers += text[i] == '{' || text[i] == '[';
            survey.values += text[i] == ',';
            survey.has_nul_in_a_name |= text[i] == ':' && string_has_nul;
        }
    }
    return survey;
}

static json_object *parse(const char *text, size_t length, bool is_from_operator, Problem *problem)
{
    const Survey survey = survey_text(text, length);
    if (!is_from_operator && (survey.containers > MAX_CONTAINERS || survey.values > MAX_VALUES)) {
        problem_set(problem, PROBLEM_TOO_LARGE,
                    "the JSON has more than %d objects and arrays, or more than %d values",
                    MAX_CONTAINERS, MAX_VALUES);
        return NULL;
    }

    g_autoptr(json_tokener) tokener = json_tokener_new();
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
    g_autoptr(json_object) value = json_tokener_parse_ex(tokener, text, (int)MIN(length, INT_MAX));
    const enum json_tokener_error error = json_tokener_get_error(tokener);
    const size_t end = json_tokener_get_parse_end(tokener);
    const char *fault = NULL;

    if (error == json_tokener_continue)
        fault = "it ends too early";
    else if (error != json_tokener_success)
        fault = json_tokener_error_desc(error);
    else if (end != length)
        fault = "more follows the value";
    else if (!value)
        fault = "it is only null";
    else if (survey.has_nul_in_a_name)
        fault = "a field's name holds a NUL character";
    if (fault) {
        problem_set(problem, PROBLEM_INVALID, "not valid JSON at byte %zu: %s", end, fault);
        return NULL;
    }
    return g_steal_pointer(&value);
}

json_object *json_parse_syntax(const char *text, size_t length, Problem *problem)
{
    return parse(text, length, false, problem);
}

/* The parser's depth limit bounds the recursion. */
bool json_check_strings(json_object *value, const char *field, Problem *problem) // NOLINT
{
    if (json_object_is_type(value, json_type_string)) {
        const char *text = json_object_get_string(value);
        if (strlen(text) != (size_t)json_object_get_string_len(value))
            return problem_invalid(problem, field, "holds a NUL character");
        if (!g_utf8_validate(text, -1, NULL))
            return problem_invalid(problem, field, "is not valid UTF-8");
    } else if (json_object_is_type(value, json_type_object)) {
        json_object_object_foreach(value, name, member)
        {
            if (!g_utf8_validate(name, -1, NULL))
                return problem_invalid(problem, name, "the name is not valid UTF-8");
            if (!json_check_strings(member, name, problem))
                return false;
        }
    }
    for (size_t i = 0; i < json_length(value); i++) {
        if (!json_check_strings(json_object_array_get_idx(value, i), field, problem))
            return false;
    }
    return true;
}

json_object *json_parse(const char *text, size_t length, Problem *problem)
{
    g_autoptr(json_object) value = parse(text, length, true, problem);
    return value && json_check_strings(value, "", problem) ? g_steal_pointer(&value) : NULL;
}

const char *json_text(json_object *value)
{
    return json_object_to_json_string_ext(value,
                                          JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE);
}

json_object *json_from_text(const char *text)
{
    return text ? json_object_new_string(text) : NULL;
}

json_object *json_from_time(Timestamp moment)
{
    g_autofree char *text = moment ? timestamp_format(moment) : NULL;
    return json_from_text(text);
}

void json_put_text(json_object *object, const char *name, const char *text)
{
    json_object_object_add(object, name, json_from_text(text));
}

void json_put_number(json_object *object, const char *name, int64_t number)
{
    json_object_object_add(object, name, json_object_new_int64(number));
}

void json_put_bool(json_object *object, const char *name, bool value)
{
    json_object_object_add(object, name, json_object_new_boolean(value));
}

void json_put_time(json_object *object, const char *name, Timestamp moment)
{
    json_object_object_add(object, name, json_from_time(moment));
}

const char *json_get_text(json_object *object, const char *name)
{
    return json_object_get_string(json_object_object_get(object, name));
}

int64_t json_get_number(json_object *object, const char *name)
{
    return json_object_get_int64(json_object_object_get(object, name));
}

bool json_get_bool(json_object *object, const char *name)
{
    return json_object_get_boolean(json_object_object_get(object, name));
}

size_t json_length(json_object *array_or_null)
{
    return json_object_is_type(array_or_null, json_type_array)
               ? json_object_array_length(array_or_null)
               : 0;
}

json_object *json_from_problem(const Problem *problem)
{
    json_object *object = json_object_new_object();
    json_put_text(object, "title", status_phrase(problem_status(problem)));
    json_put_number(object, "status", problem_status(problem));
    json_put_text(object, "detail", problem->detail);
    if (*problem->field)
        json_put_text(object, "field", problem->field);
    return object;
}
