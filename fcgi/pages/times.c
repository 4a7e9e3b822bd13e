/* Times in the reader's own zone. */
#include "pages/times.h"

#define DATE_FORMAT "%-d %b %Y"

static GTimeZone *zone_of(const User *user)
{
    GTimeZone *zone = *user->time_zone ? g_time_zone_new_identifier(user->time_zone) : NULL;
    return zone ? zone : g_time_zone_new_utc();
}

static GDateTime *local_time(Page *page, Timestamp moment)
{
    if (!page->zone)
        page->zone = zone_of(&page->request->user);
    g_autoptr(GDateTime) utc = g_date_time_new_from_unix_utc(moment / G_USEC_PER_SEC);
    if (!utc)
        return NULL;
    /* The last hours of 9999 have no local form east of Greenwich. */
    GDateTime *local = g_date_time_to_timezone(utc, page->zone);
    return local ? local : g_steal_pointer(&utc);
}

/* Takes over `time`, which may be NULL. */
static const char *formatted(Request *request, GDateTime *time, const char *format)
{
    g_autoptr(GDateTime) owned = time;
    return owned ? request_keep(request, g_date_time_format(owned, format)) : "";
}

static const char *formatted_locally(Page *page, Timestamp moment, const char *format)
{
    return moment ? formatted(page->request, local_time(page, moment), format) : "";
}

const char *time_date(Page *page, Timestamp moment)
{
    return formatted_locally(page, moment, DATE_FORMAT);
}

const char *time_moment(Page *page, Timestamp moment)
{
    return formatted_locally(page, moment, DATE_FORMAT ", %H:%M");
}

const char *time_to_input(Page *page, Timestamp moment)
{
    return formatted_locally(page, moment, "%Y-%m-%dT%H:%M");
}

const char *time_from_input(Request *request, const char *typed, const char *field,
                            Problem *problem)
{
    if (!*typed)
        return "";
    g_autoptr(GTimeZone) zone = zone_of(&request->user);
    g_autofree char *with_seconds = g_strconcat(typed, ":00", NULL);
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(with_seconds, zone);
    if (!time)
        time = g_date_time_new_from_iso8601(typed, zone);
    if (!time) {
        problem_invalid(problem, field, "must be a date and a time, as in 2030-06-01 12:00");
        return NULL;
    }
    return request_keep(request, timestamp_format(g_date_time_to_unix(time) * G_USEC_PER_SEC));
}

const char *time_span(Request *request, GTimeSpan span)
{
    if (span % G_TIME_SPAN_DAY == 0)
        return text_count(request, span / G_TIME_SPAN_DAY, "day");
    if (span % G_TIME_SPAN_HOUR == 0)
        return text_count(request, span / G_TIME_SPAN_HOUR, "hour");
    if (span % G_TIME_SPAN_MINUTE == 0)
        return text_count(request, span / G_TIME_SPAN_MINUTE, "minute");
    return text_count(request, span / G_TIME_SPAN_SECOND, "second");
}

const char *time_day_label(Request *request, const char *day)
{
    g_autofree char *midnight = g_strconcat(day, "T00:00:00Z", NULL);
    return formatted(request, g_date_time_new_from_iso8601(midnight, NULL), DATE_FORMAT);
}

const char *time_hour_label(Request *request, const char *hour)
{
    return formatted(request, g_date_time_new_from_iso8601(hour, NULL), "%-d %b, %H:%M");
}
