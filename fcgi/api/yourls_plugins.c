/* The actions that YOURLS gets from its delete and edit-url plugins. Unlike YOURLS's own, these
 * give statusCode as a number. */
#include "api/yourls_actions.h"

#include "api/yourls_links.h"
#include "links/change.h"
#include "links/create.h"
#include "links/fields.h"

#include <string.h>

/* Takes over `simple`, and returns true. */
static bool put_outcome(YourlsReply *reply, int status, const char *message, char *simple)
{
    json_put_number(reply->fields, "statusCode", status);
    if (status != 200)
        json_put_text(reply->fields, "status", "fail");
    json_put_text(reply->fields, "message", message);
    reply->status = status;
    reply->simple = simple;
    return true;
}

/* Answers, and returns true, if the parameter is absent. */
static bool refuse_without(const Request *request, YourlsReply *reply, const char *name)
{
    return !yourls_parameter(request, name) &&
           put_outcome(reply, 400, "error: missing param",
                       g_strdup_printf("Need a '%s' parameter", name));
}

/* False if the plugins have no words for the problem. */
static bool put_refusal(YourlsReply *reply, const Problem *problem)
{
    if (problem->kind == PROBLEM_NOT_FOUND)
        return put_outcome(reply, 404, "error: not found", g_strdup("Error: short URL not found"));
    if (problem->kind == PROBLEM_TAKEN)
        return put_outcome(reply, 409, "error: already exists",
                           g_strdup("Error: keyword already exists"));
    return problem->kind == PROBLEM_INVALID &&
           put_outcome(reply, 400, problem->detail, g_strdup(problem->detail));
}

/* title=auto asks YOURLS to fetch the page, which Linklet never does, so it reads as "keep". */
static json_object *edited_fields(const Request *request)
{
    json_object *fields = json_object_new_object();
    const char *url = yourls_parameter(request, "url");
    const char *title = yourls_parameter(request, "title");
    if (url)
        json_put_text(fields, "url", url);
    if (title && g_ascii_strcasecmp(title, "keep") != 0 && g_ascii_strcasecmp(title, "auto") != 0)
        yourls_put_title(fields, title);
    return fields;
}

bool yourls_update(Request *request, YourlsReply *reply, Problem *problem)
{
    if (refuse_without(request, reply, "shorturl") || refuse_without(request, reply, "url"))
        return true;
    const char *key = yourls_link_key(request, request_text(request, "shorturl"), problem);
    g_autoptr(json_object) fields = edited_fields(request);
    g_autoptr(Link) link = key ? link_edit(request->user.id, key, fields, problem) : NULL;
    if (!link)
        return put_refusal(reply, problem);
    return put_outcome(
        reply, 200, "success: updated",
        g_strdup_printf("Keyword %s updated to %s", link_key_code(link->key), link->url));
}

bool yourls_delete(Request *request, YourlsReply *reply, Problem *problem)
{
    if (refuse_without(request, reply, "shorturl"))
        return true;
    const char *asked = request_text(request, "shorturl");
    const char *key = yourls_link_key(request, asked, problem);
    if (!key || !link_delete(request->user.id, key, problem))
        return put_refusal(reply, problem);
    return put_outcome(reply, 200, "success: deleted",
                       g_strdup_printf("Shorturl %s deleted", asked));
}

static bool wants_every_keyword(const Request *request)
{
    static const char *const yes[] = {"1", "true", "on", "yes", NULL};
    const char *exactly_one = yourls_parameter(request, "exactly_one");
    g_autofree char *answer = g_ascii_strdown(exactly_one ? exactly_one : "1", -1);
    return !g_strv_contains(yes, answer);
}

bool yourls_geturl(Request *request, YourlsReply *reply, Problem *problem)
{
    if (refuse_without(request, reply, "url"))
        return true;
    const char *url = request_text(request, "url");
    g_autoptr(GPtrArray) links = yourls_links_to(request, url, problem);
    if (!links)
        return false;

    g_autoptr(json_object) codes = json_object_new_array();
    for (unsigned i = links->len; i > 0; i--) {
        const Link *link = links->pdata[i - 1];
        json_object_array_add(codes, json_object_new_string(link_key_code(link->key)));
    }
    const char *keyword = "";
    if (links->len == 0) {
        put_outcome(reply, 500, "error: not found",
                    g_strdup_printf("Error: could not find keyword for url %s", url));
    } else if (wants_every_keyword(request)) {
        keyword = json_text(codes); /* the plugin sends the list as text */
        put_outcome(reply, 200, "success: found",
                    g_strdup_printf("Keywords for %s are %s", url, keyword));
    } else {
        keyword = json_object_get_string(json_object_array_get_idx(codes, 0));
        put_outcome(reply, 200, "success: found",
                    g_strdup_printf("Keyword for %s is %s", url, keyword));
    }
    json_put_text(reply->fields, "keyword", keyword);
    return true;
}

static Link *link_to_rename(Request *request, Problem *problem)
{
    const char *named = yourls_parameter(request, "oldshorturl");
    if (named)
        return yourls_link_get(request, named, problem);
    g_autoptr(GPtrArray) links = yourls_links_to(request, request_text(request, "url"), problem);
    if (!links)
        return NULL;
    if (links->len == 1)
        return link_copy(links->pdata[0]);
    if (links->len == 0)
        problem_set(problem, PROBLEM_NOT_FOUND, "no link has that destination");
    else
        problem_invalid(problem, "url", "has several links; name one in oldshorturl");
    return NULL;
}

/* A code never changes, since it may be in print: the new one is a copy, and the old one stays. */
bool yourls_change_keyword(Request *request, YourlsReply *reply, Problem *problem)
{
    if (refuse_without(request, reply, "newshorturl") ||
        (!yourls_parameter(request, "url") && refuse_without(request, reply, "oldshorturl")))
        return true;
    const char *new_key = yourls_link_key(request, request_text(request, "newshorturl"), problem);
    g_autoptr(json_object) fields = edited_fields(request);
    g_autoptr(Link) old = new_key ? link_to_rename(request, problem) : NULL;
    if (!old || !link_fields_apply(old, fields, FIELDS_OF_EDIT, problem))
        return put_refusal(reply, problem);
    g_autoptr(Link) copy = link_duplicate(&request->user, old, link_key_code(new_key), problem);
    if (!copy)
        return put_refusal(reply, problem);
    return put_outcome(reply, 200, "success: updated",
                       g_strdup_printf("Keyword %s updated to %s for %s", link_key_code(old->key),
                                       link_key_code(copy->key), copy->url));
}
