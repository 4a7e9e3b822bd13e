/* Days as numbers since 1970, and a range of time as an owner's zone divides it into days. */
#pragma once

#include "clicks/stats.h"

/* The day that a clock's reading falls in, from the eve of 1970 on. */
int32_t day_of(Timestamp reading);
/* YYYY-MM-DD, with years of four digits. */
bool day_parse(const char *text, int32_t *day);
typedef struct {
    char text[sizeof "2026-03-10"];
} DayName;
DayName day_name(int32_t day);

typedef struct {
    GTimeZone *zone;
    Timestamp start; /* both on a quarter hour; the end is left out */
    Timestamp end;
    bool has_start; /* false for all of history */
} TimeRange;

bool time_range_read(const StatsQuery *query, Timestamp now, TimeRange *range, Problem *problem);
void time_range_clear(TimeRange *range);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TimeRange, time_range_clear)
/* How far the zone's clocks are ahead of UTC at that moment. */
GTimeSpan time_range_offset(const TimeRange *range, Timestamp moment);
int32_t time_range_day(const TimeRange *range, Timestamp moment);
