/* The links that may pass a filter, in its order: the union of a set of places that is held here
 * and of indexes that are walked. Each step reads a bounded number of rows. */
#pragma once

#include "links/search/filter.h"

typedef struct {
    const LinkFilter *filter; /* borrowed */
    GArray *known;            /* LinkPlace */
    GArray *walks;            /* LinkWalk */
} Candidates;

Candidates *candidates_new(const LinkFilter *filter);
void candidates_add_walk(Candidates *candidates, WalkIndex index, const char *term);
/* Call it after adding to `known`. */
void candidates_sort(Candidates *candidates);
/* An array of the next `limit` places after `after`, which may be NULL; fewer at the end. */
GArray *candidates_next(Candidates *candidates, const LinkPlace *after, int limit,
                        Problem *problem);
void candidates_free(Candidates *candidates);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Candidates, candidates_free)
