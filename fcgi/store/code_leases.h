/* The counter and the pool that workers lease codes from. Nothing is leased twice. */
#pragma once

#include "support/settings.h"

/* Leases `count` numbers, starting at `*first`. */
bool code_counter_lease(int64_t count, int64_t *first, Problem *problem);

/* The pool keeps batches apart by the settings that they were made for. */
typedef struct {
    CodeAlphabetName alphabet;
    int length;
} CodeShape;

/* Removes one batch from the pool; an empty list if there is none. The caller frees it. */
GStrv code_pool_lease(CodeShape shape, Problem *problem);
bool code_pool_add(CodeShape shape, GStrv codes, Problem *problem);
bool code_pool_count_batches(CodeShape shape, int64_t *count, Problem *problem);

/* Removes from a set of codes those that a link has on the main domain. */
bool codes_drop_taken(GHashTable *codes, Problem *problem);
