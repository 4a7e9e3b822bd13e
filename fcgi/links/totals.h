/* An owner's running totals, for the pages and the APIs. */
#pragma once

#include "store/owner_totals.h"

/* `tag` is NULL or "" for all of the owner's links. */
bool links_totals(UserId owner_id, const char *tag, OwnerTotals *totals, Problem *problem);
/* The tags in use, in lower case and by name. The caller frees it. */
GStrv links_tags(UserId owner_id, int limit, Problem *problem);
