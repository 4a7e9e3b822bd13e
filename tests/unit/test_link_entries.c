/* Cache entries, the order in which a typed code is looked up, and cursors. */
#include "links/lookup/resolution.h"
#include "links/search/filter.h"
#include "support/settings.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static LinkEntry *entry_new(const char *key, LinkKind kind, const char *location, bool is_deleted)
{
    g_autoptr(Link) link = link_new(7, 1);
    link->kind = kind;
    link->deleted_at = is_deleted;
    link->generation = 3;
    link->controls.max_clicks = 5;
    return link_entry_new(key, link, location);
}

static void an_entry_with_any_byte_changed_is_refused(void **state G_GNUC_UNUSED)
{
    g_autoptr(LinkEntry) entry = entry_new("abc", LINK_ALIAS, "https://example.com/", false);
    g_autoptr(GString) bytes = link_entry_encode(entry);
    g_autoptr(LinkEntry) copy = link_entry_decode("abc", bytes->str, bytes->len);

    assert_string_equal(copy->location, "https://example.com/");
    assert_true(copy->is_alias && copy->owner_id == 7 && copy->generation == 3);
    assert_int_equal(copy->controls->max_clicks, 5);
    assert_null(link_entry_decode("abd", bytes->str, bytes->len));
    for (size_t i = 0; i < bytes->len; i++) {
        assert_null(link_entry_decode("abc", bytes->str, i));
        bytes->str[i] ^= 1;
        assert_null(link_entry_decode("abc", bytes->str, bytes->len));
        bytes->str[i] ^= 1;
    }
}

static LinkEntry *stored_under(const char *key)
{
    if (strcmp(key, "Menu") == 0 || strcmp(key, "gone") == 0)
        return entry_new(key, LINK_ALIAS, key, strcmp(key, "gone") == 0);
    if (strcmp(key, "menu") == 0)
        return entry_new(key, LINK_POINTER, "Menu", false);
    if (strcmp(key, "exact") == 0 || strcmp(key, "exact.") == 0 || strcmp(key, "MENU") == 0)
        return entry_new(key, LINK_EXACT, key, strcmp(key, "exact") != 0);
    return link_entry_new(key, NULL, NULL);
}

static void lookup_goes_on_only_past_an_absent_key(void **state G_GNUC_UNUSED)
{
    static const char *const cases[][2] = {
        {"Menu", "Menu"},    {"menu", "Menu"}, {"mEnU/).", "Menu"}, {"menu....", NULL},
        {"MENU", NULL},      {"GONE", NULL},   {"exact", "exact"},  {"Exact", NULL},
        {"exact,", "exact"}, {"exact.", NULL}, {".", NULL},         {"-/a.example/menu", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Resolution) resolution = {0};
        resolution_start(&resolution, g_strdup(cases[i][0]));
        while (resolution.wanted) {
            g_autoptr(LinkEntry) entry = stored_under(resolution.wanted);
            resolution_feed(&resolution, entry);
        }
        assert_int_equal(g_strcmp0(resolution.entry ? resolution.entry->key : NULL, cases[i][1]),
                         0);
    }
}

static void any_place_survives_a_cursor(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int round = 0; round < 2000; round++) {
        g_autoptr(GString) key = g_string_new(NULL);
        for (int count = g_rand_int_range(random, 1, 200); count > 0; count--)
            g_string_append_unichar(key, g_rand_int_range(random, ' ', round % 2 ? 0x7F : 0xD000));
        const LinkPlace place = {g_rand_int(random), (int64_t)g_rand_int(random) << 30, key->str};
        g_autofree char *cursor = link_cursor_encode(LINK_SORT_MOST_CLICKS, &place);
        g_autofree char *escaped = g_uri_escape_string(cursor, NULL, FALSE);
        LinkPlace read = {0};
        Problem problem;

        assert_string_equal(escaped, cursor);
        assert_false(link_cursor_decode(cursor, LINK_SORT_NEWEST, &read, &problem));
        assert_true(link_cursor_decode(cursor, LINK_SORT_MOST_CLICKS, &read, &problem));
        assert_true(read.clicks == place.clicks && read.at == place.at);
        assert_string_equal(read.key, place.key);
        g_free(read.key);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_entry_with_any_byte_changed_is_refused),
        cmocka_unit_test(lookup_goes_on_only_past_an_absent_key),
        cmocka_unit_test(any_place_survives_a_cursor),
    };
    Problem problem;

    if (!settings_parse(
            "[site]\nbase_url=https://s.example\nsecret=0123456789abcdef0123456789abcdef", NULL,
            &problem))
        return 1;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
