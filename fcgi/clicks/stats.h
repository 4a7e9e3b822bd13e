/* Clicks over time and their breakdowns, for a link or for an owner's links. The cost follows the
 * number of days, not of links or clicks. History lags totals, by up to a minute under load. */
#pragma once

#include "model/link.h"

enum {
    STATS_RECENT_HOURS = 72,
    STATS_MAX_NAMES = 100, /* in a breakdown; the rest are summed as "Other", which comes last */
    STATS_TOP_LINKS = 20,
};

typedef enum {
    STATS_REFERRERS, /* hosts, or "Direct" */
    STATS_COUNTRIES, /* two capitals, or "Unknown" */
    STATS_BROWSERS,
    STATS_SYSTEMS,
    STATS_DEVICES,
    STATS_BREAKDOWN_COUNT,
} StatsBreakdown;

/* Text that is NULL or "" is not set. Problems name the fields `from`, `to` and `tz`. */
typedef struct {
    const char *from;      /* YYYY-MM-DD in the zone, or an RFC 3339 time */
    const char *to;        /* likewise, and a date is included; today if not set */
    const char *time_zone; /* an IANA name; UTC if not set */
    int default_days;      /* how many days to show if `from` is not set; 0 for all of history */
    bool with_top_links;   /* for a scope; it costs one more read */
} StatsQuery;

typedef struct {
    const char *name;
    int64_t clicks;
    int64_t bot_clicks; /* 0 in a breakdown, since those leave bots out */
} StatsRow;

typedef struct {
    StatsRow *rows;
    size_t count;
} StatsList;

typedef struct {
    const char *from; /* the first and the last of `days` */
    const char *to;
    int64_t clicks; /* the sums of `days` */
    int64_t bot_clicks;
    /* "2026-03-10", oldest first, without gaps, and never empty. A range of over ten years leaves
     * out the days before its first click and after its last. */
    StatsList days;
    /* "2026-03-10T22:00:00-04:00", likewise: the range's last STATS_RECENT_HOURS up to now. */
    StatsList hours;
    /* Most clicks first. They are kept by UTC day, so in another zone they can take in some clicks
     * from just outside the range: work out shares from a list's own sum. */
    StatsList breakdowns[STATS_BREAKDOWN_COUNT];
    StatsList top_links; /* link keys, most clicks in the range first */
    GStringChunk *names;
} Stats;

/* `stats` starts zeroed, and is cleared by the caller whatever the result. */
bool stats_of_link(const Link *link, const StatsQuery *query, Stats *stats, Problem *problem);
/* An owner's live links, or those with `tag` (in any letter case) unless that is NULL or "". */
bool stats_of_scope(UserId owner_id, const char *tag, const StatsQuery *query, Stats *stats,
                    Problem *problem);
/* "referrers", "countries", "browsers", "systems" or "devices". */
const char *stats_breakdown_name(StatsBreakdown breakdown);
void stats_clear(Stats *stats);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stats, stats_clear)
