#include "server/fields.h"

#include <string.h>

enum {
    MAX_FIELDS = 2000,
    MAX_BOUNDARY_LENGTH = 200,
    MAX_PART_HEADER_BYTES = 4096,
};

static void field_clear(Field *field)
{
    g_free(field->name);
    g_free(field->value);
    g_free(field->file_name);
}

/* Takes over the field's memory. */
static bool add(Fields *fields, Field field, size_t name_length, Problem *problem)
{
    const char *fault = NULL;

    if (!g_utf8_validate_len(field.name, name_length, NULL))
        fault = "the name holds a NUL or is not valid UTF-8";
    else if (!field.file_name && strlen(field.value) != field.length)
        fault = "holds a NUL character";
    else if (!field.file_name && !g_utf8_validate(field.value, -1, NULL))
        fault = "is not valid UTF-8";

    if (fault || fields->count == MAX_FIELDS) {
        if (fault)
            problem_invalid(problem, field.name, "%s", fault);
        else
            problem_set(problem, PROBLEM_TOO_LARGE, "there are more than %d fields", MAX_FIELDS);
        field_clear(&field);
        return false;
    }
    fields->items = g_renew(Field, fields->items, fields->count + 1);
    fields->items[fields->count++] = field;
    return true;
}

/* As browsers do it: a "%" without two hex digits is a percent sign. GLib would refuse it. */
static char *form_decode(const char *text, size_t length, size_t *decoded_length)
{
    char *decoded = g_malloc(length + 1);
    size_t end = 0;

    for (size_t i = 0; i < length; i++) {
        if (text[i] == '%' && i + 2 < length && g_ascii_isxdigit(text[i + 1]) &&
            g_ascii_isxdigit(text[i + 2])) {
            decoded[end++] =
                (char)(g_ascii_xdigit_value(text[i + 1]) * 16 + g_ascii_xdigit_value(text[i + 2]));
            i += 2;
        } else {
            decoded[end++] = (char)(text[i] == '+' ? ' ' : text[i]);
        }
    }
    decoded[end] = '\0';
    *decoded_length = end;
    return decoded;
}

bool fields_parse_urlencoded(Fields *fields, const char *text, size_t length, Problem *problem)
{
    for (size_t start = 0; start < length;) {
        const char *pair = text + start;
        const char *ampersand = memchr(pair, '&', length - start);
        const size_t pair_length = ampersand ? (size_t)(ampersand - pair) : length - start;
        const char *equals = memchr(pair, '=', pair_length);
        const char *value = equals ? equals + 1 : pair + pair_length;
        size_t name_length = 0;
        Field field = {0};

        start += pair_length + 1;
        if (pair_length == 0)
            continue;
        field.name = form_decode(pair, (equals ? equals : value) - pair, &name_length);
        field.value = form_decode(value, pair + pair_length - value, &field.length);
        if (!add(fields, field, name_length, problem))
            return false;
    }
    return true;
}

/* The value of `; name=value` or `; name="value"` in a header's line, or NULL. */
static char *header_parameter(const char *line, const char *name)
{
    for (const char *next = line + strcspn(line, ";\r"); *next == ';';) {
        const char *its_name = next + 1 + strspn(next + 1, " \t");
        const size_t name_length = strcspn(its_name, "=;\r");
        const char *value = its_name + name_length + (its_name[name_length] == '=');
        const bool is_quoted = *value == '"';
        const size_t length = strcspn(value + is_quoted, is_quoted ? "\"\r" : "; \r");

        if (name_length == strlen(name) && g_ascii_strncasecmp(its_name, name, name_length) == 0)
            return g_strndup(value + is_quoted, length);
        next = value + is_quoted + length;
        next += strcspn(next, ";\r");
    }
    return NULL;
}

static bool malformed(const char *cause, Problem *problem)
{
    return problem_set(problem, PROBLEM_INVALID, "the multipart body %s", cause);
}

/* `part` starts with the line break that ends its delimiter. */
static bool add_part(Fields *fields, const char *part, size_t length, Problem *problem)
{
    const char *blank = memmem(part, MIN(length, MAX_PART_HEADER_BYTES), "\r\n\r\n", 4);
    if (!blank)
        return malformed("has a part whose headers do not end", problem);

    g_autofree char *headers = g_strndup(part, blank - part);
    const char *disposition = strcasestr(headers, "\nContent-Disposition:");
    Field field = {.name = disposition ? header_parameter(disposition, "name") : NULL};
    if (!field.name)
        return malformed("has a part without a name", problem);

    g_autofree char *file_name = header_parameter(disposition, "filename");
    field.file_name = file_name ? g_utf8_make_valid(file_name, -1) : NULL;
    field.length = part + length - (blank + 4);
    field.value = g_malloc(field.length + 1);
    *(char *)mempcpy(field.value, blank + 4, field.length) = '\0';
    return add(fields, field, strlen(field.name), problem);
}

bool fields_parse_multipart(Fields *fields, const char *content_type, const char *body,
                            size_t length, Problem *problem)
{
    g_autofree char *boundary = header_parameter(content_type, "boundary");
    if (!boundary || !*boundary || strlen(boundary) > MAX_BOUNDARY_LENGTH)
        return malformed("has no boundary in its Content-Type", problem);

    g_autofree char *delimiter = g_strconcat("\r\n--", boundary, NULL);
    const size_t delimiter_length = strlen(delimiter);
    const char *end = body + length;
    /* The first delimiter needs no line break before it. */
    const char *part = memmem(body, length, delimiter + 2, delimiter_length - 2);
    if (!part)
        return malformed("does not hold its boundary", problem);

    for (part += delimiter_length - 2; end - part < 2 || memcmp(part, "--", 2) != 0;) {
        const char *next = memmem(part, end - part, delimiter, delimiter_length);
        if (!next)
            return malformed("ends too early", problem);
        if (!add_part(fields, part, next - part, problem))
            return false;
        part = next + delimiter_length;
    }
    return true;
}

const Field *fields_find(const Fields *fields, const char *name)
{
    for (size_t i = fields->count; i-- > 0;) {
        if (strcmp(fields->items[i].name, name) == 0)
            return &fields->items[i];
    }
    return NULL;
}

const char *fields_get(const Fields *fields, const char *name)
{
    const Field *field = fields_find(fields, name);
    return field && !field->file_name ? field->value : NULL;
}

void fields_clear(Fields *fields)
{
    for (size_t i = 0; i < fields->count; i++)
        field_clear(&fields->items[i]);
    g_free(fields->items);
    *fields = (Fields){0};
}

char *cookie_find(const char *header, const char *name)
{
    const size_t name_length = strlen(name);

    for (const char *pair = header; pair && *pair; pair += strcspn(pair, ";")) {
        pair += strspn(pair, "; \t");
        if (strncmp(pair, name, name_length) == 0 && pair[name_length] == '=')
            return g_strndup(pair + name_length + 1, strcspn(pair + name_length + 1, "; \t"));
    }
    return NULL;
}
