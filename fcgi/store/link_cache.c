#include "store/link_cache.h"

#include "store/memcached.h"
#include "support/secrets.h"
#include "support/settings.h"

#include <sodium.h>
#include <string.h>

#define KEY_VERSION "v1"
static const char PLACEHOLDER[] = "-";

enum {
    PLACEHOLDER_SECONDS = 10,
    ADD_WITHIN_SECONDS = PLACEHOLDER_SECONDS / 2,
    MAX_SHOWN_KEY_BYTES = 190,
    MAX_ENTRY_BYTES = 512 * 1024, /* Memcached refuses a megabyte */
    /* Past 30 days Memcached reads a lifetime as a date, and this one is long gone. */
    ALREADY_EXPIRED = 30 * 86400 + 1,
};

static void name_item(CacheItem *item, const char *key)
{
    size_t length = 0;
    while (g_ascii_isgraph(key[length]))
        length++;

    char *end = stpcpy(item->key, settings->memcached.prefix);
    if (!key[length] && length <= MAX_SHOWN_KEY_BYTES) {
        stpcpy(stpcpy(end, ":" KEY_VERSION ":link:"), key);
    } else {
        const Digest digest = digest_plain(key, strlen(key));
        sodium_bin2hex(stpcpy(end, ":" KEY_VERSION ":hash:"), 2 * DIGEST_BYTES + 1, digest.bytes,
                       DIGEST_BYTES);
    }
}

static CacheItem *placeholders_for(const CachedLink *links, size_t count, CacheWrite write)
{
    CacheItem *items = g_new(CacheItem, count);
    for (size_t i = 0; i < count; i++) {
        items[i] = (CacheItem){.write = write,
                               .value = PLACEHOLDER,
                               .length = strlen(PLACEHOLDER),
                               .seconds = PLACEHOLDER_SECONDS};
        name_item(&items[i], links[i].key);
    }
    return items;
}

static void read_entries(CachedLink *links, size_t count, CacheWrite write)
{
    CacheItem *items = placeholders_for(links, count, write);

    cache_exchange(items, count);
    for (size_t i = 0; i < count; i++) {
        const CacheItem *item = &items[i];
        links[i].entry =
            item->found ? link_entry_decode(links[i].key, item->found, item->found_length) : NULL;
        links[i].lease = item->found && !links[i].entry ? item->token : 0;
        links[i].was_reached = item->was_reached;
    }
    cache_items_free(items, count);
}

void link_cache_get(CachedLink *links, size_t count)
{
    read_entries(links, count, CACHE_NO_WRITE);
}

void link_cache_lease(CachedLink *links, size_t count)
{
    read_entries(links, count, CACHE_ADD);
}

/* 0 if it should not be stored. */
static time_t lifetime_of(const LinkEntry *entry, Timestamp now)
{
    GTimeSpan span = settings->memcached.ttl;

    if (entry->size > MAX_ENTRY_BYTES)
        return 0;
    if (entry->kind == ENTRY_ABSENT || entry->kind == ENTRY_DELETED ||
        link_state_of(entry->controls, entry->expires_at, now) == LINK_ENDED)
        span = MIN(span, NEGATIVE_ENTRY_SECONDS * G_TIME_SPAN_SECOND);
    else if (entry->expires_at)
        span = MIN(span, MAX(entry->expires_at - now, 0));
    return span / G_USEC_PER_SEC;
}

static void free_bytes(void *bytes)
{
    g_string_free(bytes, TRUE);
}

/* False, leaving the item alone, if the entry is not worth storing. */
static bool put_entry(CacheItem *item, const LinkEntry *entry, GPtrArray *encoded)
{
    const time_t seconds = lifetime_of(entry, g_get_real_time());
    if (seconds == 0)
        return false;

    GString *bytes = link_entry_encode(entry);
    g_ptr_array_add(encoded, bytes);
    item->value = bytes->str;
    item->length = bytes->len;
    item->seconds = seconds;
    return true;
}

void link_cache_fill(CachedLink *links, size_t count)
{
    g_autoptr(GPtrArray) encoded = g_ptr_array_new_with_free_func(free_bytes);
    CacheItem *items = placeholders_for(links, count, CACHE_SWAP);
    size_t leased = 0;

    for (size_t i = 0; i < count; i++) {
        if (!links[i].lease || !links[i].entry)
            continue;
        items[i].token = links[i].lease;
        if (!put_entry(&items[i], links[i].entry, encoded))
            items[i].seconds = ALREADY_EXPIRED;
        items[leased++] = items[i];
    }
    cache_exchange(items, leased);
    cache_items_free(items, leased);
}

void link_cache_add(CachedLink *links, size_t count, int64_t since)
{
    const bool is_in_time =
        g_get_monotonic_time() - since < ADD_WITHIN_SECONDS * G_TIME_SPAN_SECOND;
    g_autoptr(GPtrArray) encoded = g_ptr_array_new_with_free_func(free_bytes);
    CacheItem *items = placeholders_for(links, count, CACHE_NO_WRITE);

    for (size_t i = 0; is_in_time && i < count; i++) {
        if (links[i].entry && put_entry(&items[i], links[i].entry, encoded))
            items[i].write = CACHE_ADD;
    }
    cache_exchange(items, count);
    for (size_t i = 0; i < count; i++) {
        const CacheItem *item = &items[i];
        links[i].was_reached = item->was_reached;
        links[i].is_occupied =
            item->found && (item->write != CACHE_ADD || item->found_length != item->length ||
                            memcmp(item->found, item->value, item->length) != 0);
    }
    cache_items_free(items, count);
}

unsigned link_cache_notice_of(const char *key)
{
    return g_str_hash(key) % NOTICE_COUNT;
}

/* Writes a fresh value under the wanted notices, and gives back what each then holds. */
static bool exchange_notices(const bool wanted[NOTICE_COUNT], CacheWrite write,
                             uint64_t values[NOTICE_COUNT])
{
    CacheItem *items = g_new(CacheItem, NOTICE_COUNT);
    uint64_t fresh = 0;
    size_t count = 0;
    bool all_were_reached = true;

    randombytes_buf(&fresh, sizeof fresh);
    for (unsigned notice = 0; notice < NOTICE_COUNT; notice++) {
        if (!wanted[notice])
            continue;
        items[count] = (CacheItem){.write = write, .value = (char *)&fresh, .length = sizeof fresh};
        g_snprintf(items[count++].key, CACHE_KEY_BYTES, "%s:" KEY_VERSION ":notice:%u",
                   settings->memcached.prefix, notice);
    }
    cache_exchange(items, count);

    const CacheItem *item = items;
    for (unsigned notice = 0; notice < NOTICE_COUNT; notice++) {
        if (!wanted[notice])
            continue;
        values[notice] = fresh;
        if (item->found && item->found_length == sizeof fresh)
            memcpy(&values[notice], item->found, sizeof fresh);
        all_were_reached &= item++->was_reached;
    }
    cache_items_free(items, count);
    return all_were_reached;
}

void link_cache_invalidate(CachedLink *links, size_t count)
{
    CacheItem *items = placeholders_for(links, count, CACHE_SET);
    bool wanted[NOTICE_COUNT] = {false};
    uint64_t values[NOTICE_COUNT];

    cache_exchange(items, count);
    for (size_t i = 0; i < count; i++)
        wanted[link_cache_notice_of(links[i].key)] |= items[i].was_reached;
    /* Second, so that a worker which sees the notice cannot then fetch the old entry. */
    const bool notices_are_out = exchange_notices(wanted, CACHE_SET, values);
    for (size_t i = 0; i < count; i++)
        links[i].was_reached = items[i].was_reached && notices_are_out;
    cache_items_free(items, count);
}

bool link_cache_read_notices(uint64_t values[NOTICE_COUNT])
{
    bool wanted[NOTICE_COUNT];

    memset(wanted, true, sizeof wanted);
    return cache_server_count() > 0 && cache_servers_up() == cache_server_count() &&
           exchange_notices(wanted, CACHE_ADD, values);
}
