#include "server/redirects.h"

#include "links/lookup/entries.h"
#include "links/lookup/hot_tier.h"
#include "server/failure.h"
#include "server/job_queue.h"
#include "server/lanes.h"
#include "server/mailbox.h"
#include "server/visit.h"
#include "support/metrics.h"

enum {
    MAX_WAITING = 2048,
    KEYS_A_READ = 256,
};

static const GTimeSpan LONGEST_WAIT = 1500 * G_TIME_SPAN_MILLISECOND;

/* One read of distinct keys. */
typedef struct {
    GHashTable *slots; /* key -> its place in `entries` */
    char *keys[KEYS_A_READ];
    LinkEntry *entries[KEYS_A_READ];
    size_t count;
    int64_t started_at;
    Problem problem;
} Read;

static GPtrArray *for_memcached;
static GPtrArray *for_mysql;
static JobQueue *fetcher;
static bool is_fetching;

static void refuse(Exchange *exchange, const Problem *problem)
{
    failure_reply(&exchange->request, problem);
    exchange_finish(exchange);
}

/* Answers the visit if the hot tier has the rest of what it needs, or else adds it to `queue`. */
static void advance(Exchange *exchange, GPtrArray *queue)
{
    Resolution *resolution = &exchange->resolution;

    while (resolution->wanted) {
        LinkEntry *entry = hot_tier_get(resolution->wanted, exchange->request.arrived_at);
        if (!entry) {
            g_ptr_array_add(queue, exchange);
            return;
        }
        metrics_add(METRIC_HOT_HITS, 1);
        resolution_feed(resolution, entry);
    }
    if (visit_answer_from_cache(&exchange->request, resolution->entry))
        exchange_finish(exchange);
    else
        lanes_submit(exchange, LANE_VISIT);
}

void redirects_add(Exchange *exchange)
{
    Problem problem;

    if (!visit_check_policy(&exchange->request, &problem)) {
        refuse(exchange, &problem);
        return;
    }
    hot_tier_watch(exchange->request.arrived_at);
    resolution_start(&exchange->resolution, visit_key(&exchange->request));
    advance(exchange, for_memcached);
}

static Read *read_new(const GPtrArray *visits)
{
    Read *read = g_new(Read, 1);

    read->slots = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    read->count = 0;
    read->started_at = g_get_monotonic_time();
    for (guint i = 0; i < visits->len && read->count < KEYS_A_READ; i++) {
        const char *key = ((const Exchange *)visits->pdata[i])->resolution.wanted;
        if (g_hash_table_contains(read->slots, key))
            continue;
        read->keys[read->count] = g_strdup(key);
        g_hash_table_insert(read->slots, read->keys[read->count], &read->entries[read->count]);
        read->count++;
    }
    return read;
}

/* The hot tier takes what the read found. */
static void read_finish(Read *read)
{
    for (size_t i = 0; i < read->count; i++) {
        if (read->entries[i])
            hot_tier_put(read->entries[i], read->started_at);
        link_entry_unref(read->entries[i]);
    }
    g_hash_table_unref(read->slots);
    g_free(read);
}

/* Empties `*queue`, so that visits can be added to it again while these are gone through. */
static GPtrArray *take_all(GPtrArray **queue)
{
    GPtrArray *visits = *queue;
    *queue = g_ptr_array_sized_new(visits->len);
    return visits;
}

static void ask_memcached(void)
{
    g_autoptr(GPtrArray) visits = take_all(&for_memcached);
    Read *read = read_new(visits);

    entries_from_cache((const char *const *)read->keys, read->count, read->entries);
    for (guint i = 0; i < visits->len; i++) {
        Exchange *exchange = visits->pdata[i];
        LinkEntry **slot = g_hash_table_lookup(read->slots, exchange->resolution.wanted);
        if (slot && *slot) {
            resolution_feed(&exchange->resolution, *slot);
            advance(exchange, for_memcached);
        } else if (slot && for_mysql->len >= MAX_WAITING) {
            lanes_refuse(exchange);
        } else {
            g_ptr_array_add(slot ? for_mysql : for_memcached, exchange);
        }
    }
    read_finish(read);
}

/* A visit that came after the read began must not be told what a change has since made untrue. */
static bool may_serve(const Read *read, const LinkEntry *entry, const Exchange *exchange)
{
    return exchange->request.arrived_at <= read->started_at ||
           (entry->kind != ENTRY_ABSENT &&
            hot_tier_is_fresh(entry->key, read->started_at, g_get_monotonic_time()));
}

static void deliver_fetched(void *argument)
{
    Read *read = argument;
    g_autoptr(GPtrArray) visits = take_all(&for_mysql);

    for (guint i = 0; i < visits->len; i++) {
        Exchange *exchange = visits->pdata[i];
        LinkEntry **slot = g_hash_table_lookup(read->slots, exchange->resolution.wanted);
        if (slot && !*slot) {
            refuse(exchange, &read->problem);
        } else if (slot && may_serve(read, *slot, exchange)) {
            resolution_feed(&exchange->resolution, *slot);
            advance(exchange, for_mysql);
        } else {
            g_ptr_array_add(for_mysql, exchange);
        }
    }
    read_finish(read);
    is_fetching = false;
}

static void fetch(void *const *jobs, size_t count)
{
    Read *read = jobs[0];

    entries_fetch((const char *const *)read->keys, read->count, read->entries, &read->problem);
    mailbox_post(deliver_fetched, jobs, count);
}

void redirects_flush(void)
{
    while (for_memcached->len > 0)
        ask_memcached();
    if (for_mysql->len > 0 && !is_fetching) {
        is_fetching = job_queue_push(fetcher, read_new(for_mysql));
        if (!is_fetching)
            g_error("cannot start the thread that reads links");
    }
}

void redirects_review(int64_t now)
{
    static const Problem too_slow = {PROBLEM_UNAVAILABLE,
                                     .detail = "the database is too slow; try again shortly"};
    g_autoptr(GPtrArray) visits = take_all(&for_mysql);

    for (guint i = 0; i < visits->len; i++) {
        Exchange *exchange = visits->pdata[i];
        if (now - exchange->request.arrived_at > LONGEST_WAIT)
            refuse(exchange, &too_slow);
        else
            g_ptr_array_add(for_mysql, exchange);
    }
}

void redirects_start(void)
{
    hot_tier_start();
    for_memcached = g_ptr_array_new();
    for_mysql = g_ptr_array_new();
    fetcher = job_queue_new((JobQueueShape){.threads = 1, .capacity = 1, .batch = 1, .run = fetch});
}

void redirects_stop(void)
{
    g_clear_pointer(&fetcher, job_queue_free);
}
