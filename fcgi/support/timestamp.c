#include "support/timestamp.h"

#include <string.h>
#include <time.h>

bool timestamp_parse(const char *text, const char *field, Timestamp *moment, Problem *problem)
{
    g_autofree char *upper = g_strstrip(g_ascii_strup(text, -1));
    g_autoptr(GDateTime) parsed = g_date_time_new_from_iso8601(upper, NULL);
    if (!parsed) {
        g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
        g_autoptr(GDateTime) without_zone = g_date_time_new_from_iso8601(upper, utc);
        return problem_invalid(problem, field, "%s, as in 2030-06-01T12:00:00Z",
                               without_zone ? "needs a time zone: end it with Z or an offset"
                                            : "must be an RFC 3339 date and time");
    }
    *moment = g_date_time_to_unix(parsed) * G_USEC_PER_SEC + g_date_time_get_microsecond(parsed);
    if (*moment <= 0 || *moment >= TIMESTAMP_YEAR_10000)
        return problem_invalid(problem, field, "is too far in the %s; use 1970 to 9999",
                               *moment <= 0 ? "past" : "future");
    return true;
}

char *timestamp_format(Timestamp moment)
{
    const time_t seconds = moment / G_USEC_PER_SEC;
    const int fraction = (int)(moment % G_USEC_PER_SEC);
    struct tm parts;
    char whole[32];

    (void)strftime(whole, sizeof whole, "%Y-%m-%dT%H:%M:%S", gmtime_r(&seconds, &parts));
    return fraction ? g_strdup_printf("%s.%06dZ", whole, fraction) : g_strconcat(whole, "Z", NULL);
}

struct timespec deadline_after(GTimeSpan span)
{
    const int64_t at = g_get_monotonic_time() + span;
    return (struct timespec){.tv_sec = at / G_USEC_PER_SEC, .tv_nsec = at % G_USEC_PER_SEC * 1000};
}
