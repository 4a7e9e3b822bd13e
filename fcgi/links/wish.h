/* One item of an order, checked and ready to be stored. */
#pragma once

#include "links/drafts.h"

typedef struct Wish {
    Draft draft; /* its link is owned here, and NULL if the item was refused */
    bool wants_reuse;
    bool reuses_any_open; /* whatever its alias, domain and expiry */
    bool names_expiry;
    Problem refusal;

    /* Set in each transaction. */
    Link *reused;
    const struct Wish *twin; /* an earlier item of the commit, whose link this one reuses */
} Wish;

/* `source` is a link to start from, or NULL. */
void wish_read(Wish *wish, const User *owner, json_object *fields, const Link *source,
               Timestamp now);
void wish_clear(Wish *wish);
