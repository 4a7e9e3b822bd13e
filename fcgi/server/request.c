#include "server/request.h"

#include "abuse/policy.h"
#include "model/link_key.h"
#include "support/byte_order_mark.h"
#include "support/settings.h"

#include <stdio.h>
#include <string.h>

enum {
    READ_BYTES = 16384,
    MAX_HOST_LENGTH = 253,
    /* More than this is not read even to be thrown away. */
    MAX_DISCARDED_BYTES = 80 << 20,
};

/* The socket's own timeout bounds each read; these bound a body that trickles. */
static const GTimeSpan BODY_GRACE = 20 * G_TIME_SPAN_SECOND;
static const GTimeSpan TIME_A_BYTE = 20; /* 50 kB/s */

static const char *value_if_named(const char *param, const char *name, size_t length)
{
    return strncmp(param, name, length) == 0 && param[length] == '=' ? param + length + 1 : NULL;
}

const char *request_param(const Request *request, const char *name)
{
    const char *value = FCGX_GetParam(name, request->fcgi->envp);
    return value && *value ? value : NULL;
}

const char *request_joined_header(Request *request, const char *name, const char *joint)
{
    GString *joined = g_string_new(NULL);

    for (char **param = request->fcgi->envp; *param; param++) {
        const char *value = value_if_named(*param, name, strlen(name));
        if (value)
            g_string_append_printf(joined, "%s%s", joined->len ? joint : "", value);
    }
    return request_keep(request, g_string_free(joined, FALSE));
}

const char *request_text(const Request *request, const char *name)
{
    const char *text = fields_get(&request->form, name);
    if (!text)
        text = fields_get(&request->query, name);
    return text ? text : "";
}

const char *request_cookie(Request *request, const char *name)
{
    return request_keep(request,
                        cookie_find(request_joined_header(request, "HTTP_COOKIE", "; "), name));
}

const char *request_link_key(Request *request)
{
    g_autofree char *domain = link_domain_canonical(fields_get(&request->query, "domain"));
    return request_keep(request, link_key_new(domain, request->argument));
}

void *request_keep(Request *request, void *memory)
{
    if (!request->kept)
        request->kept = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(request->kept, memory);
    return memory;
}

/* In the order of HttpMethod's bits. */
static const char *const METHOD_NAMES[] = {"GET", "HEAD", "POST", "PATCH", "DELETE", "OPTIONS"};

static HttpMethod method_named(const char *name)
{
    for (size_t bit = 0; name && bit < G_N_ELEMENTS(METHOD_NAMES); bit++) {
        if (strcmp(name, METHOD_NAMES[bit]) == 0)
            return 1 << bit;
    }
    return HTTP_OTHER;
}

char *http_methods_text(unsigned methods)
{
    GString *text = g_string_new(NULL);
    for (size_t bit = 0; bit < G_N_ELEMENTS(METHOD_NAMES); bit++) {
        if (methods & (1U << bit))
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", METHOD_NAMES[bit]);
    }
    return g_string_free(text, FALSE);
}

/* Any other host is the main domain, so that the service answers by its address too. */
static char *extra_domain_of(const char *host_header)
{
    char host[MAX_HOST_LENGTH + 2];
    size_t length = 0;

    for (; host_header && host_header[length] && host_header[length] != ':'; length++) {
        if (length > MAX_HOST_LENGTH)
            return NULL;
        host[length] = g_ascii_tolower(host_header[length]);
    }
    host[length - (length > 0 && host[length - 1] == '.')] = '\0';
    return strcmp(host, settings->base.host) != 0 && policy_has_domain(host) ? g_strdup(host)
                                                                             : NULL;
}

bool request_start(Request *request, FCGX_Request *fcgi)
{
    *request = (Request){
        .fcgi = fcgi,
        .now = g_get_real_time(),
        .arrived_at = g_get_monotonic_time(),
        .reply_headers = g_string_sized_new(255),
        .reply_body = g_string_new(NULL),
    };
    /* Only REQUEST_URI is as the client sent it under every web server. */
    const char *uri = request_param(request, "REQUEST_URI");
    const size_t base_length = strlen(settings->base.path);
    if (uri && *uri != '/' && strstr(uri, "://"))
        uri = strchr(strstr(uri, "://") + 3, '/');
    const bool is_ours = uri && strncmp(uri, settings->base.path, base_length) == 0 &&
                         strchr("/?", uri[base_length]);
    const char *path = is_ours ? uri + base_length : "";
    const char *query = strchrnul(path, '?');

    request->method = method_named(request_param(request, "REQUEST_METHOD"));
    request->path = query > path ? g_strndup(path, query - path) : g_strdup("/");
    request->raw_query = *query ? query + 1 : "";
    /* The policy first: were it to arrive in between, an extra domain would pass for the main. */
    request->knows_policy = policy_is_known();
    request->domain = extra_domain_of(request_param(request, "HTTP_HOST"));
    return is_ours;
}

static const char *content_header(const Request *request, const char *http_name)
{
    const char *value = request_param(request, http_name + strlen("HTTP_"));
    return value ? value : request_param(request, http_name);
}

/* -1 if none is stated. */
static int64_t stated_length(const Request *request)
{
    const char *text = content_header(request, "HTTP_CONTENT_LENGTH");
    return text ? g_ascii_strtoll(text, NULL, 10) : -1;
}

/* Reads to the end, into `body` unless that is NULL. False past the limit or the deadline. */
static bool read_input(const Request *request, size_t limit, GString *body)
{
    const int64_t started_at = g_get_monotonic_time();
    char buffer[READ_BYTES];
    size_t total = 0;

    for (int count; (count = FCGX_GetStr(buffer, sizeof buffer, request->fcgi->in)) > 0;) {
        total += count;
        if (body)
            g_string_append_len(body, buffer, count);
        if (total > limit ||
            g_get_monotonic_time() - started_at > BODY_GRACE + (GTimeSpan)total * TIME_A_BYTE)
            return false;
    }
    return FCGX_GetError(request->fcgi->in) == 0;
}

bool request_discard_body(const Request *request)
{
    FCGX_Stream *input = request->fcgi->in;

    if (!FCGX_HasSeenEOF(input) && FCGX_GetChar(input) != EOF)
        return stated_length(request) <= MAX_DISCARDED_BYTES &&
               read_input(request, MAX_DISCARDED_BYTES, NULL);
    return FCGX_GetError(input) == 0;
}

static bool parse_form(Request *request, Problem *problem)
{
    const char *type = content_header(request, "HTTP_CONTENT_TYPE");
    const GString *body = request->body;

    if (type && g_ascii_strncasecmp(type, "multipart/", strlen("multipart/")) == 0)
        return fields_parse_multipart(&request->form, type, body->str, body->len, problem);
    return request_has_json(request) ||
           fields_parse_urlencoded(&request->form, body->str, body->len, problem);
}

bool request_read_body(Request *request, size_t limit, Problem *problem)
{
    const int64_t stated = stated_length(request);
    g_autoptr(GString) body = g_string_new(NULL);
    const bool is_whole = stated <= (int64_t)limit && read_input(request, limit, body);

    if (stated > (int64_t)limit || body->len > limit)
        return problem_set(problem, PROBLEM_TOO_LARGE, "the body is larger than %zu MB",
                           limit >> 20);
    /* libfcgi shows a body that was cut short as a clean end. */
    if (!is_whole || (int64_t)body->len < stated)
        return problem_set(problem, PROBLEM_INVALID, "the body did not arrive whole and in time");
    if (body->len == 0)
        return true;

    if (g_str_has_prefix(body->str, BYTE_ORDER_MARK))
        g_string_erase(body, 0, (gssize)strlen(BYTE_ORDER_MARK));
    request->body = g_steal_pointer(&body);
    return parse_form(request, problem);
}

bool request_has_json(const Request *request)
{
    const char *type = content_header(request, "HTTP_CONTENT_TYPE");
    const char *first = request->body ? request->body->str : "";
    const char *json = type ? strcasestr(type, "json") : NULL;

    /* `curl -d '{...}'` calls its body a form. */
    first += strspn(first, " \t\r\n");
    return (json && json < strchrnul(type, ';')) || *first == '{' || *first == '[';
}

void request_clear(Request *request)
{
    g_free(request->path);
    g_free(request->domain);
    g_free(request->argument);
    fields_clear(&request->query);
    fields_clear(&request->form);
    if (request->body)
        g_string_free(request->body, TRUE);
    g_string_free(request->reply_headers, TRUE);
    g_string_free(request->reply_body, TRUE);
    g_clear_pointer(&request->kept, g_ptr_array_unref);
}
