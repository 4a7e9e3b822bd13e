/* Link entries in Memcached, kept so that no slow writer can undo an edit.
 *
 * An edit overwrites the entry with a placeholder. A fill first gets the token of a placeholder,
 * then reads MySQL, then swaps its entry in; an edit in between changes the token and so voids it.
 * A create only adds, and the placeholder outlasts the time in which it may. */
#pragma once

#include "model/link_entry.h"

enum {
    NEGATIVE_ENTRY_SECONDS = 60,
    /* Edits are also announced under this many keys, which the workers' hot tiers watch. */
    NOTICE_COUNT = 64,
};

typedef struct {
    const char *key;
    LinkEntry *entry; /* the caller's reference, or NULL */
    uint64_t lease;
    bool was_reached;
    bool is_occupied; /* by something other than `entry` */
} CachedLink;

/* Keys must differ within each of these calls. */
void link_cache_get(CachedLink *links, size_t count);
/* The same, but a key without an entry gets a lease where Memcached answers. */
void link_cache_lease(CachedLink *links, size_t count);
/* Stores the entries that have a lease. */
void link_cache_fill(CachedLink *links, size_t count);
/* Adds the entries of links whose commit began at `since` on the monotonic clock. One without an
 * entry is only looked at. Sets is_occupied. */
void link_cache_add(CachedLink *links, size_t count, int64_t since);
/* was_reached is set where the entry is gone and the notice is out. */
void link_cache_invalidate(CachedLink *links, size_t count);

unsigned link_cache_notice_of(const char *key);
/* A notice's value changes with every edit under it, and when Memcached loses it. False if a
 * server did not answer. */
bool link_cache_read_notices(uint64_t values[NOTICE_COUNT]);
