/* Counters summed over a host's workers. Counting does nothing before metrics_open(). */
#pragma once

#include "support/problem.h"

typedef enum {
    METRIC_REPLIES_2XX,
    METRIC_REPLIES_3XX,
    METRIC_REPLIES_4XX,
    METRIC_REPLIES_5XX,
    METRIC_HOT_HITS,
    METRIC_MEMCACHED_HITS,
    METRIC_CACHE_MISSES,
    METRIC_MYSQL_ERRORS,
    METRIC_MEMCACHED_ERRORS,
    METRIC_CLICKS_FOLDED,
    METRIC_CLICKS_LOST,
    METRIC_COUNT,
} Metric;

bool metrics_open(Problem *problem);
void metrics_add(Metric metric, uint64_t amount);
void metrics_count_reply(int status, GTimeSpan duration);
/* Appends the Prometheus text form. */
void metrics_write(GString *out);
