/* Running a routed request: the checks that its row asks for, then its handler. */
#pragma once

#include "server/request.h"

/* Parses the query and the body, unless that has been done. */
bool dispatch_read_input(Request *request, Problem *problem);

/* Both leave the reply in the request. */
void dispatch(Request *request);
/* For the create lane, whose requests share a commit. */
void dispatch_creates(Request *const *requests, size_t count);
