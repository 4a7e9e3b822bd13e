/* A link's fields, as JSON or as a form, are refused or give a link that can be shown and stored.
 */
#include "links/fields.h"
#include "server/fields.h"

#include "target.h"

static void check(json_object *fields)
{
    g_autoptr(Link) link = link_new(1, 1);
    Problem problem = {0};

    /* One takes a slow hash, and the other MySQL. */
    if (json_object_object_get(fields, "password") ||
        json_length(json_object_object_get(fields, "viewers")))
        return;
    link->key = g_strdup("menu");
    if (!link_fields_apply(link, fields, FIELDS_OF_NEW_LINK, &problem)) {
        assert_is_a_refusal(&problem);
        return;
    }
    g_autoptr(json_object) shown = link_to_json(link);
    g_autoptr(json_object) read = json_parse(json_text(shown), strlen(json_text(shown)), &problem);
    g_assert(read && json_object_equal(read, shown));

    g_autoptr(Link) copy = link_copy(link);
    g_autofree char *stored = link_controls_encode(&link->controls);
    link_controls_clear(&copy->controls);
    g_assert(!stored || link_controls_decode(stored, &copy->controls));
    g_autofree char *stored_again = link_controls_encode(&copy->controls);
    g_assert(g_strcmp0(stored, stored_again) == 0);
}

static json_object *read_form(const char *text, size_t size, Problem *problem)
{
    g_autoptr(json_object) fields = json_object_new_object();
    Fields form = {0};
    bool is_read = fields_parse_urlencoded(&form, text, size, problem);

    for (size_t i = 0; is_read && i < form.count; i++)
        is_read = link_fields_add_text(fields, form.items[i].name, form.items[i].value, problem);
    fields_clear(&form);
    return is_read ? g_steal_pointer(&fields) : NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *text = (const char *)data;
    Problem problem = {0};

    use_test_settings();
    g_autoptr(json_object) fields = size && (*text == '{' || *text == '[')
                                        ? json_parse(text, size, &problem)
                                        : read_form(text, size, &problem);
    if (fields)
        check(fields);
    else
        assert_is_a_refusal(&problem);
    return 0;
}
