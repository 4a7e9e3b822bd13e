#include "server/failure.h"

#include "pages/errors.h"
#include "server/access.h"
#include "server/response.h"
#include "server/route.h"
#include "server/visit.h"

#include <string.h>

static bool wants_json(const Request *request)
{
    const Route *route = request->route;
    const char *accept = request_param(request, "HTTP_ACCEPT");

    if (route && access_is_page(route))
        return false;
    if (route && route->pattern && route->handle != visit_by_name)
        return true;
    /* A visit, or a request that matched nothing: let the client say what it is. */
    if (accept && strstr(accept, "html"))
        return false;
    return (accept && strstr(accept, "json")) || access_presented_key(request) ||
           !(request->method & (HTTP_GET | HTTP_HEAD));
}

static void send_to_login(Request *request)
{
    /* A form cannot be posted again by a redirect. */
    const bool is_read = request->method != HTTP_POST;
    const char *query = is_read ? request->raw_query : "";
    g_autofree char *target =
        g_strconcat(is_read ? request->path : "/", *query ? "?" : "", query, NULL);
    g_autofree char *next = g_uri_escape_string(target, "/", FALSE);
    g_autofree char *login = g_strconcat("/-/login?next=", next, NULL);

    response_see_other(request, login);
}

void failure_add_headers(Request *request, const Problem *problem)
{
    if (problem->kind == PROBLEM_TOO_MANY || problem->kind == PROBLEM_UNAVAILABLE) {
        g_autofree char *seconds = g_strdup_printf("%d", MAX(problem->retry_seconds, 1));
        response_header(request, "Retry-After", seconds);
    }
}

void failure_reply(Request *request, const Problem *problem)
{
    const bool is_stranger = problem->kind == PROBLEM_UNAUTHENTICATED;

    if (request->is_streaming) {
        request->is_broken = true;
        return;
    }
    if (problem->kind != PROBLEM_WRONG_METHOD) /* which comes with its Allow header */
        response_discard(request);
    failure_add_headers(request, problem);

    if (wants_json(request)) {
        if (is_stranger)
            response_header(request, "WWW-Authenticate", "Bearer");
        response_problem_json(request, problem);
    } else if (is_stranger && request->route && request->route->access >= ACCESS_PAGE_OWNER) {
        send_to_login(request);
    } else {
        page_problem(request, problem);
    }
}
