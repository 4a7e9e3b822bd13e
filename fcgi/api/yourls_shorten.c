/* action=shorturl. */
#include "api/yourls_actions.h"

#include "api/yourls_links.h"
#include "links/create.h"
#include "links/destination.h"
#include "links/reuse.h"
#include "server/client.h"
#include "support/settings.h"

#include <string.h>

enum {
    SHOWN_URL_MAX_CHARACTERS = 60,
    SHOWN_URL_CUT_CHARACTERS = 55,
};

static const char *shown_url(Request *request, const char *url)
{
    if (g_utf8_strlen(url, -1) <= SHOWN_URL_MAX_CHARACTERS)
        return url;
    g_autofree char *start = g_utf8_substring(url, 0, SHOWN_URL_CUT_CHARACTERS);
    return request_keep(request, g_strconcat(start, "[...]", NULL));
}

/* `code` is "" for a success. */
static void put_outcome(YourlsReply *reply, int status, const char *code, const char *message)
{
    json_put_text(reply->fields, "status", *code ? "fail" : "success");
    json_put_text(reply->fields, "code", code);
    json_put_text(reply->fields, "message", message);
    if (status != 200)
        yourls_reply_status(reply, "errorCode", status);
    else
        json_put_text(reply->fields, "errorCode", "");
    yourls_reply_status(reply, "statusCode", status);
}

static void put_link(Request *request, YourlsReply *reply, const Link *link, bool was_reused)
{
    const char *short_url = yourls_short_url(request, link);
    const char *url = shown_url(request, link->url);
    g_autofree char *message =
        was_reused ? g_strdup_printf("%s already exists in database (short URL: %s)", url,
                                     strstr(short_url, "://") + 3)
                   : g_strdup_printf("%s added to database", url);
    put_outcome(reply, was_reused ? (int)settings->yourls.duplicate_status : 200,
                was_reused ? "error:url" : "", message);

    json_object *details = yourls_nest(reply->fields, "url");
    json_put_text(details, "keyword", link_key_code(link->key));
    json_put_text(details, "url", link->url);
    json_put_text(details, "title", link->title);
    yourls_put_time(details, "date", link->created_at);
    json_put_text(details, "ip", "");
    if (was_reused)
        json_put_number(details, "clicks", link->totals.clicks);
    json_put_text(reply->fields, "title", link->title);
    json_put_text(reply->fields, "shorturl", short_url);
    reply->simple = g_strdup(short_url);
}

/* False if YOURLS has no code for the problem. */
static bool put_refusal(YourlsReply *reply, const char *keyword, const Problem *problem)
{
    if (problem->kind == PROBLEM_TAKEN) {
        g_autofree char *message =
            g_strdup_printf("Short URL %s already exists in database or is reserved", keyword);
        put_outcome(reply, 400, "error:keyword", message);
    } else if (strcmp(problem->field, "alias") == 0) {
        g_autofree char *message = g_strconcat("keyword: ", problem_cause(problem), NULL);
        put_outcome(reply, 400, "error:keyword", message);
    } else if (strcmp(problem->field, "url") != 0) {
        return false;
    } else if (strcmp(problem_cause(problem), DESTINATION_LOOP_CAUSE) == 0) {
        put_outcome(reply, 400, "error:noloop", "URL is a short URL");
    } else {
        put_outcome(reply, 400, "error:nourl", problem->detail);
    }
    return true;
}

static bool wants_unique_url(const Request *request)
{
    return settings->yourls.unique_urls || strcmp(request_text(request, "source"), "plugin") == 0;
}

static LinkOrder order_of(Request *request)
{
    json_object *fields = json_object_new_object();
    json_object *items = json_object_new_array_ext(1);
    const char *keyword = request_text(request, "keyword");

    json_put_text(fields, "url", request_text(request, "url"));
    yourls_put_title(fields, request_text(request, "title"));
    json_put_bool(fields, "reuse", wants_unique_url(request));
    /* PHP takes "0" for false, and some clients send it for "none". */
    if (*keyword && strcmp(keyword, "0") != 0)
        json_put_text(fields, "alias", keyword);
    json_object_array_add(items, fields);
    return (LinkOrder){.owner = request->user,
                       .client_address = client_address(request),
                       .items = items,
                       .reuses_any_open = true};
}

/* In YOURLS a link to the URL wins over whatever else is wrong with the request. */
static void answer_refused(YourlsCall *call, const Problem *refusal)
{
    Request *request = call->request;
    const char *url = request_text(request, "url");
    Problem unread;
    g_autoptr(GPtrArray) links =
        wants_unique_url(request) ? yourls_links_to(request, url, &unread) : link_array_new();
    const Link *existing = links ? reuse_oldest_open(links, request->now) : NULL;

    if (!links)
        call->problem = unread;
    else if (existing)
        put_link(request, &call->reply, existing, true);
    else if (!*url)
        put_outcome(&call->reply, 400, "error:nourl", "Missing or malformed URL");
    else if (!put_refusal(&call->reply, request_text(request, "keyword"), refusal))
        call->problem = *refusal;
}

void yourls_shorturl_all(YourlsCall *const *calls, size_t count)
{
    g_autofree LinkOrder *orders = g_new(LinkOrder, count);
    g_autofree LinkOrder **all = g_new(LinkOrder *, count);

    for (size_t i = 0; i < count; i++) {
        orders[i] = order_of(calls[i]->request);
        all[i] = &orders[i];
    }
    links_create_all(all, count);
    for (size_t i = 0; i < count; i++) {
        const LinkOutcome *outcome = orders[i].outcomes;
        if (outcome && outcome->link)
            put_link(calls[i]->request, &calls[i]->reply, outcome->link, outcome->was_reused);
        else
            answer_refused(calls[i], outcome ? &outcome->problem : &orders[i].problem);
        link_order_clear(&orders[i]);
    }
}
