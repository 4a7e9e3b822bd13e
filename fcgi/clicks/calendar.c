/* Reads the range that statistics are asked for. History covers 1970 to 2199, so a range that
 * reaches further is cut to that. */
#include "clicks/calendar.h"

#include "store/click_day.h"

enum {
    JULIAN_1970 = 719163,
    ZONE_NAME_MAX_BYTES = 63,
};

int32_t day_of(Timestamp reading)
{
    /* Shifted by a day, so that the division rounds down on the eve of 1970 too. */
    return (int32_t)((reading + G_TIME_SPAN_DAY) / G_TIME_SPAN_DAY) - 1;
}

bool day_parse(const char *text, int32_t *day)
{
    static const char form[] = "0000-00-00";
    for (size_t i = 0; i < sizeof form; i++)
        if (form[i] == '0' ? !g_ascii_isdigit(text[i]) : text[i] != form[i])
            return false;
    GDateYear year = (GDateYear)g_ascii_strtoull(text, NULL, 10);
    GDateMonth month = (GDateMonth)g_ascii_strtoull(text + strlen("0000-"), NULL, 10);
    GDateDay day_of_month = (GDateDay)g_ascii_strtoull(text + strlen("0000-00-"), NULL, 10);
    if (!g_date_valid_dmy(day_of_month, month, year))
        return false;
    GDate date = {0};
    g_date_set_dmy(&date, day_of_month, month, year);
    *day = (int32_t)g_date_get_julian(&date) - JULIAN_1970;
    return true;
}

DayName day_name(int32_t day)
{
    GDate date = {0};
    g_date_set_julian(&date, (guint32)(day + JULIAN_1970));
    DayName name;
    g_snprintf(name.text, sizeof name.text, "%04d-%02d-%02d", g_date_get_year(&date),
               g_date_get_month(&date), g_date_get_day(&date));
    return name;
}

GTimeSpan time_range_offset(const TimeRange *range, Timestamp moment)
{
    int interval =
        g_time_zone_find_interval(range->zone, G_TIME_TYPE_UNIVERSAL, moment / G_USEC_PER_SEC);
    return g_time_zone_get_offset(range->zone, interval) * G_TIME_SPAN_SECOND;
}

int32_t time_range_day(const TimeRange *range, Timestamp moment)
{
    return day_of(moment + time_range_offset(range, moment));
}

/* Searched for, because on some days midnight is skipped or comes twice. */
static Timestamp start_of_day(const TimeRange *range, int32_t day)
{
    Timestamp moment = (CLAMP(day, 1, CLICK_LAST_DAY + 2) - 1) * G_TIME_SPAN_DAY;
    day = MIN(day, CLICK_LAST_DAY + 1);
    while (time_range_day(range, moment) < day)
        moment += CLICK_QUARTER_SPAN;
    return moment;
}

static bool is_set(const char *text)
{
    return text && *text;
}

static bool read_zone(const char *name, TimeRange *range, Problem *problem)
{
    /* GLib would also take the path of any file. */
    size_t length = strspn(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "/_+-");
    if (g_ascii_isalpha(*name) && !name[length] && length <= ZONE_NAME_MAX_BYTES)
        range->zone = g_time_zone_new_identifier(name);
    return range->zone ||
           problem_invalid(problem, "tz", "must name a time zone, such as UTC or Europe/Paris");
}

/* A time is moved outwards to a quarter hour, and a date takes in its whole day. */
static bool read_bound(const TimeRange *range, const char *text, const char *field, bool is_end,
                       Timestamp *bound, Problem *problem)
{
    int32_t day = 0;
    if (day_parse(text, &day)) {
        *bound = start_of_day(range, day + is_end);
        return true;
    }
    if (!strchr(text, ':'))
        return problem_invalid(problem, field, "must be a real date, written as in 2026-03-10");
    if (!timestamp_parse(text, field, bound, problem))
        return false;
    *bound = MIN(*bound, CLICK_LAST_DAY * G_TIME_SPAN_DAY);
    *bound += is_end ? CLICK_QUARTER_SPAN - 1 : 0;
    *bound -= *bound % CLICK_QUARTER_SPAN;
    return true;
}

bool time_range_read(const StatsQuery *query, Timestamp now, TimeRange *range, Problem *problem)
{
    *range = (TimeRange){.has_start = is_set(query->from)};
    bool has_end = is_set(query->to);
    if (!read_zone(is_set(query->time_zone) ? query->time_zone : "UTC", range, problem) ||
        (range->has_start &&
         !read_bound(range, query->from, "from", false, &range->start, problem)) ||
        (has_end && !read_bound(range, query->to, "to", true, &range->end, problem)))
        return false;

    if (!has_end)
        range->end = start_of_day(range, time_range_day(range, MAX(now, range->start)) + 1);
    if (range->has_start && has_end && range->start >= range->end)
        return problem_invalid(problem, "to", "must not be before the start of the range");
    range->end = MAX(range->end, range->start + CLICK_QUARTER_SPAN);
    if (!range->has_start && query->default_days > 0) {
        int32_t last_day = time_range_day(range, range->end - 1);
        range->start = start_of_day(range, last_day - query->default_days + 1);
        range->has_start = true;
    }
    return true;
}

void time_range_clear(TimeRange *range)
{
    g_clear_pointer(&range->zone, g_time_zone_unref);
}
