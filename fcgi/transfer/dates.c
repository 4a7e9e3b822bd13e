/* GLib reads only ISO 8601 and the locale's own form, so this file finds the parts of a date and
 * leaves the calendar and the zones to GLib. */
#include "transfer/dates.h"

#include <string.h>

enum {
    SECONDS_DIGITS = 10, /* of a Unix time */
    MILLISECONDS_DIGITS = 13,
    COMPACT_DIGITS = 8, /* 20260403 */
    MAX_OFFSET_HOURS = 15,
};

static const Timestamp LAST_SECOND = INT64_C(253402300799) * G_USEC_PER_SEC;

typedef struct {
    int64_t value;
    int digits; /* 0 for a month's name */
} Part;

typedef struct {
    int hour;
    int minute;
    int second;
    int microsecond;
    bool has_offset;
    int offset_seconds;
} Clock;

static const char *const months[] = {"january",  "february", "march",  "april",     "may",
                                     "june",     "july",     "august", "september", "october",
                                     "november", "december", NULL};
static const char *const weekdays[] = {"monday", "tuesday",  "wednesday", "thursday",
                                       "friday", "saturday", "sunday",    NULL};

static void skip(const char **at, const char *characters)
{
    *at += strspn(*at, characters);
}

/* Spreadsheets put a narrow no-break space before AM and PM. */
static void skip_spaces(const char **at)
{
    while (g_unichar_isspace(g_utf8_get_char(*at)))
        *at = g_utf8_next_char(*at);
}

static bool take_text(const char **at, const char *text)
{
    const bool is_there = g_ascii_strncasecmp(*at, text, strlen(text)) == 0;
    *at += is_there ? strlen(text) : 0;
    return is_there;
}

/* Counts from 1; 0 if the word there is not three or more letters of one of `names`. */
static int take_name(const char **at, const char *const *names)
{
    size_t length = 0;
    while (g_ascii_isalpha((*at)[length]))
        length++;
    for (int i = 0; length >= 3 && names[i]; i++) {
        if (g_ascii_strncasecmp(*at, names[i], length) == 0) {
            *at += length;
            return i + 1;
        }
    }
    return 0;
}

static Part take_number(const char **at, int max_digits)
{
    Part part = {0};
    for (; g_ascii_isdigit(**at) && part.digits < max_digits; (*at)++, part.digits++)
        part.value = part.value * 10 + g_ascii_digit_value(**at);
    return part;
}

static bool take_parts(const char **at, Part parts[3])
{
    if (strspn(*at, G_CSET_DIGITS) == COMPACT_DIGITS) {
        for (int i = 0; i < 3; i++)
            parts[i] = take_number(at, i ? 2 : 4);
        return true;
    }
    take_name(at, weekdays);
    for (int i = 0; i < 3; i++) {
        skip(at, " ,./-");
        parts[i] = take_number(at, 4);
        if (!parts[i].digits)
            parts[i].value = take_name(at, months);
        else if (!take_text(at, "st") && !take_text(at, "nd") && !take_text(at, "rd"))
            take_text(at, "th");
        if ((!parts[i].digits && !parts[i].value) || (parts[i].digits && g_ascii_isdigit(**at)))
            return false;
    }
    return true;
}

static bool take_time(const char **at, Clock *clock)
{
    clock->hour = (int)take_number(at, 2).value;
    const bool has_minutes = take_text(at, ":");
    const Part minute = take_number(at, 2);
    clock->minute = (int)minute.value;
    if (take_text(at, ":"))
        clock->second = (int)take_number(at, 2).value;
    if (take_text(at, ".") || take_text(at, ",")) {
        Part fraction = take_number(at, 6);
        for (; fraction.digits < 6; fraction.digits++)
            fraction.value *= 10;
        clock->microsecond = (int)fraction.value;
        skip(at, G_CSET_DIGITS);
    }
    skip_spaces(at);

    const bool is_afternoon = take_text(at, "pm") || take_text(at, "p.m.");
    if (!is_afternoon && !take_text(at, "am") && !take_text(at, "a.m."))
        return has_minutes && minute.digits == 2;
    const bool is_on_the_dial = clock->hour >= 1 && clock->hour <= 12;
    clock->hour = clock->hour % 12 + (is_afternoon ? 12 : 0);
    return is_on_the_dial;
}

static bool take_utc(const char **at)
{
    skip_spaces(at);
    return take_text(at, "z") || take_text(at, "utc") || take_text(at, "gmt");
}

static bool take_offset(const char **at, Clock *clock)
{
    clock->has_offset = take_utc(at);
    const bool is_west = take_text(at, "-");
    if (!is_west && !take_text(at, "+"))
        return true;

    const Part hours = take_number(at, 2);
    take_text(at, ":");
    const Part minutes = take_number(at, 2);
    clock->has_offset = true;
    clock->offset_seconds = (int)(hours.value * 3600 + minutes.value * 60) * (is_west ? -1 : 1);
    take_utc(at);
    return hours.digits && hours.value <= MAX_OFFSET_HOURS && minutes.value < 60;
}

static bool take_clock(const char **at, Clock *clock)
{
    skip(at, " ,");
    if (!take_text(at, "t"))
        take_text(at, "at ");
    return !**at ||
           (g_ascii_isdigit(**at) && take_time(at, clock) && take_offset(at, clock) && !**at);
}

static bool has_open_order(const Part parts[3])
{
    return parts[0].digits && parts[0].digits <= 2 && parts[1].digits;
}

static DateOrder order_of(const Part parts[3])
{
    if ((parts[0].value > 12) == (parts[1].value > 12))
        return DATE_ORDER_UNKNOWN;
    return parts[0].value > 12 ? DATE_ORDER_DAY_FIRST : DATE_ORDER_MONTH_FIRST;
}

DateOrder date_order_shown(const char *text)
{
    Part parts[3];
    return take_parts(&text, parts) && has_open_order(parts) ? order_of(parts) : DATE_ORDER_UNKNOWN;
}

static DateResult read_unix_time(const char *text, Timestamp *moment)
{
    const Part number = take_number(&text, MILLISECONDS_DIGITS);
    *moment = number.value * (number.digits == SECONDS_DIGITS ? G_USEC_PER_SEC : 1000);
    return *moment > 0 ? DATE_READ : DATE_UNREADABLE;
}

static DateResult to_moment(Part year, Part month, Part day, const Clock *clock, GTimeZone *zone,
                            Timestamp *moment)
{
    if ((year.digits != 2 && year.digits != 4) || !day.digits)
        return DATE_UNREADABLE;
    if (year.digits == 2)
        year.value += year.value < 70 ? 2000 : 1900;

    g_autoptr(GTimeZone) utc = clock->has_offset ? g_time_zone_new_utc() : NULL;
    g_autoptr(GDateTime) time =
        g_date_time_new(utc ? utc : zone, (int)year.value, (int)month.value, (int)day.value,
                        clock->hour, clock->minute, clock->second);
    if (!time)
        return DATE_UNREADABLE;
    *moment =
        (g_date_time_to_unix(time) - clock->offset_seconds) * G_USEC_PER_SEC + clock->microsecond;
    /* People write 9999-12-31 for never, and an offset must not carry that into the year 10000. */
    *moment = MIN(*moment, LAST_SECOND);
    return *moment > 0 ? DATE_READ : DATE_UNREADABLE;
}

DateResult date_read(const char *text, DateOrder order, GTimeZone *zone, Timestamp *moment)
{
    const size_t digits = strspn(text, G_CSET_DIGITS);
    if (!text[digits] && (digits == SECONDS_DIGITS || digits == MILLISECONDS_DIGITS))
        return read_unix_time(text, moment);

    const char *at = text;
    Part parts[3];
    Clock clock = {0};
    if (!take_parts(&at, parts) || !take_clock(&at, &clock))
        return DATE_UNREADABLE;
    if (parts[0].digits == 4)
        return to_moment(parts[0], parts[1], parts[2], &clock, zone, moment);
    if (!has_open_order(parts))
        order = parts[0].digits ? DATE_ORDER_DAY_FIRST : DATE_ORDER_MONTH_FIRST;
    else if (parts[2].digits == 2 && text[digits] == '-')
        return DATE_UNREADABLE; /* 26-04-03 may as well start with its year */
    else if (order == DATE_ORDER_UNKNOWN)
        order = order_of(parts);

    const bool is_day_first = order == DATE_ORDER_DAY_FIRST;
    const DateResult result =
        to_moment(parts[2], parts[is_day_first], parts[!is_day_first], &clock, zone, moment);
    return result == DATE_READ && order == DATE_ORDER_UNKNOWN && parts[0].value != parts[1].value
               ? DATE_AMBIGUOUS
               : result;
}

GTimeZone *date_zone_new(const char *name, Problem *problem)
{
    /* GLib would also open any path that it is given. */
    GTimeZone *zone =
        g_ascii_isalpha(*name) && !strchr(name, '.') ? g_time_zone_new_identifier(name) : NULL;
    if (!zone)
        problem_invalid(problem, "time_zone", "must be an IANA name, such as Europe/Paris");
    return zone;
}
