#include "support/metrics.h"

#include "support/host.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

static const GTimeSpan LATENCY_BOUNDS[] = {100, 1000, 5000, 25000, 100000, 500000, 2000000};

enum {
    BUCKET_COUNT = G_N_ELEMENTS(LATENCY_BOUNDS) + 1,
    FIRST_BUCKET = METRIC_COUNT,
    LATENCY_SUM = FIRST_BUCKET + BUCKET_COUNT,
    /* Workers count in different rows, so that their cores do not fight over a cache line. */
    ROW_COUNT = 32,
    ROW_LENGTH = 32,
};
_Static_assert(LATENCY_SUM < ROW_LENGTH, "every counter fits in a row");

static const struct {
    const char *name;
    const char *labels;
    const char *help; /* on the first of a name */
} DESCRIPTIONS[METRIC_COUNT] = {
    [METRIC_REPLIES_2XX] = {"requests", "{class=\"2xx\"}", "Requests answered, by status."},
    [METRIC_REPLIES_3XX] = {"requests", "{class=\"3xx\"}", NULL},
    [METRIC_REPLIES_4XX] = {"requests", "{class=\"4xx\"}", NULL},
    [METRIC_REPLIES_5XX] = {"requests", "{class=\"5xx\"}", NULL},
    [METRIC_HOT_HITS] = {"lookups", "{source=\"hot\"}", "Link lookups, by where they ended."},
    [METRIC_MEMCACHED_HITS] = {"lookups", "{source=\"memcached\"}", NULL},
    [METRIC_CACHE_MISSES] = {"lookups", "{source=\"mysql\"}", NULL},
    [METRIC_MYSQL_ERRORS] = {"backend_errors", "{backend=\"mysql\"}", "Failed backend calls."},
    [METRIC_MEMCACHED_ERRORS] = {"backend_errors", "{backend=\"memcached\"}", NULL},
    [METRIC_CLICKS_FOLDED] = {"clicks_folded", "", "Clicks written to MySQL."},
    [METRIC_CLICKS_LOST] = {"clicks_lost", "", "Clicks that the journal could not take."},
};

static _Atomic uint64_t *rows;
static _Atomic uint64_t *own_row;

bool metrics_open(Problem *problem)
{
    rows = host_map("metrics", sizeof *rows * ROW_COUNT * ROW_LENGTH, problem);
    if (rows)
        own_row = rows + (size_t)(getpid() % ROW_COUNT) * ROW_LENGTH;
    return rows != NULL;
}

static void add(size_t counter, uint64_t amount)
{
    if (own_row)
        atomic_fetch_add_explicit(&own_row[counter], amount, memory_order_relaxed);
}

void metrics_add(Metric metric, uint64_t amount)
{
    add(metric, amount);
}

void metrics_count_reply(int status, GTimeSpan duration)
{
    size_t bucket = 0;
    while (bucket < G_N_ELEMENTS(LATENCY_BOUNDS) && duration > LATENCY_BOUNDS[bucket])
        bucket++;
    add(METRIC_REPLIES_2XX + CLAMP(status / 100, 2, 5) - 2, 1);
    add(FIRST_BUCKET + bucket, 1);
    add(LATENCY_SUM, duration);
}

static uint64_t sum(size_t counter)
{
    uint64_t total = 0;
    for (size_t row = 0; row < ROW_COUNT; row++)
        total += atomic_load_explicit(&rows[row * ROW_LENGTH + counter], memory_order_relaxed);
    return total;
}

static void write_latency(GString *out)
{
    static const char name[] = "linklet_request_duration_seconds";
    uint64_t count = 0;

    g_string_append_printf(out, "# HELP %s Time in a worker.\n# TYPE %s histogram\n", name, name);
    for (size_t bucket = 0; bucket < BUCKET_COUNT; bucket++) {
        g_autofree char *bound =
            bucket < G_N_ELEMENTS(LATENCY_BOUNDS)
                ? g_strdup_printf("%g", (double)LATENCY_BOUNDS[bucket] / G_USEC_PER_SEC)
                : g_strdup("+Inf");
        count += sum(FIRST_BUCKET + bucket);
        g_string_append_printf(out, "%s_bucket{le=\"%s\"} %" PRIu64 "\n", name, bound, count);
    }
    g_string_append_printf(out, "%s_sum %.6f\n%s_count %" PRIu64 "\n", name,
                           (double)sum(LATENCY_SUM) / G_USEC_PER_SEC, name, count);
}

void metrics_write(GString *out)
{
    for (size_t metric = 0; metric < METRIC_COUNT; metric++) {
        const char *name = DESCRIPTIONS[metric].name;
        if (DESCRIPTIONS[metric].help)
            g_string_append_printf(out,
                                   "# HELP linklet_%s_total %s\n# TYPE linklet_%s_total counter\n",
                                   name, DESCRIPTIONS[metric].help, name);
        g_string_append_printf(out, "linklet_%s_total%s %" PRIu64 "\n", name,
                               DESCRIPTIONS[metric].labels, sum(metric));
    }
    write_latency(out);
}
