/* Adds stored UTC days up into the days, hours and breakdowns of a range in a time zone. */
#include "clicks/stats.h"

#include "clicks/calendar.h"
#include "store/click_rows.h"

enum {
    MAX_PADDED_DAYS = 3660,
    /* A day's list of top links is cut short and runs by UTC, so the lists only nominate. */
    TOP_LINK_CANDIDATES = STATS_TOP_LINKS * 3 / 2,
    NAMED_KINDS = CLICK_TOP_LINK + 1,
};

G_STATIC_ASSERT((int)STATS_REFERRERS == CLICK_REFERRER && (int)STATS_COUNTRIES == CLICK_COUNTRY &&
                (int)STATS_BROWSERS == CLICK_BROWSER && (int)STATS_SYSTEMS == CLICK_SYSTEM &&
                (int)STATS_DEVICES == CLICK_DEVICE);

typedef struct {
    const TimeRange *range;
    Stats *stats;
    GArray *days; /* StatsRow, without names yet */
    int32_t first_day;
    Timestamp first_hour;
    GHashTable *rows_by_name[NAMED_KINDS];
} Sums;

static void sums_clear(Sums *sums)
{
    g_array_unref(sums->days);
    for (int kind = 0; kind < NAMED_KINDS; kind++)
        g_hash_table_unref(sums->rows_by_name[kind]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sums, sums_clear)

/* Grows the list of days to take in `day`. */
static StatsRow *row_of_day(Sums *sums, int32_t day)
{
    if (sums->days->len == 0)
        sums->first_day = day;
    if (day < sums->first_day) {
        g_autofree StatsRow *earlier = g_new0(StatsRow, sums->first_day - day);
        g_array_prepend_vals(sums->days, earlier, (guint)(sums->first_day - day));
        sums->first_day = day;
    }
    guint index = (guint)(day - sums->first_day);
    if (index >= sums->days->len)
        g_array_set_size(sums->days, index + 1);
    return &g_array_index(sums->days, StatsRow, index);
}

static void add_to_row(StatsRow *row, const ClickCount *count)
{
    *(count->kind == CLICK_BOT_QUARTER ? &row->bot_clicks : &row->clicks) += count->clicks;
}

/* When a count's quarter starts, or -1 if it is no quarter in the range. */
static Timestamp time_in_range(const TimeRange *range, const ClickDay *day, const ClickCount *count)
{
    Timestamp at = day->day * G_TIME_SPAN_DAY + count->quarter * CLICK_QUARTER_SPAN;
    return count->kind >= CLICK_QUARTER && at >= range->start && at < range->end ? at : -1;
}

static void add_names(Sums *sums, const ClickDay *day)
{
    for (ClickCount *count = NULL; (count = click_day_next(day, count));) {
        if (count->kind >= NAMED_KINDS)
            continue;
        StatsRow *row = g_hash_table_lookup(sums->rows_by_name[count->kind], count->name);
        if (!row) {
            row = g_new0(StatsRow, 1);
            row->name = g_string_chunk_insert(sums->stats->names, count->name);
            g_hash_table_insert(sums->rows_by_name[count->kind], (void *)row->name, row);
        }
        add_to_row(row, count);
    }
}

static bool add_day(const ClickDay *day, void *context, Problem *problem G_GNUC_UNUSED)
{
    Sums *sums = context;
    StatsList *hours = &sums->stats->hours;
    bool has_people = false;
    /* Asking the zone is slow, and on most days its clocks do not change. */
    Timestamp midnight = day->day * G_TIME_SPAN_DAY;
    GTimeSpan offset = time_range_offset(sums->range, midnight);
    bool is_steady = offset == time_range_offset(sums->range, midnight + G_TIME_SPAN_DAY);
    for (ClickCount *count = NULL; (count = click_day_next(day, count));) {
        Timestamp at = time_in_range(sums->range, day, count);
        if (at < 0)
            continue;
        has_people |= count->kind == CLICK_QUARTER;
        int32_t local_day = is_steady ? day_of(at + offset) : time_range_day(sums->range, at);
        add_to_row(row_of_day(sums, local_day), count);
        size_t hour = (size_t)((at - sums->first_hour) / G_TIME_SPAN_HOUR);
        if (at >= sums->first_hour && hour < hours->count)
            add_to_row(&hours->rows[hour], count);
    }
    if (has_people)
        add_names(sums, day);
    return true;
}

/* Returns when the first hour starts. */
static Timestamp lay_out_hours(const TimeRange *range, Timestamp now, Stats *stats)
{
    Timestamp last = CLAMP(now, range->start, range->end - 1);
    last -= (last + time_range_offset(range, last) + G_TIME_SPAN_DAY) % G_TIME_SPAN_HOUR;
    int64_t earlier = (last - range->start + G_TIME_SPAN_HOUR - 1) / G_TIME_SPAN_HOUR;
    size_t count = (size_t)CLAMP(earlier + 1, 1, STATS_RECENT_HOURS);
    Timestamp first = last - (int64_t)(count - 1) * G_TIME_SPAN_HOUR;

    stats->hours = (StatsList){g_new0(StatsRow, count), count};
    for (size_t i = 0; i < count; i++) {
        Timestamp at = first + (int64_t)i * G_TIME_SPAN_HOUR;
        int offset = (int)(time_range_offset(range, at) / G_TIME_SPAN_MINUTE);
        int32_t day = time_range_day(range, at);
        int minute = (int)((at - day * G_TIME_SPAN_DAY) / G_TIME_SPAN_MINUTE) + offset;
        char name[sizeof "2026-03-10T22:00:00-04:00"];
        g_snprintf(name, sizeof name, "%sT%02d:%02d:00%c%02d:%02d", day_name(day).text, minute / 60,
                   minute % 60, offset < 0 ? '-' : '+', ABS(offset) / 60, ABS(offset) % 60);
        stats->hours.rows[i].name = g_string_chunk_insert(stats->names, name);
    }
    return first;
}

static void finish_days(Sums *sums, Timestamp now)
{
    const TimeRange *range = sums->range;
    Stats *stats = sums->stats;
    int32_t first = time_range_day(range, range->start);
    int32_t last = time_range_day(range, range->end - 1);
    if (sums->days->len == 0)
        row_of_day(sums, CLAMP(time_range_day(range, now), first, last));
    if (!range->has_start)
        first = sums->first_day;
    if (last - first < MAX_PADDED_DAYS) {
        row_of_day(sums, first);
        row_of_day(sums, last);
    }

    stats->days.rows = g_array_steal(sums->days, &stats->days.count);
    for (size_t i = 0; i < stats->days.count; i++) {
        StatsRow *row = &stats->days.rows[i];
        row->name =
            g_string_chunk_insert(stats->names, day_name(sums->first_day + (int32_t)i).text);
        stats->clicks += row->clicks;
        stats->bot_clicks += row->bot_clicks;
    }
    stats->from = stats->days.rows[0].name;
    stats->to = stats->days.rows[stats->days.count - 1].name;
}

static int compare_most_first(const void *first, const void *second)
{
    const StatsRow *a = first;
    const StatsRow *b = second;
    if (a->clicks != b->clicks)
        return a->clicks > b->clicks ? -1 : 1;
    return strcmp(a->name, b->name);
}

/* The list has room for one more row. */
static StatsList rank(GHashTable *rows_by_name)
{
    StatsList list = {g_new(StatsRow, g_hash_table_size(rows_by_name) + 1), 0};
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, rows_by_name);
    for (void *row; g_hash_table_iter_next(&entries, NULL, &row);)
        list.rows[list.count++] = *(StatsRow *)row;
    qsort(list.rows, list.count, sizeof *list.rows, compare_most_first);
    return list;
}

static StatsList rank_breakdown(GHashTable *rows_by_name)
{
    const StatsRow *stored_other = g_hash_table_lookup(rows_by_name, CLICK_OTHER);
    StatsRow other = {CLICK_OTHER, stored_other ? stored_other->clicks : 0, 0};
    g_hash_table_remove(rows_by_name, CLICK_OTHER);
    StatsList list = rank(rows_by_name);
    while (list.count > STATS_MAX_NAMES)
        other.clicks += list.rows[--list.count].clicks;
    if (other.clicks)
        list.rows[list.count++] = other;
    return list;
}

static bool read_range(ClickSubject subject, const TimeRange *range, ClickRead how,
                       ClickDayVisitor *visit, void *context, Problem *problem)
{
    return click_rows_read(subject, (int32_t)(range->start / G_TIME_SPAN_DAY),
                           (int32_t)((range->end - 1) / G_TIME_SPAN_DAY), how, visit, context,
                           problem);
}

typedef struct {
    const TimeRange *range;
    StatsRow *row;
} LinkSum;

static bool add_to_link(const ClickDay *day, void *context, Problem *problem G_GNUC_UNUSED)
{
    const LinkSum *sum = context;
    for (ClickCount *count = NULL; (count = click_day_next(day, count));)
        if (time_in_range(sum->range, day, count) >= 0)
            add_to_row(sum->row, count);
    return true;
}

static bool find_top_links(Sums *sums, Problem *problem)
{
    StatsList *list = &sums->stats->top_links;
    *list = rank(sums->rows_by_name[CLICK_TOP_LINK]);
    list->count = MIN(list->count, TOP_LINK_CANDIDATES);
    for (size_t i = 0; i < list->count; i++) {
        LinkSum sum = {sums->range, &list->rows[i]};
        sum.row->clicks = 0;
        if (!read_range((ClickSubject){0, sum.row->name}, sums->range, CLICK_READ_QUARTERS,
                        add_to_link, &sum, problem))
            return false;
    }
    qsort(list->rows, list->count, sizeof *list->rows, compare_most_first);
    list->count = MIN(list->count, STATS_TOP_LINKS);
    while (list->count > 0 && list->rows[list->count - 1].clicks == 0)
        list->count--;
    return true;
}

static bool stats_of(ClickSubject subject, ClickRead how, const StatsQuery *query, Stats *stats,
                     Problem *problem)
{
    Timestamp now = g_get_real_time();
    g_auto(TimeRange) range = {0};
    if (!time_range_read(query, now, &range, problem))
        return false;

    stats->names = g_string_chunk_new(4096);
    g_auto(Sums) sums = {
        .range = &range,
        .stats = stats,
        .days = g_array_new(false, true, sizeof(StatsRow)),
        .first_hour = lay_out_hours(&range, now, stats),
    };
    for (int kind = 0; kind < NAMED_KINDS; kind++)
        sums.rows_by_name[kind] = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    if (!read_range(subject, &range, how, add_day, &sums, problem))
        return false;

    finish_days(&sums, now);
    for (int kind = 0; kind < STATS_BREAKDOWN_COUNT; kind++)
        stats->breakdowns[kind] = rank_breakdown(sums.rows_by_name[kind]);
    return !query->with_top_links || find_top_links(&sums, problem);
}

bool stats_of_link(const Link *link, const StatsQuery *query, Stats *stats, Problem *problem)
{
    return stats_of((ClickSubject){0, link->key}, click_read_for_link(link), query, stats, problem);
}

bool stats_of_scope(UserId owner_id, const char *tag, const StatsQuery *query, Stats *stats,
                    Problem *problem)
{
    g_assert(owner_id != OWNER_ANY);
    g_autofree char *scope = link_tag_fold(tag ? tag : "");
    return stats_of((ClickSubject){owner_id, scope}, CLICK_READ_LAGGING, query, stats, problem);
}

const char *stats_breakdown_name(StatsBreakdown breakdown)
{
    static const char *const names[STATS_BREAKDOWN_COUNT] = {"referrers", "countries", "browsers",
                                                             "systems", "devices"};
    return names[breakdown];
}

void stats_clear(Stats *stats)
{
    g_free(stats->days.rows);
    g_free(stats->hours.rows);
    g_free(stats->top_links.rows);
    for (int kind = 0; kind < STATS_BREAKDOWN_COUNT; kind++)
        g_free(stats->breakdowns[kind].rows);
    if (stats->names)
        g_string_chunk_free(stats->names);
    *stats = (Stats){0};
}
