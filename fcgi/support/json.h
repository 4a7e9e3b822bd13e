/* Strict reading and brief writing on top of json-c. */
#pragma once

#include "support/problem.h"
#include "support/timestamp.h"

#include <json-c/json.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)

/* For a file that the operator names. Refuses what json-c lets through: invalid UTF-8, NUL in any
 * form and trailing bytes. */
json_object *json_parse(const char *text, size_t length, Problem *problem);
/* For a request: bounds the number of values too, but leaves strings to json_check_strings(), so
 * that the items of a list are refused one by one. That check names the field. */
json_object *json_parse_syntax(const char *text, size_t length, Problem *problem);
bool json_check_strings(json_object *value, const char *field, Problem *problem);
/* Compact text, owned by `value`. */
const char *json_text(json_object *value);

/* NULL text and a zero time are written as null. */
json_object *json_from_text(const char *text);
json_object *json_from_time(Timestamp moment);
void json_put_text(json_object *object, const char *name, const char *text);
void json_put_number(json_object *object, const char *name, int64_t number);
void json_put_bool(json_object *object, const char *name, bool value);
void json_put_time(json_object *object, const char *name, Timestamp moment);

/* For JSON that Linklet wrote itself. What is absent reads as NULL, 0 or false. */
const char *json_get_text(json_object *object, const char *name);
int64_t json_get_number(json_object *object, const char *name);
bool json_get_bool(json_object *object, const char *name);
size_t json_length(json_object *array_or_null);

/* The RFC 9457 form. */
json_object *json_from_problem(const Problem *problem);
