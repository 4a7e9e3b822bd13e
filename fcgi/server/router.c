#include "server/router.h"

#include "server/response.h"
#include "server/routes.h"
#include "server/visit.h"

#include <string.h>

/* Every other path. A code may hold slashes, so these have no pattern. */
static const Route PLAIN_VISIT = {.handle = visit_link, .lane = LANE_VISIT};
static const Route POSTED_VISIT = {.handle = visit_link, .lane = LANE_PASSWORD};
static const Route PREVIEW = {.handle = visit_preview, .lane = LANE_VISIT};
static const Route DOMAIN_HOME = {.handle = visit_domain_home, .lane = LANE_LOOP};

/* All else on an extra domain is a code. */
static const char *const ON_EVERY_DOMAIN[] = {"/-/assets/", "/-/report", "/-/healthz",
                                              "/favicon.ico", "/robots.txt"};

/* Gives the bounds of the placeholder's segment, if the pattern has one. */
static bool matches(const char *pattern, const char *path, const char **start, const char **end)
{
    *start = *end = NULL;
    for (; *pattern; pattern++) {
        if (*pattern == '{') {
            *start = path;
            *end = path = strchrnul(path, '/');
            pattern = strchr(pattern, '}');
            if (*start == *end)
                return false;
        } else if (*pattern != *path++) {
            return false;
        }
    }
    return *path == '\0';
}

static bool is_on_every_domain(const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(ON_EVERY_DOMAIN); i++) {
        if (g_str_has_prefix(path, ON_EVERY_DOMAIN[i]))
            return true;
    }
    return false;
}

static bool no_such_page(Problem *problem)
{
    return problem_set(problem, PROBLEM_NOT_FOUND, "there is nothing at this address");
}

static bool refuse_method(Request *request, unsigned allowed, Problem *problem)
{
    g_autofree char *methods = http_methods_text(allowed);
    response_header(request, "Allow", methods);
    return problem_set(problem, PROBLEM_WRONG_METHOD, "this address answers only %s", methods);
}

static bool route_visit(Request *request, Problem *problem)
{
    const bool is_read = request->method & (HTTP_GET | HTTP_HEAD);

    if (request->path[1] == '-' && request->path[2] == '/')
        return no_such_page(problem);
    if (!is_read && request->method != HTTP_POST)
        return refuse_method(request, HTTP_GET | HTTP_HEAD, problem);

    if (request->path[1] == '\0')
        request->route = &DOMAIN_HOME;
    else if (!is_read)
        request->route = &POSTED_VISIT;
    else
        request->route = visit_is_preview(request) ? &PREVIEW : &PLAIN_VISIT;
    return true;
}

bool route_request(Request *request, Problem *problem)
{
    unsigned allowed = 0;

    if (request->domain && !is_on_every_domain(request->path))
        return route_visit(request, problem);
    for (const Route *route = ROUTES; route->pattern; route++) {
        const char *start = NULL;
        const char *end = NULL;
        if (route->pattern[1] != request->path[1] ||
            !matches(route->pattern, request->path, &start, &end))
            continue;

        const unsigned methods = route->method | (route->method & HTTP_GET ? HTTP_HEAD : 0);
        allowed |= methods;
        if (!(request->method & methods))
            continue;
        request->route = route;
        request->argument = start ? g_uri_unescape_segment(start, end, NULL) : NULL;
        return !start || (request->argument && g_utf8_validate(request->argument, -1, NULL)) ||
               no_such_page(problem);
    }
    return allowed ? refuse_method(request, allowed, problem) : route_visit(request, problem);
}

bool route_is_plain_visit(const Route *route)
{
    return route == &PLAIN_VISIT;
}
