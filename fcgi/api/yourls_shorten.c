/* action=shorturl. */
#include "api/yourls_actions.h"

#include "api/yourls_links.h"
#include "links/create.h"
#include "links/destination.h"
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

/* A client that asks for a short URL cannot use one that is guarded or leads elsewhere. */
static bool is_open_to_all(const Link *link, Timestamp now)
{
    const LinkControls *controls = &link->controls;
    return link_state(link, now) == LINK_ACTIVE && !controls->password_hash &&
           !controls->is_private && controls->max_clicks == 0 && controls->rule_count == 0;
}

/* Wider than "reuse", which wants the same alias and expiry: in YOURLS any link to the URL wins. */
static const Link *oldest_usable(const GPtrArray *links, Timestamp now)
{
    for (unsigned i = links->len; i > 0; i--)
        if (is_open_to_all(links->pdata[i - 1], now))
            return links->pdata[i - 1];
    return NULL;
}

bool yourls_shorturl(Request *request, YourlsReply *reply, Problem *problem)
{
    const char *url = request_text(request, "url");
    if (!*url) {
        put_outcome(reply, 400, "error:nourl", "Missing or malformed URL");
        return true;
    }
    const bool is_unique =
        settings->yourls.unique_urls || strcmp(request_text(request, "source"), "plugin") == 0;
    g_autoptr(GPtrArray) links =
        is_unique ? yourls_links_to(request, url, problem) : link_array_new();
    if (!links)
        return false;
    const Link *existing = oldest_usable(links, request->now);
    if (existing) {
        put_link(request, reply, existing, true);
        return true;
    }

    g_autoptr(json_object) fields = json_object_new_object();
    json_put_text(fields, "url", url);
    yourls_put_title(fields, request_text(request, "title"));
    json_put_bool(fields, "reuse", is_unique); /* settles a race */
    /* PHP takes "0" for false, and some clients send it for "none". */
    const char *keyword = request_text(request, "keyword");
    if (*keyword && strcmp(keyword, "0") != 0)
        json_put_text(fields, "alias", keyword);

    bool was_reused = false;
    g_autoptr(Link) link =
        link_create(&request->user, client_address(request), fields, &was_reused, problem);
    if (!link)
        return put_refusal(reply, keyword, problem);
    put_link(request, reply, link, was_reused);
    return true;
}
