/* Writing links together with all that is kept beside them. Each runs inside a transaction. */
#pragma once

#include "links/lookup/entries.h"

/* `rows` may hold pointers too. */
bool links_save_new(GPtrArray *rows, Problem *problem);

typedef struct {
    const Link *before; /* locked, and with its totals */
    const Link *after;  /* NULL to remove the row */
} LinkChange;

/* Of distinct links, none of them a pointer. */
bool links_save_changes(const LinkChange *changes, size_t count, StaleKeys *stale,
                        Problem *problem);
/* One, which may be the removal of a pointer. */
bool link_save_change(const Link *before, const Link *after, StaleKeys *stale, Problem *problem);
