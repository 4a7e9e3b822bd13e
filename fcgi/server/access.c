#include "server/access.h"

#include "accounts/keys.h"
#include "accounts/sessions.h"
#include "server/response.h"
#include "server/route.h"
#include "support/secrets.h"
#include "support/settings.h"

#include <sodium.h>
#include <string.h>

#define FORM_COOKIE "linklet_form"

const char *access_presented_key(const Request *request)
{
    static const char scheme[] = "Bearer ";
    const char *header = request_param(request, "HTTP_AUTHORIZATION");

    if (header && g_ascii_strncasecmp(header, scheme, strlen(scheme)) == 0)
        return header + strlen(scheme) + strspn(header + strlen(scheme), " ");
    return request_param(request, "HTTP_X_API_KEY");
}

bool access_is_page(const Route *route)
{
    return route->access == ACCESS_PAGE_PUBLIC || route->access == ACCESS_PAGE_OWNER ||
           route->access == ACCESS_PAGE_ADMIN;
}

/* A stale key or session is nobody. */
static bool unless_outage(bool is_known, Request *request, const Problem *problem)
{
    if (!is_known)
        request->user = (User){0};
    return is_known || problem->kind == PROBLEM_UNAUTHENTICATED;
}

static bool identify_by_session(Request *request, Problem *problem)
{
    const char *token = request_cookie(request, SESSION_COOKIE);
    return !token ||
           unless_outage(session_authenticate(token, &request->user, problem), request, problem);
}

bool access_identify_visitor(Request *request, Problem *problem)
{
    const char *key = access_presented_key(request);
    bool can_write = false;

    if (!key)
        return identify_by_session(request, problem);
    return unless_outage(key_authenticate(key, &request->user, &can_write, problem), request,
                         problem);
}

static bool check_key(Request *request, Problem *problem)
{
    const Access access = request->route->access;
    const char *key = access_presented_key(request);
    bool can_write = false;

    if (!key && access == ACCESS_KEY_CREATE && settings->limits.anonymous) {
        request->user = (User){.id = OWNER_ANONYMOUS};
        return true;
    }
    if (!key)
        return problem_set(
            problem, PROBLEM_UNAUTHENTICATED,
            "send an API key as \"Authorization: Bearer KEY\" or \"X-Api-Key: KEY\"");
    if (!key_authenticate(key, &request->user, &can_write, problem))
        return false;
    return can_write || access == ACCESS_KEY_READ ||
           problem_set(problem, PROBLEM_FORBIDDEN, "this API key is read-only");
}

bool access_check_caller(Request *request, Problem *problem)
{
    const Access access = request->route->access;

    if (access == ACCESS_OPEN)
        return true;
    if (!access_is_page(request->route))
        return check_key(request, problem);
    if (!identify_by_session(request, problem))
        return false;
    if (access != ACCESS_PAGE_PUBLIC && !request->user.id)
        return problem_set(problem, PROBLEM_UNAUTHENTICATED, "log in first");
    return access != ACCESS_PAGE_ADMIN || request->user.is_admin ||
           problem_set(problem, PROBLEM_FORBIDDEN, "only an admin may open this page");
}

static const char *token_for(Request *request, const char *cookie)
{
    const Digest digest = digest_keyed("form token", cookie, strlen(cookie));
    const size_t size = 2 * DIGEST_BYTES + 1;
    return request_keep(request, sodium_bin2hex(g_malloc(size), size, digest.bytes, DIGEST_BYTES));
}

static const char *binding_cookie(Request *request)
{
    return request_cookie(request, request->user.id ? SESSION_COOKIE : FORM_COOKIE);
}

const char *access_form_token(Request *request)
{
    if (request->form_token)
        return request->form_token;

    const char *cookie = binding_cookie(request);
    if (!cookie || !*cookie) {
        cookie = request_keep(request, secret_token());
        response_cookie(request, FORM_COOKIE, cookie, 0);
    }
    request->form_token = token_for(request, cookie);
    return request->form_token;
}

bool access_check_form_token(Request *request, Problem *problem)
{
    if (!access_is_page(request->route) || (request->method & (HTTP_GET | HTTP_HEAD)))
        return true;

    const char *cookie = binding_cookie(request);
    const char *sent = fields_get(&request->form, FORM_TOKEN_FIELD);
    return (cookie && *cookie && sent && secret_equal(sent, token_for(request, cookie))) ||
           problem_set(problem, PROBLEM_FORBIDDEN,
                       "this form has expired or came from another site; go back, reload the page "
                       "and try again");
}
