#include "links/lookup/entry_ring.h"

#include "support/host.h"
#include "support/secrets.h"
#include "support/settings.h"

#include <sodium.h>
#include <string.h>

#define LAYOUT "entry ring 1"

enum {
    WAYS = 8, /* a set fills one cache line */
    BYTES_A_SLOT = 96,
    TAG_BITS = 12,
    MAX_RECORD_BYTES = 16 * 1024,
    DECODED_COUNT = 256,
};

/* A position counts the bytes that were ever appended, so it names one record for good. A slot
 * holds a position above a tag from the key's hash. */
typedef struct {
    _Alignas(64) _Atomic uint64_t slots[WAYS];
} Set;

typedef struct {
    _Atomic uint64_t head;
    Set sets[]; /* the records follow them */
} Ring;

typedef struct __attribute__((packed)) {
    uint64_t signature; /* of all that follows it */
    uint64_t position;
    int64_t fetched_at;
    uint32_t length;
    char encoded[];
} Record;

/* Spares a popular link its decoding, which is slow if it has rules. */
typedef struct {
    uint64_t position;
    int64_t fetched_at;
    LinkEntry *entry;
} Decoded;

static Ring *ring;
static size_t set_count;
static char *records; /* `capacity` bytes, and room for one that starts on the last of them */
static size_t capacity;
static Digest signing_key;
static Decoded decoded[DECODED_COUNT];

bool entry_ring_open(size_t bytes, Problem *problem)
{
    /* A worker that was reloaded onto another database must not meet its predecessor's entries. */
    g_autofree char *source =
        g_strjoin("\n", settings->mysql.database, settings->memcached.prefix, NULL);
    signing_key = digest_keyed(LAYOUT, source, strlen(source));

    ring = host_share("hot-tier", bytes, problem);
    if (!ring)
        return false;
    set_count = bytes / BYTES_A_SLOT / WAYS;
    records = (char *)&ring->sets[set_count];
    capacity = (char *)ring + bytes - records - MAX_RECORD_BYTES;
    /* So that an empty slot's position is long overwritten. */
    atomic_compare_exchange_strong(&ring->head, &(uint64_t){0}, 2 * capacity);
    return true;
}

static uint64_t signature_of(const Record *record)
{
    const size_t skipped = sizeof record->signature;
    uint64_t signature = 0;

    crypto_shorthash((uint8_t *)&signature, (const uint8_t *)record + skipped,
                     sizeof *record + record->length - skipped, signing_key.bytes);
    return signature;
}

static Set *set_of(const char *key, uint64_t *tag)
{
    const uint64_t hash = g_str_hash(key) * UINT64_C(0x9E3779B97F4A7C15);
    *tag = (uint32_t)hash >> (32 - TAG_BITS);
    return &ring->sets[(hash >> 32) * set_count >> 32];
}

static bool has_tag(uint64_t slot, uint64_t tag)
{
    return slot % (1 << TAG_BITS) == tag;
}

/* In the bits that a slot has room for, so that it stays right when those wrap. */
static uint64_t age_of(uint64_t slot, uint64_t head)
{
    return (head - (slot >> TAG_BITS)) & (UINT64_MAX >> TAG_BITS);
}

/* The slot with this tag, or else the oldest. Two keys with one tag take turns. */
static _Atomic uint64_t *slot_for(Set *set, uint64_t tag)
{
    for (size_t way = 0; way < WAYS; way++) {
        if (has_tag(set->slots[way], tag))
            return &set->slots[way];
    }
    const uint64_t head = ring->head;
    _Atomic uint64_t *oldest = set->slots;
    for (size_t way = 1; way < WAYS; way++) {
        if (age_of(set->slots[way], head) > age_of(*oldest, head))
            oldest = &set->slots[way];
    }
    return oldest;
}

void entry_ring_put(const LinkEntry *entry, int64_t fetched_at)
{
    if (!ring || entry->size > MAX_RECORD_BYTES)
        return;

    g_autoptr(GString) bytes = link_entry_encode(entry);
    Record head = {.fetched_at = fetched_at, .length = bytes->len};
    if (sizeof head + bytes->len > MAX_RECORD_BYTES)
        return;
    head.position = atomic_fetch_add(&ring->head, sizeof head + bytes->len);
    /* Signed here and not in the ring, where another worker may write over it meanwhile. */
    Record *record = (Record *)g_string_prepend_len(bytes, (char *)&head, sizeof head)->str;
    record->signature = signature_of(record);
    memcpy(records + head.position % capacity, record, bytes->len);

    uint64_t tag = 0;
    Set *set = set_of(entry->key, &tag);
    *slot_for(set, tag) = head.position << TAG_BITS | tag;
}

static const Decoded *decode(const char *key, uint64_t position)
{
    static char copy[MAX_RECORD_BYTES];
    Record *record = (Record *)copy;
    const char *shared = records + position % capacity;
    Decoded *known = &decoded[(position * UINT64_C(0x9E3779B97F4A7C15) >> 32) % DECODED_COUNT];

    if (known->position == position)
        return strcmp(known->entry->key, key) == 0 ? known : NULL;

    memcpy(record, shared, sizeof *record);
    if (record->position != position || record->length > sizeof copy - sizeof *record)
        return NULL;
    memcpy(record->encoded, shared + sizeof *record, record->length);
    LinkEntry *entry = record->signature == signature_of(record)
                           ? link_entry_decode(key, record->encoded, record->length)
                           : NULL;
    if (!entry)
        return NULL;
    link_entry_unref(known->entry);
    *known = (Decoded){position, record->fetched_at, entry};
    return known;
}

LinkEntry *entry_ring_get(const char *key, int64_t *fetched_at)
{
    if (!ring)
        return NULL;

    uint64_t tag = 0;
    Set *set = set_of(key, &tag);
    const uint64_t slot = *slot_for(set, tag);
    const uint64_t head = ring->head;
    const uint64_t age = age_of(slot, head);
    const Decoded *found = has_tag(slot, tag) && age <= capacity ? decode(key, head - age) : NULL;
    if (!found)
        return NULL;

    /* Moved to the front, so that a scan of other links evicts no favourite. */
    if (age > capacity / 2)
        entry_ring_put(found->entry, found->fetched_at);
    *fetched_at = found->fetched_at;
    return found->entry;
}
