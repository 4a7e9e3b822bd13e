/* Turning a problem into a reply: the one place where it meets HTTP. */
#pragma once

#include "server/request.h"

/* JSON for programs, a page for people, and the login page for those who need it. */
void failure_reply(Request *request, const Problem *problem);
/* Retry-After, where the problem calls for it. */
void failure_add_headers(Request *request, const Problem *problem);
