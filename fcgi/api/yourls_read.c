/* The actions of YOURLS itself that change nothing. */
#include "api/yourls_actions.h"

#include "api/yourls_links.h"
#include "links/totals.h"

#include <sodium.h>
#include <string.h>

/* The release whose replies these are. Clients compare it to decide what they may ask for. */
#define YOURLS_VERSION "1.10.4"
#define YOURLS_DB_VERSION "507"
#define NOT_FOUND_MESSAGE "Error: short URL not found"
#define NO_SIMPLE_STATS "Need either XML or JSON format for stats"

enum {
    STATS_MAX_LIMIT = 10000,
    STATS_MAX_START = 100000, /* an offset has to be walked */
};

bool yourls_expand(Request *request, YourlsReply *reply, Problem *problem)
{
    const char *asked = request_text(request, "shorturl");
    const char *key = yourls_link_key(request, asked, problem);
    g_autoptr(Link) link = yourls_link_get(request, asked, problem);
    if (!link && problem->kind != PROBLEM_NOT_FOUND)
        return false;
    if (!link) {
        json_put_text(reply->fields, "keyword", key ? link_key_code(key) : asked);
        json_put_text(reply->fields, "message", NOT_FOUND_MESSAGE);
        yourls_reply_status(reply, "errorCode", 404);
        reply->simple = g_strdup("not found");
        return true;
    }
    json_put_text(reply->fields, "keyword", link_key_code(link->key));
    json_put_text(reply->fields, "shorturl", yourls_short_url(request, link));
    json_put_text(reply->fields, "longurl", link->url);
    json_put_text(reply->fields, "title", link->title);
    json_put_text(reply->fields, "message", "success");
    yourls_reply_status(reply, "statusCode", 200);
    reply->simple = g_strdup(link->url);
    return true;
}

static void put_stats_outcome(YourlsReply *reply, bool was_found)
{
    yourls_reply_status(reply, "statusCode", was_found ? 200 : 404);
    json_put_text(reply->fields, "message", was_found ? "success" : NOT_FOUND_MESSAGE);
    reply->simple = g_strdup(NO_SIMPLE_STATS);
}

static void put_link_stats(Request *request, json_object *object, const Link *link)
{
    json_put_text(object, "shorturl", yourls_short_url(request, link));
    json_put_text(object, "url", link->url);
    json_put_text(object, "title", link->title);
    yourls_put_time(object, "timestamp", link->created_at);
    json_put_text(object, "ip", "");
    json_put_number(object, "clicks", link->totals.clicks);
}

static void put_totals(json_object *object, const OwnerTotals *totals)
{
    json_put_number(object, "total_links", totals->links);
    json_put_number(object, "total_clicks", totals->clicks);
}

bool yourls_url_stats(Request *request, YourlsReply *reply, Problem *problem)
{
    /* The stats() of the npm clients yourls and node-yourls names this action by mistake. */
    if (!yourls_parameter(request, "shorturl") && yourls_parameter(request, "filter"))
        return yourls_stats(request, reply, problem);

    g_autoptr(Link) link = yourls_link_get(request, request_text(request, "shorturl"), problem);
    if (!link && problem->kind != PROBLEM_NOT_FOUND)
        return false;
    put_stats_outcome(reply, link != NULL);
    if (link)
        put_link_stats(request, yourls_nest(reply->fields, "link"), link);
    return true;
}

/* As PHP reads a number: its leading digits, or 0. */
static int64_t count_parameter(const Request *request, const char *name)
{
    const int64_t number = g_ascii_strtoll(request_text(request, name), NULL, 10);
    return MAX(number, 0);
}

/* A draw from all the links would have to read them all, so it is from the newest. */
static GPtrArray *random_links(LinkQuery query, int limit, Problem *problem)
{
    GPtrArray *links = yourls_links_range(query, 0, MAX(limit, LINK_PAGE_MAX), problem);
    if (!links)
        return NULL;
    for (unsigned left = links->len; left > 1; left--) {
        const unsigned drawn = randombytes_uniform(left);
        Link *link = links->pdata[drawn];
        links->pdata[drawn] = links->pdata[left - 1];
        links->pdata[left - 1] = link;
    }
    g_ptr_array_set_size(links, MIN(limit, (int)links->len));
    return links;
}

static GPtrArray *filtered_links(const Request *request, Problem *problem)
{
    const int limit = (int)MIN(count_parameter(request, "limit"), STATS_MAX_LIMIT);
    const int64_t start = count_parameter(request, "start");
    if (limit == 0)
        return link_array_new();
    if (start > STATS_MAX_START) {
        problem_invalid(problem, "start", "must be at most %d; GET /links pages through any number",
                        STATS_MAX_START);
        return NULL;
    }

    const char *filter = request_text(request, "filter");
    LinkQuery query = {.owner_id = request->user.id, .sort = LINK_SORT_NEWEST};
    if (strcmp(filter, "rand") == 0 || strcmp(filter, "random") == 0)
        return random_links(query, limit, problem);
    if (strcmp(filter, "last") != 0)
        query.sort =
            strcmp(filter, "bottom") == 0 ? LINK_SORT_FEWEST_CLICKS : LINK_SORT_MOST_CLICKS;
    return yourls_links_range(query, (int)start, limit, problem);
}

bool yourls_stats(Request *request, YourlsReply *reply, Problem *problem)
{
    OwnerTotals totals;
    g_autoptr(GPtrArray) links = filtered_links(request, problem);
    if (!links || !links_totals(request->user.id, NULL, &totals, problem))
        return false;
    json_object *numbered = links->len > 0 ? yourls_nest(reply->fields, "links") : NULL;
    for (unsigned i = 0; i < links->len; i++) {
        g_autofree char *name = g_strdup_printf("link_%u", i + 1);
        put_link_stats(request, yourls_nest(numbered, name), links->pdata[i]);
    }
    put_totals(yourls_nest(reply->fields, "stats"), &totals);
    put_stats_outcome(reply, true);
    return true;
}

bool yourls_db_stats(Request *request, YourlsReply *reply, Problem *problem)
{
    OwnerTotals totals;
    if (!links_totals(request->user.id, NULL, &totals, problem))
        return false;
    put_totals(yourls_nest(reply->fields, "db-stats"), &totals);
    put_stats_outcome(reply, true);
    return true;
}

bool yourls_version(Request *request, YourlsReply *reply, Problem *problem G_GNUC_UNUSED)
{
    json_put_text(reply->fields, "version", YOURLS_VERSION);
    if (strcmp(request_text(request, "db"), "1") == 0)
        json_put_text(reply->fields, "db_version", YOURLS_DB_VERSION);
    reply->simple = g_strdup(YOURLS_VERSION);
    return true;
}
