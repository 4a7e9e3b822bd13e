/* Writing links together with all that is kept beside them. Each runs inside a transaction. */
#pragma once

#include "links/lookup/entries.h"

/* `rows` may hold pointers too. */
bool links_save_new(GPtrArray *rows, Problem *problem);
/* `before` is locked and has its totals. `after` is NULL to remove the row. */
bool link_save_change(const Link *before, const Link *after, StaleKeys *stale, Problem *problem);
