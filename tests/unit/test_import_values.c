/* The dates, counts, tags and texts that importers read. */
#include "transfer/csv_cell.h"
#include "transfer/csv_values.h"
#include "transfer/dates.h"
#include "transfer/yourls_text.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static void assert_date(const char *text, DateOrder order, const char *expected)
{
    Problem problem = {0};
    g_autoptr(GTimeZone) zone = date_zone_new("Europe/Paris", &problem);
    Timestamp moment = 0;
    const DateResult result = date_read(text, order, zone, &moment);
    g_autofree char *read = result == DATE_READ ? timestamp_format(moment) : NULL;

    if (strcmp(read ? read : result == DATE_AMBIGUOUS ? "ambiguous" : "unreadable", expected) != 0)
        fail_msg("%s gave %s (%d), not %s", text, read ? read : "no date", result, expected);
}

static void spellings_of_one_moment_agree(void **state G_GNUC_UNUSED)
{
    static const char *const spellings[] = {
        "2026-04-25T12:30:00Z",
        "2026-04-25 14:30",
        "2026/4/25 14:30:00.000",
        "20260425 14:30",
        "2026-04-25T08:30:00-04:00",
        "2026-04-25T18:15:00+0545",
        "2026-04-25 12:30:00 +0000 UTC",
        "25/04/2026 14:30",
        "25.4.26 14:30",
        "4/25/2026, 2:30 PM",
        "4/25/26 2:30:00\u202fpm",
        "25-Apr-26 14:30",
        "April 25th, 2026 at 2:30 p.m.",
        "Sat, 25 Apr 2026 12:30:00 GMT",
        "1777120200",
        "1777120200000",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        assert_date(spellings[i], DATE_ORDER_UNKNOWN, "2026-04-25T12:30:00Z");
    assert_date("2026-01-02", DATE_ORDER_UNKNOWN, "2026-01-01T23:00:00Z");
    assert_date("1 Jan 2026 12:05 AM UTC", DATE_ORDER_UNKNOWN, "2026-01-01T00:05:00Z");
    assert_date("9999-12-31 23:00-05", DATE_ORDER_UNKNOWN, "9999-12-31T23:59:59Z");
}

static void the_order_of_day_and_month_is_never_guessed(void **state G_GNUC_UNUSED)
{
    assert_date("03/04/2026", DATE_ORDER_UNKNOWN, "ambiguous");
    assert_date("04/04/2026", DATE_ORDER_UNKNOWN, "2026-04-03T22:00:00Z");
    assert_date("03/04/2026", DATE_ORDER_DAY_FIRST, "2026-04-02T22:00:00Z");
    assert_date("03/04/2026", DATE_ORDER_MONTH_FIRST, "2026-03-03T23:00:00Z");
    assert_date("25/04/2026", DATE_ORDER_MONTH_FIRST, "unreadable");
}

static void what_is_no_date_is_refused(void **state G_GNUC_UNUSED)
{
    static const char *const texts[] = {
        "",
        "soon",
        "2026-02-30",
        "2026-04",
        "46137",
        "26-04-03",
        "1969-12-31",
        "13/13/2026",
        "2026-04-25 25:00",
        "2026-04-25 14:30 CEST",
        "2026-04-25 13:00 PM",
        "May June 2026",
        "2026-04-25 14",
        "0000-00-00 00:00:00",
        "2026-04-255",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_date(texts[i], DATE_ORDER_UNKNOWN, "unreadable");
}

static void counts_are_whole_numbers(void **state G_GNUC_UNUSED)
{
    static const char *const same[] = {
        "1234000",   "1,234,000",    "1.234.000",   "1 234 000", "1'234'000", "1\u00a0234\u00a0000",
        "1234000.0", "1.234.000,00", "1234000.000", "1.234E+06", "1,234e+6"};
    static const char *const wrong[] = {"-1",       "1.5",      "12,34", "1,234.5",
                                        "1.25E+01", "3 clicks", "0.123", "99999999999999999999"};
    int64_t count = 0;

    for (size_t i = 0; i < G_N_ELEMENTS(same); i++) {
        assert_true(csv_count_read(same[i], &count));
        assert_int_equal(count, 1234000);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++)
        assert_false(csv_count_read(wrong[i], &count));
}

static void tags_read_back(void **state G_GNUC_UNUSED)
{
    static const char *const lists[] = {"a b|c", "a b, c", " a b ;c;", "[\"a b\",\"c\"]"};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        g_autoptr(json_object) tags = csv_tags_read(lists[i]);
        assert_string_equal(json_text(tags), "[\"a b\",\"c\"]");
    }
    g_autofree char *cell = csv_tags_write((char *[]){"a|b", "c;d", NULL});
    g_autoptr(json_object) tags = csv_tags_read(cell);
    assert_string_equal(json_text(tags), "[\"a|b\",\"c;d\"]");
}

static void only_a_guard_is_taken_off_a_cell(void **state G_GNUC_UNUSED)
{
    assert_string_equal(csv_cell_unguard("'=1"), "=1");
    assert_string_equal(csv_cell_unguard("''=1"), "'=1");
    assert_string_equal(csv_cell_unguard("'tis"), "'tis");
    assert_string_equal(csv_cell_unguard("'"), "'");
}

static void assert_gives(char *(*function)(const char *), const char *text, const char *expected)
{
    g_autofree char *result = function(text);
    assert_string_equal(result, expected);
}

static void yourls_text_is_undone_once(void **state G_GNUC_UNUSED)
{
    assert_gives(yourls_text_repair, "CafÃ© â€” Ã\xc2\x9d", "Café — Ý");
    assert_gives(yourls_text_repair, "Café", "Café");
    assert_gives(yourls_text_repair, "Ã© 東京", "Ã© 東京");
    assert_gives(yourls_text_decode_entities, "&amp;lt; &#039;&eacute;&yuml;&#x1F680;",
                 "&lt; 'éÿ🚀");
    assert_gives(yourls_text_decode_entities, "R&D; &#0; &#xD800; &;&", "R&D; &#0; &#xD800; &;&");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_of_one_moment_agree),
        cmocka_unit_test(the_order_of_day_and_month_is_never_guessed),
        cmocka_unit_test(what_is_no_date_is_refused),
        cmocka_unit_test(counts_are_whole_numbers),
        cmocka_unit_test(tags_read_back),
        cmocka_unit_test(only_a_guard_is_taken_off_a_cell),
        cmocka_unit_test(yourls_text_is_undone_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
