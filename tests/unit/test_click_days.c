/* Packed days, ranges in a time zone, and history as JSON. */
#include "clicks/archive.h"
#include "clicks/calendar.h"
#include "store/click_day.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define NOW INT64_C(1773194400000000) /* 2026-03-11T02:00Z */

static int64_t clicks_named(const ClickDay *day, const char *name)
{
    for (ClickCount *count = NULL; (count = click_day_next(day, count));)
        if (g_str_equal(count->name, name))
            return count->clicks;
    return 0;
}

/* As if it were written to MySQL and read back. */
static void store(ClickDay *day)
{
    g_autoptr(GString) quarters = g_string_new(NULL);
    g_autoptr(GString) breakdowns = g_string_new(NULL);
    click_day_pack(day, quarters, breakdowns);
    click_day_clear(day);
    assert_true(click_day_unpack(day, quarters->str, quarters->len));
    assert_true(click_day_unpack(day, breakdowns->str, breakdowns->len));
}

static void add_referrers(ClickDay *day, int first, int count, int64_t clicks)
{
    for (int i = first; i < first + count; i++) {
        g_autofree char *name = g_strdup_printf("%d.example", i);
        click_day_add_name(day, CLICK_REFERRER, name, clicks);
    }
}

static void counts_survive_packing(void **state G_GNUC_UNUSED)
{
    g_auto(ClickDay) day = {0};
    click_day_add_quarter(&day, CLICK_QUARTER, 95, CLICK_MAX_COUNT);
    click_day_add_quarter(&day, CLICK_BOT_QUARTER, 95, 128);
    click_day_add_name(&day, CLICK_BROWSER, "Firefox", 127);
    store(&day);
    click_day_add_name(&day, CLICK_BROWSER, "Firefox", 1);
    click_day_add_quarter(&day, CLICK_QUARTER, 95, 1);
    assert_int_equal(day.count, 3);
    assert_int_equal(clicks_named(&day, "Firefox"), 128);
    assert_int_equal(click_day_sum(&day, CLICK_QUARTER), CLICK_MAX_COUNT);
    assert_int_equal(click_day_sum(&day, CLICK_BOT_QUARTER), 128);
}

static void the_cap_keeps_the_largest_names_and_the_sum(void **state G_GNUC_UNUSED)
{
    g_auto(ClickDay) day = {0};
    add_referrers(&day, 0, 20000, 1);
    assert_true(day.room < 64 * 1024);
    click_day_add_name(&day, CLICK_REFERRER, "late.example", 9);
    store(&day);
    assert_int_equal(day.count, CLICK_MAX_NAMES + 1);
    assert_int_equal(clicks_named(&day, "late.example"), 9);
    assert_int_equal(click_day_sum(&day, CLICK_REFERRER), 20009);
}

static void subtracting_keeps_sums_whatever_the_cap_merged(void **state G_GNUC_UNUSED)
{
    g_auto(ClickDay) small = {0};
    g_auto(ClickDay) large = {0};
    g_auto(ClickDay) scope = {0};
    add_referrers(&small, 0, 70, 1);
    add_referrers(&large, 40, 70, 3);
    click_day_add(&scope, &small);
    click_day_add(&scope, &large);
    store(&small);
    store(&large);
    store(&scope);

    click_day_subtract(&scope, &large);
    assert_int_equal(click_day_sum(&scope, CLICK_REFERRER), 70);
    click_day_subtract(&scope, &small);
    store(&scope);
    assert_int_equal(scope.count, 0);
}

static void ranges_follow_the_zones_clocks(void **state G_GNUC_UNUSED)
{
    static const struct {
        StatsQuery query;
        const char *start;
        int minutes;
    } cases[] = {
        {{"2026-03-08", "2026-03-08", "America/New_York", 0, 0}, "2026-03-08T05:00:00Z", 23 * 60},
        {{"2026-11-01", "2026-11-01", "America/New_York", 0, 0}, "2026-11-01T04:00:00Z", 25 * 60},
        /* Midnight is skipped there. */
        {{"2026-09-06", "2026-09-06", "America/Santiago", 0, 0}, "2026-09-06T04:00:00Z", 23 * 60},
        {{"2026-03-10", "2026-03-10", "Asia/Kathmandu", 0, 0}, "2026-03-09T18:15:00Z", 24 * 60},
        {{NULL, NULL, "America/New_York", 2, 0}, "2026-03-09T04:00:00Z", 48 * 60},
        {{"2026-03-10T10:07:00Z", "2026-03-10T10:31:00Z", "", 0, 0}, "2026-03-10T10:00:00Z", 45},
        {{"0001-01-01", "1970-01-01", NULL, 0, 0}, "1970-01-01T00:00:00Z", 24 * 60},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(TimeRange) range = {0};
        Problem problem = {0};
        assert_true(time_range_read(&cases[i].query, NOW, &range, &problem));
        g_autofree char *start = timestamp_format(range.start);
        assert_string_equal(start, cases[i].start);
        assert_int_equal((range.end - range.start) / G_TIME_SPAN_MINUTE, cases[i].minutes);
    }
}

static void malformed_history_says_what_is_wrong(void **state G_GNUC_UNUSED)
{
#define DAY(members) "[{\"day\": \"2026-03-11\", " members "}]"
    static const char *const cases[][2] = {
        {"{}", "array"},
        {"[1]", "item 1"},
        {"[{\"day\": \"2026-02-30\"}]", "item 1"},
        {"[{\"day\": \"1969-12-31\"}]", "item 1"},
        {DAY("\"visitors\": {}"), "unknown field"},
        {DAY("\"clicks\": 3"), "must be an object"},
        {DAY("\"clicks\": {\"02:07\": 1}"), "quarter hours"},
        {DAY("\"clicks\": {\"24:00\": 1}"), "quarter hours"},
        {DAY("\"clicks\": {\"02:00\": -1}"), "whole numbers"},
        {DAY("\"clicks\": {\"02:00\": \"1\"}"), "whole numbers"},
        {DAY("\"referrers\": {\"a\\nb\": 1}"), "control characters"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Problem problem = {0};
        g_autoptr(json_object) history = json_tokener_parse(cases[i][0]);
        assert_false(click_history_check(history, &problem));
        assert_string_equal(problem.field, "history");
        assert_non_null(strstr(problem.detail, cases[i][1]));
    }
    g_autoptr(json_object) sound = json_tokener_parse(DAY("\"clicks\": {\"23:45\": 1}"));
    assert_true(click_history_check(sound, &(Problem){0}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_survive_packing),
        cmocka_unit_test(the_cap_keeps_the_largest_names_and_the_sum),
        cmocka_unit_test(subtracting_keeps_sums_whatever_the_cap_merged),
        cmocka_unit_test(ranges_follow_the_zones_clocks),
        cmocka_unit_test(malformed_history_says_what_is_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
