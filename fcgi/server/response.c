#include "server/response.h"

#include "support/settings.h"

#include <inttypes.h>
#include <string.h>

enum {
    /* What nginx takes in one read, with the headers; see conf/nginx/linklet-fastcgi.conf. */
    SMALL_BODY_BYTES = 8192,
};

static bool has_header(const Request *request, const char *name)
{
    const size_t length = strlen(name);

    for (const char *line = request->reply_headers->str; *line; line = strchr(line, '\n') + 1) {
        if (strncmp(line, name, length) == 0 && line[length] == ':')
            return true;
    }
    return false;
}

GString *response_start(Request *request, int status, const char *content_type)
{
    request->status = status;
    request->content_type = request_keep(request, g_strdup(content_type));
    return g_string_truncate(request->reply_body, 0);
}

void response_header(Request *request, const char *name, const char *value)
{
    GString *headers = request->reply_headers;

    g_string_append(g_string_append(headers, name), ": ");
    while (*value) {
        const char *end = value;
        while (!g_ascii_iscntrl(*end))
            end++;
        g_string_append_len(headers, value, end - value);
        if (*end)
            g_string_append_printf(headers, "%%%02X", *end++);
        value = end;
    }
    g_string_append(headers, "\r\n");
}

bool response_json(Request *request, int status, json_object *value)
{
    g_string_append_c(
        g_string_append(response_start(request, status, "application/json"), json_text(value)),
        '\n');
    json_object_put(value);
    return true;
}

bool response_empty(Request *request, int status)
{
    request->status = status;
    request->content_type = NULL;
    g_string_truncate(request->reply_body, 0);
    return true;
}

bool response_see_other(Request *request, const char *path)
{
    g_autofree char *location = g_strconcat(settings->base.path, path, NULL);
    response_header(request, "Location", location);
    return response_empty(request, 303);
}

void response_cookie(Request *request, const char *name, const char *value, GTimeSpan lifetime)
{
    g_autoptr(GString) cookie = g_string_new(NULL);

    g_string_printf(cookie, "%s=%s; Path=%s; HttpOnly; SameSite=Lax%s", name, value ? value : "",
                    *settings->base.path ? settings->base.path : "/",
                    settings->base.is_https ? "; Secure" : "");
    if (!value || lifetime)
        g_string_append_printf(cookie, "; Max-Age=%" PRId64, value ? lifetime / G_USEC_PER_SEC : 0);
    response_header(request, "Set-Cookie", cookie->str);
}

static void send_head(Request *request)
{
    FCGX_Stream *out = request->fcgi->out;
    const int status = request->status;
    const char digits[] = {(char)('0' + status / 100), (char)('0' + status / 10 % 10),
                           (char)('0' + status % 10), ' '};

    if (request->content_type) {
        response_header(request, "Content-Type", request->content_type);
        if (!has_header(request, "X-Content-Type-Options"))
            response_header(request, "X-Content-Type-Options", "nosniff");
    }
    /* So that a slow client holds nginx, and not a thread here. */
    if (request->is_streaming || request->reply_body->len > SMALL_BODY_BYTES)
        response_header(request, "X-Accel-Buffering", "yes");
    FCGX_PutS("Status: ", out);
    FCGX_PutStr(digits, sizeof digits, out);
    FCGX_PutS(status_phrase(status), out);
    FCGX_PutS("\r\n", out);
    FCGX_PutStr(request->reply_headers->str, (int)request->reply_headers->len, out);
    if (!has_header(request, "Cache-Control"))
        FCGX_PutS("Cache-Control: no-store\r\n", out);
    if (request->is_streaming || status == 204 || status == 304)
        FCGX_PutS("\r\n", out);
    else
        FCGX_FPrintF(out, "Content-Length: %d\r\n\r\n", (int)request->reply_body->len);
}

static void send_body(Request *request)
{
    if (request->method != HTTP_HEAD)
        FCGX_PutStr(request->reply_body->str, (int)request->reply_body->len, request->fcgi->out);
    g_string_truncate(request->reply_body, 0);
}

bool response_flush(Request *request)
{
    if (!request->is_streaming) {
        request->is_streaming = true;
        send_head(request);
    }
    send_body(request);
    return FCGX_FFlush(request->fcgi->out) == 0;
}

void response_send(Request *request)
{
    if (!request->is_streaming)
        send_head(request);
    send_body(request);
}

void response_problem_json(Request *request, const Problem *problem)
{
    response_json(request, problem_status(problem), json_from_problem(problem));
    request->content_type = "application/problem+json";
}

void response_discard(Request *request)
{
    g_string_truncate(request->reply_headers, 0);
    request->form_token = NULL; /* its cookie may have been among them */
    response_empty(request, 0);
}
