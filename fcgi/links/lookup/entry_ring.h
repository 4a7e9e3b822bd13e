/* Cache entries in memory that a host's workers share. The newest overwrite the oldest.
 *
 * There is no lock, so a worker that is stopped or killed half way holds up no other: each record
 * is signed, and one that is torn or overwritten is a miss. Only the event loop may call these. */
#pragma once

#include "model/link_entry.h"

/* Until this has succeeded, the ring keeps nothing. */
bool entry_ring_open(size_t bytes, Problem *problem);
/* Borrowed until the next call; NULL if there is none. */
LinkEntry *entry_ring_get(const char *key, int64_t *fetched_at);
void entry_ring_put(const LinkEntry *entry, int64_t fetched_at);
