/* Erasing links for good, in small batches. */
#pragma once

#include "model/link.h"

/* Erases the links that ended before `cutoff`, and adds their number to `count`. */
bool links_purge(Timestamp cutoff, int64_t *count, Problem *problem);
/* Erases all of an owner's links. Their codes stay reserved. It can be run again. */
bool links_erase_owner(UserId owner_id, Problem *problem);
/* Hands all of an owner's links to another. It can be run again. */
bool links_hand_over(UserId from, UserId to, Problem *problem);
