/* Making links. */
#pragma once

#include "model/link.h"

enum {
    LINK_ORDER_MAX_LINKS = 1000,
};

typedef struct {
    Link *link;      /* NULL if it was refused */
    bool was_reused; /* "reuse" found it */
    Problem problem;
} LinkOutcome;

/* One request for links. */
typedef struct {
    User owner;                  /* its id is OWNER_ANONYMOUS for a visitor */
    const char *client_address;  /* limits anonymous visitors; never stored in the clear */
    json_object *items;          /* an array of field objects, owned */
    const char *idempotency_key; /* or NULL */
    bool reuses_any_open; /* "reuse" takes the oldest link that anybody may follow, as in YOURLS */

    Problem problem;       /* set if the whole order failed */
    LinkOutcome *outcomes; /* one for each item; NULL if the order failed or was replayed */
    json_object *replayed; /* the first answer under this idempotency key */
} LinkOrder;

/* Fulfils the orders, in one commit where it can. When it returns, the links redirect. */
void links_create_all(LinkOrder *const *orders, size_t count);
/* An array with a link or a problem for each item of an order that did not fail. */
json_object *link_order_answer(const LinkOrder *order);
void link_order_clear(LinkOrder *order);

/* One link. `was_reused` may be NULL. */
Link *link_create(const User *owner, const char *client_address, json_object *fields,
                  bool *was_reused, Problem *problem);
/* A new link with all of `source`'s settings, its password too, and none of its clicks.
 * `alias` may be NULL. */
Link *link_duplicate(const User *owner, const Link *source, const char *alias, Problem *problem);
