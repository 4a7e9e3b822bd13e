/* Answering a wish with a link that its owner has already. */
#pragma once

#include "links/wish.h"

/* Inside the transaction, for one owner's wishes in the order made. Where one wants reuse, this
 * sets `reused` or `twin` and unwants the draft, or else holds the destination so that a racing
 * request waits and finds the new link. */
bool reuse_find(const GPtrArray *wishes, Problem *problem);
/* What `reuses_any_open` takes from the links to a destination, which come newest first; or NULL.
 */
const Link *reuse_oldest_open(const GPtrArray *links, Timestamp now);
