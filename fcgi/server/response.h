/* Building a reply. Nothing is sent until the handler returns, so a late failure can still give
 * a whole error page. Replies are "Cache-Control: no-store" unless a handler says otherwise. */
#pragma once

#include "server/request.h"
#include "support/json.h"

/* Sets the status and the type, and returns the emptied body to append to. */
GString *response_start(Request *request, int status, const char *content_type);
/* Control characters in the value are percent-escaped, so it cannot split the header. */
void response_header(Request *request, const char *name, const char *value);
/* Takes over `value`. Like the next two it returns true, for a handler to return. */
bool response_json(Request *request, int status, json_object *value);
bool response_empty(Request *request, int status);
/* 303 to a path of this site, such as "/-/links?tag=a"; the base path is added. */
bool response_see_other(Request *request, const char *path);
/* HttpOnly, SameSite=Lax, Secure on https, for the base path. A NULL value removes the cookie,
 * and a lifetime of 0 ends it with the browser. */
void response_cookie(Request *request, const char *name, const char *value, GTimeSpan lifetime);
/* Sends the headers and the body so far, and empties the body. False if the client has gone.
 * If the handler fails after this, the connection is cut, so that a part never looks whole. */
bool response_flush(Request *request);

/* For the dispatcher. */
void response_problem_json(Request *request, const Problem *problem);
void response_discard(Request *request);
void response_send(Request *request);
