/* The `throttles` table: counts that start again when their window ends. */
#pragma once

#include "support/secrets.h"
#include "support/timestamp.h"

typedef struct {
    int64_t used;
    Timestamp expires_at;
} ThrottleCount;

/* All zeroes outside a window. */
bool throttle_row_read(const Digest *digest, ThrottleCount *count, Problem *problem);
/* Adds as much of `wanted` as fits under `limit`. Where that is not all, `expires_at` says when
 * the window ends. Inside a transaction, the row stays locked until that ends. */
bool throttle_row_add(const Digest *digest, int64_t wanted, int64_t limit, GTimeSpan window,
                      int64_t *granted, Timestamp *expires_at, Problem *problem);
bool throttle_row_subtract(const Digest *digest, int64_t amount, Problem *problem);
