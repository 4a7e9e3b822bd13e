/* The entries that this host served last, so that most redirects ask no backend at all.
 *
 * An edit on this host voids an entry at once, through the changes board. One made elsewhere
 * changes a notice in Memcached, which is read several times a second; while that fails, an entry
 * is good for less than a second. Only the event loop may call these. */
#pragma once

#include "model/link_entry.h"

void hot_tier_start(void);
/* Reads the notices if it is time to. */
void hot_tier_watch(int64_t now);
/* Borrowed until the next call; NULL unless it is still good. */
LinkEntry *hot_tier_get(const char *key, int64_t now);
/* `fetched_at` is when its read began, on the monotonic clock. */
void hot_tier_put(const LinkEntry *entry, int64_t fetched_at);
/* Whether an entry that was read from then on may serve a request that came since. */
bool hot_tier_is_fresh(const char *key, int64_t fetched_at, int64_t now);
