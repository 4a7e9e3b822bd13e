/* Proposes the links that may pass a filter, in its order, from whichever index is narrowest.
 * Each step reads a bounded number of rows, however many links there are. */
#pragma once

#include "links/search/filter.h"

typedef struct Candidates Candidates;

/* `filter` must outlive the result. */
Candidates *candidates_plan(const LinkFilter *filter, Problem *problem);
/* An array of the next `limit` places after `after`, which may be NULL; fewer at the end. */
GArray *candidates_next(Candidates *candidates, const LinkPlace *after, int limit,
                        Problem *problem);
void candidates_free(Candidates *candidates);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Candidates, candidates_free)
