#include "links/lookup/hot_tier.h"

#include "links/lookup/changes_board.h"
#include "links/lookup/entry_ring.h"
#include "store/link_cache.h"
#include "support/log.h"
#include "support/settings.h"

#include <string.h>

static const GTimeSpan WATCH_INTERVAL = 250 * G_TIME_SPAN_MILLISECOND;
static const GTimeSpan UNCONFIRMED_LIFE = 900 * G_TIME_SPAN_MILLISECOND;
/* Bounds the life of an entry that was changed behind Linklet's back, and keeps Memcached warm. */
static const GTimeSpan LONGEST_LIFE = 5 * G_TIME_SPAN_MINUTE;

static struct {
    uint64_t values[NOTICE_COUNT];
    int64_t changed_at[NOTICE_COUNT];
    int64_t confirmed_at;
    int64_t asked_at;
} notices;

void hot_tier_start(void)
{
    const size_t bytes = (size_t)settings->memcached.hot_megabytes << 20;
    Problem problem;

    if (bytes && !entry_ring_open(bytes, &problem))
        log_error("every redirect will ask Memcached: %s", problem.detail);
}

void hot_tier_watch(int64_t now)
{
    uint64_t values[NOTICE_COUNT] = {0};

    if (!settings->memcached.hot_megabytes || now - notices.asked_at < WATCH_INTERVAL)
        return;
    notices.asked_at = now;
    if (!link_cache_read_notices(values)) {
        /* Edits may go unannounced now, so nothing older survives the next good read. */
        memset(notices.values, 0, sizeof notices.values);
        return;
    }
    for (size_t i = 0; i < NOTICE_COUNT; i++) {
        if (values[i] != notices.values[i])
            notices.changed_at[i] = g_get_monotonic_time();
        notices.values[i] = values[i];
    }
    notices.confirmed_at = now;
}

bool hot_tier_is_fresh(const char *key, int64_t fetched_at, int64_t now)
{
    return now - MAX(fetched_at, notices.confirmed_at) < UNCONFIRMED_LIFE &&
           now - fetched_at < MIN(LONGEST_LIFE, settings->memcached.ttl) &&
           notices.changed_at[link_cache_notice_of(key)] < fetched_at &&
           changes_board_allows(key, fetched_at, now);
}

LinkEntry *hot_tier_get(const char *key, int64_t now)
{
    int64_t fetched_at = 0;
    LinkEntry *entry = entry_ring_get(key, &fetched_at);
    return entry && hot_tier_is_fresh(key, fetched_at, now) ? entry : NULL;
}

void hot_tier_put(const LinkEntry *entry, int64_t fetched_at)
{
    /* An absent key is not kept, so that a create has nothing to announce. */
    if (entry->kind != ENTRY_ABSENT)
        entry_ring_put(entry, fetched_at);
}
