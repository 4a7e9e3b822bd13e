/* GET /links/{code}/stats. */
#include "api/handlers.h"

#include "clicks/stats.h"
#include "links/change.h"
#include "server/response.h"

/* Rows without a click are left out. */
static void put_list(json_object *object, const char *name, const StatsList *list, bool of_bots)
{
    json_object *array = json_object_new_array();
    for (size_t i = 0; i < list->count; i++) {
        int64_t clicks = of_bots ? list->rows[i].bot_clicks : list->rows[i].clicks;
        if (!clicks)
            continue;
        json_object *item = json_object_new_object();
        json_put_text(item, "name", list->rows[i].name);
        json_put_number(item, "clicks", clicks);
        json_object_array_add(array, item);
    }
    json_object_object_add(object, name, array);
}

bool api_link_stats(Request *request, Problem *problem)
{
    g_autoptr(Link) link = link_get(request->user.id, request_link_key(request), problem);
    if (!link)
        return false;
    const char *zone = request_text(request, "tz");
    StatsQuery query = {
        .from = request_text(request, "from"),
        .to = request_text(request, "to"),
        .time_zone = *zone ? zone : request->user.time_zone,
    };
    g_auto(Stats) stats = {0};
    if (!stats_of_link(link, &query, &stats, problem))
        return false;

    /* The link's totals also hold what has no history: imported counts, and expired days. */
    bool is_all_time = !*query.from && !*query.to;
    json_object *reply = json_object_new_object();
    json_put_number(reply, "clicks", is_all_time ? link->totals.clicks : stats.clicks);
    json_put_number(reply, "bot_clicks", is_all_time ? link->totals.bot_clicks : stats.bot_clicks);
    put_list(reply, "days", &stats.days, false);
    put_list(reply, "bot_days", &stats.days, true);
    put_list(reply, "hours", &stats.hours, false);
    for (StatsBreakdown breakdown = 0; breakdown < STATS_BREAKDOWN_COUNT; breakdown++)
        put_list(reply, stats_breakdown_name(breakdown), &stats.breakdowns[breakdown], false);
    return response_json(request, 200, reply);
}
