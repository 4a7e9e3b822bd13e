/* Identifying the caller by key or session, and the form token that stops cross-site posts. */
#pragma once

#include "server/request.h"

#define SESSION_COOKIE "linklet_session"
#define FORM_TOKEN_FIELD "csrf"

/* The value for a form's FORM_TOKEN_FIELD. It is tied to the session or, without one, to a cookie
 * that this call sets. */
const char *access_form_token(Request *request);

/* For the dispatcher. */
const char *access_presented_key(const Request *request);
bool access_is_page(const Route *route);
/* Sets request->user from a key or a session if there is one; false only for an outage. */
bool access_identify_visitor(Request *request, Problem *problem);
/* Sets request->user, and holds it against the route's rule. */
bool access_check_caller(Request *request, Problem *problem);
bool access_check_form_token(Request *request, Problem *problem);
