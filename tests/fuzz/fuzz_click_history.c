/* Reads any bytes as a packed day, as history in JSON, and as a range of dates. */
#include "clicks/archive.h"
#include "clicks/calendar.h"
#include "store/click_day.h"

#include "target.h"

static void repack(const uint8_t *data, size_t size)
{
    g_auto(ClickDay) day = {0};
    g_auto(ClickDay) copy = {0};
    g_autoptr(GString) quarters = g_string_new(NULL);
    g_autoptr(GString) breakdowns = g_string_new(NULL);
    click_day_unpack(&day, data, size);
    click_day_pack(&day, quarters, breakdowns);
    g_assert(click_day_unpack(&copy, quarters->str, quarters->len));
    g_assert(click_day_unpack(&copy, breakdowns->str, breakdowns->len));
    for (ClickKind kind = 0; kind < CLICK_KIND_COUNT; kind++)
        g_assert(click_day_sum(&copy, kind) == click_day_sum(&day, kind));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    repack(data, size);

    Problem problem = {0};
    g_autofree char *text = size ? g_strndup((const char *)data, size) : g_strdup("");
    g_autoptr(json_object) history = json_parse(text, strlen(text), &problem);
    g_assert(click_history_check(history, &problem) || g_str_equal(problem.field, "history"));

    const char *space = strchr(text, ' ');
    g_autofree char *from = g_strndup(text, strcspn(text, " "));
    const StatsQuery query = {from, space ? space + 1 : NULL, NULL, 30, false};
    g_auto(TimeRange) range = {0};
    if (time_range_read(&query, G_TIME_SPAN_DAY * 20000, &range, &problem))
        g_assert(range.start >= 0 && range.start < range.end);
    return 0;
}
