/* What a visitor sees in place of a redirect. None of these touches a backend. */
#pragma once

#include "server/request.h"

/* A form with one field, `password`, that posts to the current URL without a form token.
 * 401, or the status of the refusal, which may be NULL. */
void page_ask_password(Request *request, const char *key, const Problem *refusal);
/* 401, with a way to log in and go on to the link. */
void page_ask_login(Request *request, const char *key);
/* 200, for a HEAD or a bot that must not use up a click or learn the destination. */
void page_withheld(Request *request);
/* 200, for a destination too long for a Location header. */
void page_forward(Request *request, const char *location);
/* `url` and `title` are NULL when the link is guarded. */
void page_preview(Request *request, const char *key, const char *url, const char *title);
