/* Picks the narrowest index for a filter, in a bounded number of short reads. */
#pragma once

#include "links/search/candidates.h"

/* `filter` must outlive the result. */
Candidates *plan_candidates(const LinkFilter *filter, Problem *problem);
