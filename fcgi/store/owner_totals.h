/* Running counts of links and clicks for each scope, so that no page counts rows. A scope is an
 * owner's live links (tag "") or those of them with one tag. */
#pragma once

#include "model/link.h"

typedef struct {
    int64_t links;
    int64_t clicks;
    int64_t bot_clicks;
} OwnerTotals;

/* The scopes of a link with these tags: "" and each folded tag. The caller frees it. */
GStrv owner_scopes(const char *const *tags);

/* Amounts gathered in memory, then written by one sorted statement. */
typedef struct OwnerTally OwnerTally;
OwnerTally *owner_tally_new(void);
/* Adds `amounts`, which may be negative, to every scope of a link. */
void owner_tally_add(OwnerTally *tally, UserId owner_id, const char *const *tags,
                     OwnerTotals amounts);
bool owner_tally_write(OwnerTally *tally, Problem *problem);
void owner_tally_free(OwnerTally *tally);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwnerTally, owner_tally_free)

/* `tag` is NULL or "" for all of the owner's links. */
bool owner_totals_read(UserId owner_id, const char *tag, OwnerTotals *totals, Problem *problem);
/* The folded tags in use, by name, at most `limit`. The caller frees it. */
GStrv owner_tags_read(UserId owner_id, int limit, Problem *problem);
bool owner_totals_erase(UserId owner_id, Problem *problem);
