/* The keys whose cache entry may be stale. A row is committed with a change and removed once
 * Memcached has heard of it, so that a crash or an outage in between loses no invalidation. */
#pragma once

#include "support/timestamp.h"

typedef struct {
    Timestamp expires_at;
    char *key;
} OutboxRow;

/* An array of OutboxRow that frees its keys. */
GArray *outbox_rows_new(void);
bool outbox_add(const GArray *rows, Problem *problem);
bool outbox_remove(const GArray *rows, Problem *problem);
/* The rows that follow `after`, or the first for NULL. The latest to expire come first, which puts
 * edits before creates. */
GArray *outbox_read(const OutboxRow *after, int limit, Problem *problem);
bool outbox_sweep(Problem *problem);
