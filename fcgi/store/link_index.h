/* The orders in which links can be walked, and the terms that find them. */
#pragma once

#include "model/link.h"

/* A link's place in an order. `clicks` is 0 in the orders by time. */
typedef struct {
    int64_t clicks;
    Timestamp at;
    char *key;
} LinkPlace;

/* An array of LinkPlace that frees its keys. */
GArray *link_places_new(void);

typedef enum {
    WALK_LIVE,
    WALK_DELETED, /* the purged ones are at time 0 */
    WALK_CLICKS,
    WALK_TERM,
} WalkIndex;

typedef struct {
    WalkIndex index;
    UserId owner_id;
    const char *term;
    bool is_ascending;
} LinkWalk;

/* Appends up to `limit` places. `after` is NULL to start. */
bool link_index_walk(const LinkWalk *walk, const LinkPlace *after, int limit, GArray *places,
                     Problem *problem);

/* An owner's terms from `first` on, and before `end`. */
typedef struct {
    UserId owner_id;
    const char *first;
    const char *end;
} TermRange;

/* The term that a read ended in, which the caller frees, and how many of its places were read. */
typedef struct {
    char *term;
    guint count;
} LastTerm;

/* In order of term. A link comes once for each of its terms in the range. */
bool link_index_read_range(const TermRange *range, int limit, GArray *places, LastTerm *last,
                           Problem *problem);
/* Whether it holds more than `most` places. Several times as quick as reading them. */
bool link_index_range_exceeds(const TermRange *range, int most, bool *exceeds, Problem *problem);

/* The newest thousand links that are still to be indexed. The owner may be OWNER_ANY. With a `url`,
 * only those of them that may lead there. */
bool link_index_pending(UserId owner_id, const char *url, GArray *places, Problem *problem);
/* Gives places that were found by time their clicks. */
bool link_index_add_clicks(GArray *places, Problem *problem);

typedef struct {
    const char *url;
    char *term;
    bool may_be_known;
} UrlProbe;

/* An array of UrlProbe that frees its terms. */
GArray *url_probes_new(void);
/* Marks those for which a list by destination may find something. */
bool link_index_probe_urls(UserId owner_id, GArray *probes, Problem *problem);

typedef struct {
    UserId owner_id;
    char *term;
    Timestamp at;
    const char *key; /* borrowed from the link */
} LinkTerm;

/* An array of LinkTerm that frees its terms. */
GArray *link_terms_new(void);
/* Both sort them first, which keeps the writes to each page together. */
bool link_index_add(GArray *terms, Problem *problem);
bool link_index_remove(GArray *terms, Problem *problem);

bool link_backlog_add(const GPtrArray *links, Problem *problem);
/* Waits for an indexer that is working on one of them. */
bool link_backlog_remove(const GPtrArray *links, Problem *problem);
/* Moves `*owner_id` on to the next owner who has rows, or to OWNER_ANY after the last. */
bool link_backlog_next_owner(UserId *owner_id, Problem *problem);
/* Appends the place that has `offset` of the owner's rows before it, if there is one. */
bool link_backlog_peek(UserId owner_id, int offset, GArray *places, Problem *problem);
/* Removes up to `limit` of the owner's rows, oldest first, and fills the empty `places` with them.
 * `after` is NULL to start. */
bool link_backlog_take(UserId owner_id, const LinkPlace *after, int limit, GArray *places,
                       Problem *problem);
