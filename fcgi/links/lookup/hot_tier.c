#include "links/lookup/hot_tier.h"

#include "links/lookup/changes_board.h"
#include "store/link_cache.h"
#include "support/settings.h"

#include <string.h>

static const GTimeSpan WATCH_INTERVAL = 250 * G_TIME_SPAN_MILLISECOND;
static const GTimeSpan UNCONFIRMED_LIFE = 900 * G_TIME_SPAN_MILLISECOND;
/* Bounds the life of an entry that was changed behind Linklet's back, and keeps Memcached warm. */
static const GTimeSpan LONGEST_LIFE = 5 * G_TIME_SPAN_MINUTE;

enum {
    WAYS = 4, /* a set fills one cache line */
    BYTES_A_SLOT = 128,
    ALLOCATION_OVERHEAD = 16,
    MAX_USES = 3,
};

typedef struct {
    LinkEntry *entry;
    uint64_t fetched_at : 54;
    uint64_t uses : 2; /* fades when others want the slot, so that a scan evicts no favourite */
    uint64_t tag : 8;
} Slot;

static Slot *slots;
static size_t set_count;
static size_t bytes_free;
static size_t sweep_hand;

static struct {
    uint64_t values[NOTICE_COUNT];
    int64_t changed_at[NOTICE_COUNT];
    int64_t confirmed_at;
    int64_t asked_at;
} notices;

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

static Slot *set_of(const char *key, uint8_t *tag)
{
    const uint64_t hash = g_str_hash(key) * UINT64_C(0x9E3779B97F4A7C15);
    *tag = (uint8_t)(hash >> 24);
    return &slots[((hash >> 32) * set_count >> 32) * WAYS];
}

static Slot *find(Slot *set, const char *key, uint8_t tag)
{
    for (Slot *slot = set; slot < set + WAYS; slot++) {
        if (slot->tag == tag && slot->entry && strcmp(slot->entry->key, key) == 0)
            return slot;
    }
    return NULL;
}

LinkEntry *hot_tier_get(const char *key, int64_t now)
{
    uint8_t tag = 0;
    Slot *set = slots ? set_of(key, &tag) : NULL;
    Slot *slot = set ? find(set, key, tag) : NULL;

    if (!slot)
        return NULL;
    slot->uses = MIN(slot->uses + 1, MAX_USES);
    return hot_tier_is_fresh(key, (int64_t)slot->fetched_at, now) ? slot->entry : NULL;
}

static void evict(Slot *slot)
{
    if (slot->entry)
        bytes_free += slot->entry->size + ALLOCATION_OVERHEAD;
    g_clear_pointer(&slot->entry, link_entry_unref);
}

static Slot *least_used(Slot *set)
{
    Slot *least = set;
    for (Slot *slot = set; slot < set + WAYS; slot++) {
        if (!slot->entry)
            return slot;
        if (slot->uses < least->uses)
            least = slot;
    }
    const unsigned fade = least->uses;
    for (Slot *slot = set; slot < set + WAYS; slot++)
        slot->uses -= fade;
    return least;
}

static void make_room(size_t bytes)
{
    while (bytes_free < bytes) {
        Slot *slot = &slots[sweep_hand++ % (set_count * WAYS)];
        if (slot->uses > 0)
            slot->uses--;
        else
            evict(slot);
    }
}

void hot_tier_put(LinkEntry *entry, int64_t fetched_at)
{
    const size_t budget = (size_t)settings->memcached.hot_megabytes << 20;
    const size_t bytes = entry->size + ALLOCATION_OVERHEAD;
    uint8_t tag = 0;

    /* An absent key is not kept, so that a create has nothing to announce. */
    if (entry->kind == ENTRY_ABSENT || bytes > budget / 8)
        return;
    if (!slots) {
        set_count = budget / BYTES_A_SLOT / WAYS;
        slots = g_aligned_alloc0(set_count, WAYS * sizeof *slots, WAYS * sizeof *slots);
        bytes_free = budget - set_count * WAYS * sizeof *slots;
    }
    Slot *set = set_of(entry->key, &tag);
    Slot *slot = find(set, entry->key, tag);
    const unsigned uses = slot ? slot->uses : 0;
    if (!slot)
        slot = least_used(set);

    link_entry_ref(entry);
    evict(slot);
    make_room(bytes);
    bytes_free -= bytes;
    *slot = (Slot){.entry = entry, .fetched_at = fetched_at, .uses = uses, .tag = tag};
}
