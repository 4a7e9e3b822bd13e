/* Giving new links their keys: what creating and importing share. */
#pragma once

#include "links/lookup/entries.h"
#include "store/db.h"

typedef struct {
    Link *link;   /* borrowed; a NULL key is drawn */
    char *domain; /* of a drawn key; the caller's */
    int length;
    bool may_reclaim; /* its owner's deleted code, or a purged one where reuse is on */

    bool is_wanted;   /* the caller's to set in each transaction; a claim may clear it */
    Link *in_the_way; /* why it did; the caller frees it */

    bool is_drawn;
    int attempt;
} Draft;

typedef struct Drafts Drafts;
typedef bool DraftsBody(Drafts *drafts, void *context, Problem *problem);

/* Draws the missing keys and runs `body` in a transaction, again after each duplicate key. Then it
 * tells the cache, and with `warm` fills it. `all` holds pointers to Draft. */
bool drafts_commit(GPtrArray *all, bool warm, DraftsBody *body, void *context, Problem *problem);

/* For `body` to call, in this order. The first unwants the drafts whose chosen key is taken. */
bool drafts_claim(Drafts *drafts, Problem *problem);
bool drafts_save(Drafts *drafts, Problem *problem);

/* Fills in why a draft's key is taken. */
void draft_explain_conflict(const Draft *draft, const char *field, Problem *problem);
