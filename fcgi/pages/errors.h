/* Error pages. */
#pragma once

#include "server/request.h"

/* A whole page for any problem. It touches no backend, and a visitor's 404 is ready-made. */
void page_problem(Request *request, const Problem *problem);
