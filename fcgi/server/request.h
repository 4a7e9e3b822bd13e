/* One HTTP request. It owns all that it points to, until the reply has been sent. */
#pragma once

#include "model/user.h"
#include "server/fields.h"

#include <fcgiapp.h>

typedef enum {
    HTTP_GET = 1 << 0,
    HTTP_HEAD = 1 << 1,
    HTTP_POST = 1 << 2,
    HTTP_PATCH = 1 << 3,
    HTTP_DELETE = 1 << 4,
    HTTP_OPTIONS = 1 << 5,
    HTTP_OTHER = 1 << 6,
} HttpMethod;

/* For an Allow header. The caller frees it. */
char *http_methods_text(unsigned methods);

typedef struct Route Route;

typedef struct Request {
    FCGX_Request *fcgi;
    HttpMethod method;
    Timestamp now;
    int64_t arrived_at;    /* on the monotonic clock */
    char *path;            /* as sent, less the base path and the query; starts with "/" */
    const char *raw_query; /* "" for none */
    char *domain;          /* the extra domain that was asked, or NULL */
    bool knows_policy;     /* or else `domain` cannot be told */
    const Route *route;

    /* Ready when a handler runs. */
    char *argument; /* the route's {placeholder}, decoded */
    bool has_input;
    Fields query;
    Fields form;   /* the body's fields, unless it is JSON */
    GString *body; /* NULL if there is none */
    User user;     /* id 0 if nobody is logged in */

    /* The reply so far; see response.h. */
    int status;
    const char *content_type;
    GString *reply_headers;
    GString *reply_body;
    bool is_streaming;
    bool is_broken; /* a streamed reply failed part way */

    const char *form_token;
    GPtrArray *kept;
} Request;

/* A FastCGI parameter, such as "HTTP_USER_AGENT" or "REMOTE_USER"; NULL if absent or empty. */
const char *request_param(const Request *request, const char *name);
/* All the lines of a header that may be repeated, which nginx passes one by one; "" for none. */
const char *request_joined_header(Request *request, const char *name, const char *joint);
/* A field of the form or else of the query; "" if absent. */
const char *request_text(const Request *request, const char *name);
const char *request_cookie(Request *request, const char *name);
/* The key of the link that the {code} placeholder and the `domain` query field name. */
const char *request_link_key(Request *request);
/* Frees `memory` with g_free() when the request ends, and returns it. */
void *request_keep(Request *request, void *memory);

/* For the event loop. False if the request is outside the base URL. */
bool request_start(Request *request, FCGX_Request *fcgi);
bool request_read_body(Request *request, size_t limit, Problem *problem);
/* Reads what is left of the input. False if the connection cannot be used again. */
bool request_discard_body(const Request *request);
bool request_has_json(const Request *request);
void request_clear(Request *request);
