/* Cache-aside: getting entries from Memcached or else MySQL, and keeping Memcached true. */
#pragma once

#include "model/link_entry.h"

/* Keys must differ. `entries[i]` gets a reference, or NULL where there is none to be had. */
void entries_from_cache(const char *const *keys, size_t count, LinkEntry **entries);
/* Also reads MySQL, and fills the cache. The problem explains any NULL. */
bool entries_fetch(const char *const *keys, size_t count, LinkEntry **entries, Problem *problem);

/* Keys that a transaction is changing. */
typedef struct StaleKeys StaleKeys;
StaleKeys *stale_keys_new(void);
/* Inside the transaction. */
bool stale_keys_add(StaleKeys *stale, const char *const *keys, size_t count, Problem *problem);
/* After the commit. What it cannot do now, entries_drain_outbox() will. */
void stale_keys_refresh(StaleKeys *stale);
void stale_keys_free(StaleKeys *stale);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StaleKeys, stale_keys_free)

/* After the commit of new rows, which began at `since` on the monotonic clock: clears "not found"
 * from the cache and, if asked, writes their entries. */
void entries_announce(const GPtrArray *links, bool warm, int64_t since);

/* A chore: repeats the invalidations that failed. */
bool entries_drain_outbox(Problem *problem);
