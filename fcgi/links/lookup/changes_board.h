/* When each link last changed, as every process of this host sees it: what lets an edit show at
 * once although workers keep entries of their own. Keys share slots, which costs only a refetch.
 * Times are on the monotonic clock. */
#pragma once

#include "support/problem.h"

/* Without it nothing is marked, which suits a command that is run away from the workers. */
bool changes_board_open(Problem *problem);
/* After the invalidation. If that failed, this host distrusts Memcached's entry for a while. */
void changes_board_mark(const char *key, bool was_invalidated);
/* Whether what was read from `fetched_at` on has all of this host's changes. */
bool changes_board_allows(const char *key, int64_t fetched_at, int64_t now);
/* Whether there was an edit just now that Memcached did not hear of. */
bool changes_board_distrusts_cache(const char *key, int64_t now);
