/* A query, a multipart body or a Cookie header is refused or gives clean text, and what a browser
 * would make of those fields reads back the same. */
#include "server/fields.h"

#include "target.h"

static void assert_are_clean(const Fields *fields)
{
    for (size_t i = 0; i < fields->count; i++) {
        const Field *field = &fields->items[i];
        g_assert(g_utf8_validate(field->name, -1, NULL) && field->value[field->length] == '\0');
        g_assert(field->file_name ? g_utf8_validate(field->file_name, -1, NULL)
                                  : g_utf8_validate_len(field->value, field->length, NULL));
    }
}

static void assert_read_back(const Fields *fields)
{
    g_autoptr(GString) query = g_string_new(NULL);
    Fields again = {0};
    Problem problem = {0};

    for (size_t i = 0; i < fields->count; i++) {
        g_string_append_uri_escaped(query, fields->items[i].name, NULL, FALSE);
        g_string_append_c(query, '=');
        g_string_append_uri_escaped(query, fields->items[i].value, NULL, FALSE);
        g_string_append_c(query, '&');
    }
    g_assert(fields_parse_urlencoded(&again, query->str, query->len, &problem));
    g_assert(again.count == fields->count);
    for (size_t i = 0; i < fields->count; i++)
        g_assert(strcmp(again.items[i].name, fields->items[i].name) == 0 &&
                 strcmp(again.items[i].value, fields->items[i].value) == 0);
    fields_clear(&again);
}

static void check_query(const char *bytes, size_t size)
{
    Fields fields = {0};
    Problem problem = {0};

    if (!fields_parse_urlencoded(&fields, bytes, size, &problem))
        assert_is_a_refusal(&problem);
    assert_are_clean(&fields);
    assert_read_back(&fields);
    fields_clear(&fields);
}

/* The first line is the Content-Type. */
static void check_multipart(const char *bytes, size_t size)
{
    const char *body = memchr(bytes, '\n', size);
    if (!body)
        return;

    g_autofree char *type = g_strndup(bytes, body++ - bytes);
    Fields fields = {0};
    Problem problem = {0};

    if (!fields_parse_multipart(&fields, type, body, bytes + size - body, &problem))
        assert_is_a_refusal(&problem);
    assert_are_clean(&fields);
    fields_clear(&fields);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *header = text_of(data, size);
    g_autofree char *cookie = cookie_find(header, "id");

    g_assert(!cookie || (!strchr(cookie, ';') && strstr(header, cookie)));
    check_query((const char *)data, size);
    check_multipart((const char *)data, size);
    return 0;
}
