/* One item of an order, checked and ready to be stored. */
#pragma once

#include "links/drafts.h"

typedef struct Wish {
    Draft draft; /* its link is owned here, and NULL if the item was refused */
    bool wants_reuse;
    bool names_expiry;
    Problem refusal;

    /* Set in each transaction. */
    Link *reused;
    const struct Wish *twin; /* an earlier item of the order, whose link this one reuses */
} Wish;

/* `source` is a link to start from, or NULL. */
void wish_read(Wish *wish, const User *owner, json_object *fields, const Link *source,
               Timestamp now);
void wish_clear(Wish *wish);

/* Inside the transaction, for wishes that want reuse: sets `reused` or `twin` and unwants the
 * draft, or else holds the destination so that a racing request waits and finds this link. */
bool wishes_find_reused(Wish *wishes, size_t count, Problem *problem);
