/* The route table: every address that is not a short link, and who may call it. */
#pragma once

#include "server/route.h"

/* Ends with an empty row. */
extern const Route ROUTES[];
