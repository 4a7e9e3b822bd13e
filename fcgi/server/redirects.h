/* Visits on the event loop. Each is tried against the hot tier as it arrives; those of one round
 * then share a Memcached read; and those still unanswered share a MySQL statement on a thread.
 * One such statement runs at a time, so a crowd on one code costs one query. */
#pragma once

#include "server/exchange.h"

void redirects_start(void);
void redirects_add(Exchange *exchange);
/* At the end of each round. */
void redirects_flush(void);
/* Refuses the visits that have waited too long for MySQL. */
void redirects_review(int64_t now);
void redirects_stop(void);
