#include "links/lookup/entries.h"

#include "links/destination.h"
#include "links/lookup/changes_board.h"
#include "links/lookup/missed_changes.h"
#include "store/db_watch.h"
#include "store/link_cache.h"
#include "store/links.h"
#include "store/memcached.h"
#include "store/outbox.h"
#include "support/chore.h"
#include "support/metrics.h"

enum {
    OUTBOX_PAGE = 500,
    MAX_UNDELIVERED_A_RUN = 2000,
};

/* The most that memcached.ttl can be, or have been. */
static const GTimeSpan LONGEST_TTL = 30 * G_TIME_SPAN_DAY;

struct StaleKeys {
    GArray *rows; /* OutboxRow */
};

static LinkEntry *entry_of(const char *key, const Link *link)
{
    if (!link || link->kind == LINK_POINTER || link->deleted_at)
        return link_entry_new(key, link, link ? link->url : NULL);

    g_autofree char *location = destination_location(link->url);
    return link_entry_new(key, link, location);
}

static CachedLink *ask_cache(void (*ask)(CachedLink *, size_t), const char *const *keys,
                             size_t count)
{
    CachedLink *cached = g_new0(CachedLink, count);
    const int64_t now = g_get_monotonic_time();

    for (size_t i = 0; i < count; i++)
        cached[i].key = keys[i];
    ask(cached, count);
    for (size_t i = 0; i < count; i++) {
        if (cached[i].entry && changes_board_distrusts_cache(keys[i], now))
            g_clear_pointer(&cached[i].entry, link_entry_unref);
    }
    return cached;
}

void entries_from_cache(const char *const *keys, size_t count, LinkEntry **entries)
{
    g_autofree CachedLink *cached = ask_cache(link_cache_get, keys, count);
    uint64_t hits = 0;

    for (size_t i = 0; i < count; i++) {
        entries[i] = cached[i].entry;
        hits += entries[i] != NULL;
    }
    metrics_add(METRIC_MEMCACHED_HITS, hits);
}

static bool read_missing(CachedLink *cached, size_t count, Problem *problem)
{
    g_autofree const char **missing = g_new(const char *, count);
    size_t missing_count = 0;

    for (size_t i = 0; i < count; i++) {
        if (!cached[i].entry)
            missing[missing_count++] = cached[i].key;
    }
    g_autoptr(GHashTable) links = link_store_read(missing, missing_count, LINK_READ_PLAIN, problem);
    for (size_t i = 0; links && i < count; i++) {
        if (!cached[i].entry)
            cached[i].entry = entry_of(cached[i].key, g_hash_table_lookup(links, cached[i].key));
    }
    metrics_add(METRIC_CACHE_MISSES, links ? missing_count : 0);
    return links != NULL;
}

bool entries_fetch(const char *const *keys, size_t count, LinkEntry **entries, Problem *problem)
{
    g_autofree CachedLink *cached = ask_cache(link_cache_lease, keys, count);
    bool is_whole = read_missing(cached, count, problem);

    /* One dead shard fails the statement, and must not take the other keys with it. */
    if (!is_whole && count > 1 && db_is_writable()) {
        is_whole = true;
        for (size_t i = 0; i < count; i++)
            is_whole &= read_missing(&cached[i], 1, problem);
    }
    link_cache_fill(cached, count);
    for (size_t i = 0; i < count; i++)
        entries[i] = cached[i].entry;
    return is_whole;
}

/* So that a link which was cached stays so, should MySQL go down next. */
static void refill(const GPtrArray *keys)
{
    g_autofree LinkEntry **entries = g_new(LinkEntry *, keys->len);
    Problem left_to_a_visitor;

    entries_fetch((const char *const *)keys->pdata, keys->len, entries, &left_to_a_visitor);
    for (guint i = 0; i < keys->len; i++)
        link_entry_unref(entries[i]);
}

/* Invalidates and refills the rows' keys, and returns the rows that are done with. */
static GArray *deliver(const GArray *rows, bool is_first_try)
{
    g_autoptr(GHashTable) by_key = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree CachedLink *cached = g_new0(CachedLink, rows->len);
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    GArray *delivered = g_array_new(FALSE, FALSE, sizeof(OutboxRow));
    size_t count = 0;

    for (guint i = 0; i < rows->len; i++) {
        char *key = g_array_index(rows, OutboxRow, i).key;
        if (!g_hash_table_contains(by_key, key)) {
            cached[count].key = key;
            g_hash_table_insert(by_key, key, &cached[count++]);
        }
    }
    link_cache_invalidate(cached, count);
    for (size_t i = 0; i < count; i++) {
        if (cached[i].was_reached || is_first_try)
            changes_board_mark(cached[i].key, cached[i].was_reached || !cache_server_count());
        if (cached[i].was_reached)
            g_ptr_array_add(reached, (char *)cached[i].key);
    }
    for (guint i = 0; i < rows->len; i++) {
        const OutboxRow *row = &g_array_index(rows, OutboxRow, i);
        if (((CachedLink *)g_hash_table_lookup(by_key, row->key))->was_reached)
            g_array_append_vals(delivered, row, 1);
    }
    refill(reached);
    return delivered;
}

StaleKeys *stale_keys_new(void)
{
    StaleKeys *stale = g_new(StaleKeys, 1);
    stale->rows = outbox_rows_new();
    return stale;
}

bool stale_keys_add(StaleKeys *stale, const char *const *keys, size_t count, Problem *problem)
{
    const Timestamp expires_at = g_get_real_time() + LONGEST_TTL;
    g_autoptr(GArray) added = g_array_new(FALSE, FALSE, sizeof(OutboxRow));

    for (size_t i = 0; i < count; i++) {
        const OutboxRow row = {expires_at, g_strdup(keys[i])};
        g_array_append_val(stale->rows, row);
        g_array_append_val(added, row);
    }
    return !cache_server_count() || outbox_add(added, problem);
}

static void remember_missed(const GArray *rows, bool are_edits)
{
    for (guint i = 0; cache_server_count() && i < rows->len; i++)
        missed_changes_add(g_array_index(rows, OutboxRow, i).key, are_edits);
}

void stale_keys_refresh(StaleKeys *stale)
{
    if (stale->rows->len == 0)
        return;

    g_autoptr(GArray) delivered = deliver(stale->rows, true);
    Problem left_to_the_chore;
    if (delivered->len < stale->rows->len)
        remember_missed(stale->rows, true);
    outbox_remove(delivered, &left_to_the_chore);
}

void stale_keys_free(StaleKeys *stale)
{
    g_array_unref(stale->rows);
    g_free(stale);
}

void entries_announce(const GPtrArray *links, bool warm, int64_t since)
{
    if (!cache_server_count())
        return;

    g_autofree CachedLink *cached = g_new0(CachedLink, links->len);
    for (guint i = 0; i < links->len; i++) {
        const Link *link = links->pdata[i];
        cached[i] = (CachedLink){link->key, .entry = warm ? entry_of(link->key, link) : NULL};
    }
    link_cache_add(cached, links->len, since);

    /* A stale "not found" may have been filled just now, and outlives no more than its TTL. */
    const Timestamp expires_at =
        g_get_real_time() + 2 * NEGATIVE_ENTRY_SECONDS * G_TIME_SPAN_SECOND;
    g_autoptr(GArray) doubtful = outbox_rows_new();
    for (guint i = 0; i < links->len; i++) {
        if (cached[i].is_occupied || !cached[i].was_reached)
            g_array_append_vals(doubtful, &(OutboxRow){expires_at, g_strdup(cached[i].key)}, 1);
        link_entry_unref(cached[i].entry);
    }
    if (doubtful->len == 0)
        return;

    g_autoptr(GArray) delivered = deliver(doubtful, true);
    Problem left_to_memory;
    if (delivered->len < doubtful->len) {
        outbox_add(doubtful, &left_to_memory);
        remember_missed(doubtful, false);
    }
}

bool entries_drain_outbox(Problem *problem)
{
    g_autoptr(GArray) rows = NULL;
    size_t undelivered = 0;

    while (cache_servers_up() && undelivered < MAX_UNDELIVERED_A_RUN && !chores_are_stopping()) {
        GArray *next = outbox_read(rows ? &g_array_index(rows, OutboxRow, rows->len - 1) : NULL,
                                   OUTBOX_PAGE, problem);
        g_clear_pointer(&rows, g_array_unref);
        rows = next;
        if (!rows || rows->len == 0)
            return rows != NULL;

        g_autoptr(GArray) delivered = deliver(rows, false);
        if (!outbox_remove(delivered, problem))
            return false;
        undelivered += rows->len - delivered->len;
    }
    return true;
}
