/* Reading and changing one link. `scope` is the owner who asks, or OWNER_ANY; another owner's link
 * is PROBLEM_NOT_FOUND. An alias is found in any letter case. When a change returns, every new
 * request sees it. The caller frees the results. */
#pragma once

#include "model/link.h"

/* With its totals. A deleted link is not found. */
Link *link_get(UserId scope, const char *key, Problem *problem);
Link *link_get_even_deleted(UserId scope, const char *key, Problem *problem);

/* `fields` as in fields.h. */
Link *link_edit(UserId scope, const char *key, json_object *fields, Problem *problem);
/* Either tag may be NULL. */
bool link_retag(UserId scope, const char *key, const char *added, const char *removed,
                Problem *problem);
bool link_delete(UserId scope, const char *key, Problem *problem);
/* Undoes a delete, unless the link has been purged. An owner's quota must have room for it. */
bool link_restore(UserId scope, const char *key, Problem *problem);
bool link_reset_stats(UserId scope, const char *key, Problem *problem);
/* Also moves a deleted link, whose code is then reserved for the new owner. An owner can give a
 * link only to an account that may use its domain and has room in its quota. */
bool link_move(UserId scope, const char *key, UserId new_owner_id, Problem *problem);
/* Finds an account that links are to be given to, and refuses a banned one. */
bool link_find_heir(UserId id, User *heir, Problem *problem);
bool link_set_banned(const char *key, bool banned, Problem *problem);

/* What all of those are made of: `mutate` alters the locked link, deleted or not, inside the
 * transaction, and may run more than once. Indexes, totals and caches follow. Raising the
 * generation erases its clicks; any other change to `totals` is ignored. */
typedef bool LinkMutation(Link *link, void *context, Problem *problem);
Link *link_change(UserId scope, const char *key, LinkMutation *mutate, void *context,
                  Problem *problem);
