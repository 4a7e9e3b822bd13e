/* Whether an owner is bringing in many links on this host right now. Their indexing then waits,
 * so that the links redirect sooner; the work is the same afterwards. */
#pragma once

#include "model/user.h"

/* Notes that `count` links are being written. A few are no burst. */
void burst_note(UserId owner_id, size_t count);
/* False again after two minutes, so that an endless burst is still indexed. */
bool burst_is_on(UserId owner_id);
