/* /yourls-api.php: finds out who is calling, and runs the action as that owner. */
#include "api/handlers.h"

#include "accounts/keys.h"
#include "accounts/login.h"
#include "accounts/yourls_tokens.h"
#include "api/yourls_actions.h"
#include "server/access.h"
#include "server/client.h"
#include "support/secrets.h"

#include <string.h>

static const struct {
    const char *name;
    YourlsAction *run; /* NULL for the one that calls share */
    bool writes;
} actions[] = {
    {"shorturl", NULL, true},
    {"expand", yourls_expand, false},
    {"url-stats", yourls_url_stats, false},
    {"stats", yourls_stats, false},
    {"db-stats", yourls_db_stats, false},
    {"version", yourls_version, false},
    {"update", yourls_update, true},
    {"delete", yourls_delete, true},
    {"geturl", yourls_geturl, false},
    {"change_keyword", yourls_change_keyword, true},
};

static bool authenticate_signature(Request *request, const YourlsSignature *signature,
                                   bool *can_write, Problem *problem)
{
    if (!signature->timestamp) {
        if (key_authenticate(signature->signature, &request->user, can_write, problem))
            return true;
        if (problem->kind != PROBLEM_UNAUTHENTICATED)
            return false;
    }
    *can_write = true;
    return yourls_tokens_authenticate(signature, client_address(request), &request->user, problem);
}

/* As in YOURLS, only the first way that the parameters fit is tried. Cookies never count, which is
 * what makes it safe to act on a GET, and to answer any origin. */
static bool authenticate(Request *request, bool *can_write, Problem *problem)
{
    const YourlsSignature signature = {
        .signature = request_text(request, "signature"),
        .timestamp = yourls_parameter(request, "timestamp"),
        .hash = yourls_parameter(request, "hash"),
    };
    if (*signature.signature && (!signature.timestamp || *signature.timestamp))
        return authenticate_signature(request, &signature, can_write, problem);

    const LoginAttempt attempt = {
        .name = request_text(request, "username"),
        .password = request_text(request, "password"),
        .client_address = client_address(request),
    };
    if (*attempt.name && *attempt.password) {
        *can_write = true;
        return login_check_password(&attempt, &request->user, problem);
    }
    const char *key = access_presented_key(request);
    return key ? key_authenticate(key, &request->user, can_write, problem)
               : problem_set(problem, PROBLEM_UNAUTHENTICATED, "no credentials");
}

static bool has_same_parameter(const Request *a, const Request *b, const char *name)
{
    const char *first = yourls_parameter(a, name);
    const char *second = yourls_parameter(b, name);
    return first && second ? secret_equal(first, second) : first == second;
}

/* A busy client sends one signature, which is then looked up once a batch. */
static bool signs_alike(Request *a, Request *b)
{
    return *request_text(a, "signature") && api_yourls_is_plain_create(a) &&
           api_yourls_is_plain_create(b) && has_same_parameter(a, b, "signature") &&
           has_same_parameter(a, b, "hash") && strcmp(client_address(a), client_address(b)) == 0;
}

static bool authenticate_among(YourlsCall *call, const YourlsCall *first)
{
    for (const YourlsCall *other = first; other < call; other++) {
        if (other->is_authenticated && signs_alike(call->request, other->request)) {
            call->request->user = other->request->user;
            call->can_write = other->can_write;
            return true;
        }
    }
    return authenticate(call->request, &call->can_write, &call->problem);
}

/* Adds the call to `shortening` if that is what it asks for. */
static bool act(YourlsCall *call, GPtrArray *shortening)
{
    YourlsReply *reply = &call->reply;

    for (size_t i = 0; i < G_N_ELEMENTS(actions); i++) {
        if (strcmp(request_text(call->request, "action"), actions[i].name) != 0)
            continue;
        if (actions[i].writes && !call->can_write)
            return problem_set(&call->problem, PROBLEM_FORBIDDEN, "this key is read-only");
        if (actions[i].run)
            return actions[i].run(call->request, reply, &call->problem);
        g_ptr_array_add(shortening, call);
        return true;
    }
    reply->simple = g_strdup("Unknown or missing \"action\" parameter");
    yourls_reply_status(reply, "errorCode", 400);
    json_put_text(reply->fields, "message", reply->simple);
    return true;
}

static void put_login_failure(const Request *request, YourlsReply *reply)
{
    const bool tried_password =
        yourls_parameter(request, "username") || yourls_parameter(request, "password");
    reply->simple = g_strdup(tried_password ? "Invalid username or password" : "Please log in");
    json_put_text(reply->fields, "message", reply->simple);
    yourls_reply_status(reply, "errorCode", 403);
    json_put_text(reply->fields, "callback", "");
}

static const char *error_code(ProblemKind kind)
{
    switch (kind) {
    case PROBLEM_TOO_MANY:
        return "error:flood";
    case PROBLEM_UNAVAILABLE:
    case PROBLEM_INTERNAL:
        return "error:db";
    default:
        return "error:refused";
    }
}

/* `simple` stays empty: clients of that format take whatever they get for the short URL. */
static void put_problem(Request *request, YourlsReply *reply, const Problem *problem)
{
    json_put_text(reply->fields, "status", "fail");
    json_put_text(reply->fields, "code", error_code(problem->kind));
    json_put_text(reply->fields, "message", problem->detail);
    yourls_reply_status(reply, "errorCode", problem_status(problem));
    yourls_reply_status(reply, "statusCode", problem_status(problem));
    if (problem->kind == PROBLEM_TOO_MANY || problem->kind == PROBLEM_UNAVAILABLE) {
        g_autofree char *seconds = g_strdup_printf("%d", MAX(problem->retry_seconds, 1));
        response_header(request, "Retry-After", seconds);
    }
}

static bool answer_without_a_call(Request *request)
{
    response_header(request, "Access-Control-Allow-Origin", "*");
    if (request->method != HTTP_OPTIONS)
        return yourls_refuse_callback(request);

    response_header(request, "Access-Control-Allow-Methods", "GET, POST");
    response_header(request, "Access-Control-Allow-Headers",
                    "Authorization, Content-Type, X-Api-Key, X-Requested-With");
    response_header(request, "Access-Control-Max-Age", "86400");
    return response_empty(request, 204);
}

static void answer_call(YourlsCall *call)
{
    if (call->problem.kind == PROBLEM_UNAUTHENTICATED)
        put_login_failure(call->request, &call->reply);
    else if (call->problem.kind != PROBLEM_NONE)
        put_problem(call->request, &call->reply, &call->problem);
    yourls_reply_send(call->request, &call->reply);
    yourls_reply_clear(&call->reply);
}

void api_yourls_all(Request *const *requests, size_t count)
{
    g_autofree YourlsCall *calls = g_new(YourlsCall, count);
    g_autoptr(GPtrArray) shortening = g_ptr_array_new();
    size_t call_count = 0;

    for (size_t i = 0; i < count; i++) {
        if (answer_without_a_call(requests[i]))
            continue;
        YourlsCall *call = &calls[call_count++];
        *call = (YourlsCall){.request = requests[i],
                             .reply = {.status = 200, .fields = json_object_new_object()}};
        call->is_authenticated = authenticate_among(call, calls);
        if (call->is_authenticated && act(call, shortening))
            call->problem.kind = PROBLEM_NONE;
    }
    yourls_shorturl_all((YourlsCall *const *)shortening->pdata, shortening->len);
    for (size_t i = 0; i < call_count; i++)
        answer_call(&calls[i]);
}

bool api_yourls_is_plain_create(const Request *request)
{
    return strcmp(request_text(request, "action"), "shorturl") == 0 &&
           !yourls_parameter(request, "password") && !yourls_parameter(request, "timestamp");
}

bool api_yourls(Request *request, Problem *problem G_GNUC_UNUSED)
{
    api_yourls_all(&request, 1);
    return true;
}
