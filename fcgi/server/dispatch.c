#include "server/dispatch.h"

#include "api/handlers.h"
#include "server/access.h"
#include "server/failure.h"
#include "server/visit.h"
#include "support/secrets.h"

#include <string.h>

enum {
    MAX_BODY_BYTES = 4 << 20,
    MAX_UPLOAD_BYTES = 64 << 20,
};

static bool read_body(Request *request, Problem *problem)
{
    /* Only someone who is logged in can make a worker hold an upload. */
    const bool is_upload = request->route->lane == LANE_BULK && request->user.id;
    return request_read_body(request, is_upload ? MAX_UPLOAD_BYTES : MAX_BODY_BYTES, problem);
}

bool dispatch_read_input(Request *request, Problem *problem)
{
    const char *query = request->raw_query;

    if (request->has_input)
        return true;
    request->has_input = true;
    /* A visitor's query and body are not ours to judge. */
    if (!request->route->pattern)
        return request->method != HTTP_POST || read_body(request, problem) ||
               problem->kind == PROBLEM_INVALID;
    return fields_parse_urlencoded(&request->query, query, strlen(query), problem) &&
           (request->route->lane == LANE_LOOP || read_body(request, problem)) &&
           access_check_form_token(request, problem);
}

/* A code such as "links" can come by import, and must keep redirecting. */
static bool is_shadowed_link(Request *request, const Problem *refusal)
{
    Problem no_link;
    return refusal->kind == PROBLEM_UNAUTHENTICATED && request->route->access == ACCESS_KEY_READ &&
           !access_presented_key(request) && visit_shadowed_link(request, &no_link);
}

void dispatch(Request *request)
{
    Problem problem = {0};

    if (!access_check_caller(request, &problem)) {
        if (!is_shadowed_link(request, &problem))
            failure_reply(request, &problem);
    } else if (!dispatch_read_input(request, &problem) ||
               !request->route->handle(request, &problem)) {
        failure_reply(request, &problem);
    }
}

/* A busy client sends one key, which is then looked up once a batch. */
static bool check_caller_among(Request *request, Request *const *admitted, size_t count,
                               Problem *problem)
{
    const char *key = access_presented_key(request);

    for (size_t i = 0; key && i < count; i++) {
        const char *other = access_presented_key(admitted[i]);
        if (other && secret_equal(key, other)) {
            request->user = admitted[i]->user;
            return true;
        }
    }
    return access_check_caller(request, problem);
}

void dispatch_creates(Request *const *requests, size_t count)
{
    g_autofree Request **admitted = g_new(Request *, count);
    g_autofree Problem *problems = g_new0(Problem, count);
    g_autoptr(GPtrArray) yourls_calls = g_ptr_array_new();
    size_t admitted_count = 0;

    for (size_t i = 0; i < count; i++) {
        Request *request = requests[i];
        const bool is_yourls = request->route->handle == api_yourls;
        Problem problem = {0};
        if ((!is_yourls && !check_caller_among(request, admitted, admitted_count, &problem)) ||
            !dispatch_read_input(request, &problem))
            failure_reply(request, &problem);
        else if (is_yourls)
            g_ptr_array_add(yourls_calls, request);
        else
            admitted[admitted_count++] = request;
    }
    api_yourls_all((Request *const *)yourls_calls->pdata, yourls_calls->len);
    api_links_create_all(admitted, problems, admitted_count);
    for (size_t i = 0; i < admitted_count; i++) {
        if (problems[i].kind != PROBLEM_NONE)
            failure_reply(admitted[i], &problems[i]);
    }
}
