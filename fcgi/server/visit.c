#include "server/visit.h"

#include "abuse/policy.h"
#include "clicks/journal.h"
#include "links/change.h"
#include "links/lookup/guards.h"
#include "links/lookup/resolution.h"
#include "links/lookup/verdict.h"
#include "pages/visitor.h"
#include "server/access.h"
#include "server/client.h"
#include "server/failure.h"
#include "server/response.h"

#include <inttypes.h>
#include <string.h>

enum {
    MAX_LOCATION_BYTES = 8000, /* what Apache can send */
};

static size_t preview_mark_length(const char *path)
{
    const size_t length = strlen(path);
    if (length > 2 && path[length - 1] == '+')
        return 1;
    return length > 3 && strcmp(path + length - 2, "+/") == 0 ? 2 : 0;
}

bool visit_is_preview(const Request *request)
{
    return preview_mark_length(request->path) > 0;
}

char *visit_key(const Request *request)
{
    const char *path = request->path;
    const char *end = path + strlen(path) - preview_mark_length(path);
    g_autofree char *code = g_uri_unescape_segment(path + 1, end, NULL);

    if (!code || !link_code_is_possible(code))
        return NULL;
    return request->domain ? link_key_new(request->domain, code) : g_steal_pointer(&code);
}

bool visit_check_policy(const Request *request, Problem *problem)
{
    return request->knows_policy ||
           problem_set(problem, PROBLEM_UNAVAILABLE, "the service is starting; try again shortly");
}

/* `country` is the storage for the visitor's. */
static Visitor visitor_of(Request *request, char country[3])
{
    client_country(request, country);
    return (Visitor){
        .now = request->now,
        .is_head = request->method == HTTP_HEAD,
        .raw_query = request->raw_query,
        .user_agent = request_param(request, "HTTP_USER_AGENT"),
        .accept_language = request_param(request, "HTTP_ACCEPT_LANGUAGE"),
        .country = country,
        .viewer_id = request->user.id,
    };
}

static void count_click(const Request *request, const LinkEntry *entry, const Visitor *visitor)
{
    Click click = {
        .key = entry->key,
        .generation = entry->generation,
        .at = request->now,
        .user_agent = visitor->user_agent,
        .referrer = request_param(request, "HTTP_REFERER"),
    };
    g_strlcpy(click.country, visitor->country, sizeof click.country);
    if (!visitor->is_head)
        clicks_record(&click);
}

static void redirect(Request *request, int status, const char *location, int64_t cache_seconds)
{
    g_assert(location);
    if (strlen(location) > MAX_LOCATION_BYTES) {
        page_forward(request, location);
        return;
    }
    response_empty(request, status);
    response_header(request, "Location", location);
    if (cache_seconds > 0) {
        g_autofree char *policy = g_strdup_printf("private, max-age=%" PRId64, cache_seconds);
        response_header(request, "Cache-Control", policy);
    }
}

static void answer_not_found(Request *request)
{
    static const Problem not_found = {PROBLEM_NOT_FOUND, .detail = "there is no such link"};
    g_autofree char *elsewhere = request->domain ? policy_domain_not_found(request->domain) : NULL;

    if (elsewhere)
        redirect(request, 302, elsewhere, 0);
    else
        failure_reply(request, &not_found);
}

static void answer(Request *request, const LinkEntry *entry, const Visitor *visitor,
                   const Verdict *verdict)
{
    static const Problem forbidden = {PROBLEM_FORBIDDEN,
                                      .detail = "this link is private, and not shared with you"};

    g_assert(entry || verdict->kind == VERDICT_NOT_FOUND);
    switch (verdict->kind) {
    case VERDICT_NOT_FOUND:
        answer_not_found(request);
        break;
    case VERDICT_NEEDS_LOGIN:
        page_ask_login(request, entry->key);
        break;
    case VERDICT_FORBIDDEN:
        failure_reply(request, &forbidden);
        break;
    case VERDICT_NEEDS_PASSWORD:
        page_ask_password(request, entry->key, NULL);
        break;
    case VERDICT_WITHHELD:
        count_click(request, entry, visitor);
        page_withheld(request);
        break;
    case VERDICT_FALLBACK:
        redirect(request, verdict->status, verdict->location, 0);
        break;
    case VERDICT_NEEDS_A_CLICK:
    case VERDICT_REDIRECT:
        count_click(request, entry, visitor);
        redirect(request, verdict->status, verdict->location, verdict->cache_seconds);
        break;
    }
}

bool visit_answer_from_cache(Request *request, const LinkEntry *entry)
{
    /* A weighted rule that was drawn here and then passed on would be drawn twice. */
    if (entry && entry->controls->rule_count && entry->size > MAX_LOCATION_BYTES)
        return false;

    char country[3];
    const Visitor visitor = visitor_of(request, country);
    g_auto(Verdict) verdict = verdict_for(entry, &visitor);

    /* A forwarding page may be more than the socket takes without waiting. */
    if (verdict.kind == VERDICT_NEEDS_LOGIN || verdict.kind == VERDICT_NEEDS_A_CLICK ||
        (verdict.location && strlen(verdict.location) > MAX_LOCATION_BYTES))
        return false;
    answer(request, entry, &visitor, &verdict);
    return true;
}

static bool refuse_post(Request *request, Problem *problem)
{
    response_header(request, "Allow", "GET, HEAD");
    return problem_set(problem, PROBLEM_WRONG_METHOD, "this link answers only GET and HEAD");
}

/* What was typed into our form, even if the link has lost its password since. A form with more
 * fields is meant for the destination of a 307 or 308. */
static const char *typed_password(const Request *request, const LinkEntry *entry)
{
    const bool is_ours = request->form.count == 1 || (entry && entry->controls->password_hash);
    return is_ours ? fields_get(&request->form, "password") : NULL;
}

/* Settles each question that the verdict asks, in the order in which it asks them. */
static bool follow(Request *request, const LinkEntry *entry, Problem *problem)
{
    const char *password = typed_password(request, entry);
    char country[3];
    bool has_a_click = false;

    if (entry && entry->controls->is_private && !access_identify_visitor(request, problem))
        return false;
    Visitor visitor = visitor_of(request, country);
    g_auto(Verdict) verdict = verdict_for(entry, &visitor);

    if (verdict.kind == VERDICT_NEEDS_PASSWORD && password) {
        if (!guard_check_password(entry, password, client_address(request), problem)) {
            page_ask_password(request, entry->key, problem);
            return true;
        }
        visitor.knows_password = true;
        verdict = verdict_for(entry, &visitor);
    }
    if (request->method == HTTP_POST && !password && verdict.location && verdict.status < 307)
        return refuse_post(request, problem);
    if (verdict.kind == VERDICT_NEEDS_A_CLICK) {
        if (!guard_take_click(entry, &has_a_click, problem))
            return false;
        if (!has_a_click) {
            verdict_clear(&verdict);
            verdict = verdict_for_ended(entry);
        }
    }
    if (password) /* 307 and 308 would post it on to the destination */
        verdict.status = 303;
    answer(request, entry, &visitor, &verdict);
    return true;
}

/* Takes over `key`, which may be NULL. */
static bool resolve(const Request *request, char *key, Resolution *resolution, Problem *problem)
{
    resolution_start(resolution, key);
    return visit_check_policy(request, problem) && resolution_finish(resolution, problem);
}

bool visit_link(Request *request, Problem *problem)
{
    g_auto(Resolution) resolution = {0};
    return resolve(request, visit_key(request), &resolution, problem) &&
           follow(request, resolution.entry, problem);
}

bool visit_by_name(Request *request, Problem *problem)
{
    const char *key = request_link_key(request);
    const bool is_possible =
        link_code_is_possible(request->argument) && strlen(key) <= LINK_KEY_MAX_BYTES;
    g_auto(Resolution) resolution = {0};

    request->raw_query = ""; /* it names the link, and is not the visitor's to forward */
    return resolve(request, is_possible ? g_strdup(key) : NULL, &resolution, problem) &&
           follow(request, resolution.entry, problem);
}

bool visit_shadowed_link(Request *request, Problem *problem)
{
    g_auto(Resolution) resolution = {0};

    if (!resolve(request, visit_key(request), &resolution, problem))
        return false;
    return resolution.entry ? follow(request, resolution.entry, problem)
                            : problem_set(problem, PROBLEM_NOT_FOUND, "there is no such link");
}

static bool show_stats(Request *request, const char *key)
{
    g_autofree char *code = g_uri_escape_string(link_key_code(key), NULL, FALSE);
    g_autofree char *domain = link_key_domain(key);
    g_autofree char *path =
        g_strconcat("/-/links/", code, domain ? "?domain=" : NULL, domain, NULL);
    return response_see_other(request, path);
}

bool visit_preview(Request *request, Problem *problem)
{
    g_auto(Resolution) resolution = {0};
    char country[3];

    if (!resolve(request, visit_key(request), &resolution, problem))
        return false;
    const LinkEntry *entry = resolution.entry;
    if (entry && !request->domain && !access_presented_key(request) &&
        !access_identify_visitor(request, problem))
        return false;
    if (entry && request->user.id == entry->owner_id)
        return show_stats(request, entry->key);

    Visitor visitor = visitor_of(request, country);
    visitor.raw_query = "";
    g_auto(Verdict) verdict = verdict_for(entry, &visitor);
    if (!entry || verdict.kind == VERDICT_NOT_FOUND) {
        answer_not_found(request);
    } else if (verdict.kind == VERDICT_FALLBACK) {
        page_preview(request, entry->key, verdict.location, NULL);
    } else if (link_is_guarded(entry->controls)) {
        page_preview(request, entry->key, NULL, NULL);
    } else {
        /* The entry has no title. A link that has just been guarded must not show it either. */
        g_autoptr(Link) link = link_get(OWNER_ANY, entry->key, problem);
        const bool has_title = link && *link->title && !link_is_guarded(&link->controls);
        page_preview(request, entry->key, verdict.location, has_title ? link->title : NULL);
    }
    return true;
}

bool visit_domain_home(Request *request, Problem *problem G_GNUC_UNUSED)
{
    g_autofree char *home = request->domain ? policy_domain_home(request->domain) : NULL;

    if (home)
        redirect(request, 302, home, 0);
    else
        answer_not_found(request);
    return true;
}
