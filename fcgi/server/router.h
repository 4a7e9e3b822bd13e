/* Finding a request's row in the route table. */
#pragma once

#include "server/route.h"

/* Sets request->route and request->argument. A path that no row has is a visit to a link. */
bool route_request(Request *request, Problem *problem);
/* Whether the event loop should try to answer it from the caches. */
bool route_is_plain_visit(const Route *route);
