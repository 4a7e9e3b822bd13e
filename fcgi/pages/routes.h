/* The web app's rows of the route table. */
#pragma once

#include "server/route.h"

/* Ends with an empty row. */
extern const Route page_routes[];
