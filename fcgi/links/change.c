#include "links/change.h"

#include "abuse/allowance.h"
#include "abuse/policy.h"
#include "accounts/users.h"
#include "links/fields.h"
#include "links/saving.h"
#include "store/db.h"
#include "store/links.h"

#include <string.h>

static Link *not_found(Problem *problem)
{
    problem_set(problem, PROBLEM_NOT_FOUND, "there is no such link");
    return NULL;
}

static Link *find(UserId scope, const char *key, LinkRead how, Problem *problem)
{
    if (strlen(key) > LINK_KEY_MAX_BYTES || !link_code_is_possible(link_key_code(key)))
        return not_found(problem);

    g_autofree char *lower = g_ascii_strdown(key, -1);
    g_autoptr(Link) link = link_store_find(key, how, problem);
    if (!link && problem->kind == PROBLEM_NOT_FOUND && strcmp(lower, key) != 0) {
        link = link_store_find(lower, how, problem);
        if (link && link->kind == LINK_EXACT)
            return not_found(problem);
    }
    if (link && link->kind == LINK_POINTER) {
        g_autoptr(Link) pointer = link;
        link = link_store_find(pointer->url, how, problem);
    }
    if (link && scope != OWNER_ANY && link->owner_id != scope)
        return not_found(problem);
    return g_steal_pointer(&link);
}

Link *link_get_even_deleted(UserId scope, const char *key, Problem *problem)
{
    return find(scope, key, LINK_READ_TOTALS, problem);
}

Link *link_get(UserId scope, const char *key, Problem *problem)
{
    g_autoptr(Link) link = link_get_even_deleted(scope, key, problem);
    return link && link->deleted_at ? not_found(problem) : g_steal_pointer(&link);
}

typedef struct {
    UserId scope;
    const char *key;
    LinkMutation *mutate;
    void *context;
    StaleKeys *stale;
    Link *after;
} Change;

/* What follows from a change, whatever made it. */
static void settle(const Link *before, Link *after)
{
    after->totals = before->totals;
    if (after->generation != before->generation) {
        after->totals = (ClickTotals){0};
        after->used_clicks = 0;
    }
    link_settle_click_limit(after);
}

static bool make_change(void *context, Problem *problem)
{
    Change *change = context;
    g_autoptr(Link) before =
        find(change->scope, change->key, LINK_READ_LOCKED | LINK_READ_TOTALS, problem);
    if (!before)
        return false;

    link_free(change->after);
    change->after = link_copy(before);
    if (!change->mutate(change->after, change->context, problem))
        return false;
    settle(before, change->after);
    return link_save_change(before, change->after, change->stale, problem);
}

Link *link_change(UserId scope, const char *key, LinkMutation *mutate, void *context,
                  Problem *problem)
{
    g_autoptr(StaleKeys) stale = stale_keys_new();
    Change change = {scope, key, mutate, context, stale, NULL};

    if (!db_transaction(make_change, &change, problem)) {
        link_free(change.after);
        return NULL;
    }
    stale_keys_refresh(stale);
    return change.after;
}

static bool apply(UserId scope, const char *key, LinkMutation *mutate, void *context,
                  Problem *problem)
{
    g_autoptr(Link) link = link_change(scope, key, mutate, context, problem);
    return link != NULL;
}

/* Refuses a deleted link, and notes that somebody has changed it here. */
static bool touch(Link *link, Problem *problem)
{
    link->edited_at = g_get_real_time();
    return !link->deleted_at || not_found(problem);
}

static bool edit(Link *link, void *fields, Problem *problem)
{
    if (!touch(link, problem))
        return false;
    if (link->controls.banned)
        return problem_set(problem, PROBLEM_FORBIDDEN, "an admin has banned this link");
    return link_fields_apply(link, fields, FIELDS_OF_EDIT, problem);
}

Link *link_edit(UserId scope, const char *key, json_object *fields, Problem *problem)
{
    return link_change(scope, key, edit, fields, problem);
}

typedef struct {
    const char *added;
    const char *removed;
} Retagging;

static bool retag(Link *link, void *context, Problem *problem)
{
    const Retagging *change = context;
    g_autofree char *removed = g_strstrip(link_tag_fold(change->removed ? change->removed : ""));
    g_autoptr(json_object) fields = json_object_new_object();
    bool is_read = link_fields_add_text(fields, "tags", "", problem);

    for (GStrv tag = link->tags; is_read && *tag; tag++) {
        g_autofree char *folded = link_tag_fold(*tag);
        if (strcmp(folded, removed) != 0)
            is_read = link_fields_add_text(fields, "tags", *tag, problem);
    }
    return is_read &&
           (!change->added || link_fields_add_text(fields, "tags", change->added, problem)) &&
           edit(link, fields, problem);
}

bool link_retag(UserId scope, const char *key, const char *added, const char *removed,
                Problem *problem)
{
    return apply(scope, key, retag, &(Retagging){added, removed}, problem);
}

static bool mark_deleted(Link *link, void *context G_GNUC_UNUSED, Problem *problem)
{
    if (!touch(link, problem))
        return false;
    link->deleted_at = link->edited_at;
    return true;
}

bool link_delete(UserId scope, const char *key, Problem *problem)
{
    return apply(scope, key, mark_deleted, NULL, problem);
}

static bool restore(Link *link, void *scope, Problem *problem)
{
    const bool is_by_owner = *(const UserId *)scope != OWNER_ANY;
    User owner;

    if (link_is_purged(link))
        return problem_set(problem, PROBLEM_NOT_FOUND, "this link has been purged");
    if (link->deleted_at && is_by_owner &&
        !(user_find_by_id(link->owner_id, &owner, problem) &&
          allowance_check_room(&owner, problem)))
        return false;
    link->deleted_at = 0;
    return touch(link, problem);
}

bool link_restore(UserId scope, const char *key, Problem *problem)
{
    return apply(scope, key, restore, &scope, problem);
}

static bool reset_stats(Link *link, void *context G_GNUC_UNUSED, Problem *problem)
{
    link->generation++;
    return touch(link, problem);
}

bool link_reset_stats(UserId scope, const char *key, Problem *problem)
{
    return apply(scope, key, reset_stats, NULL, problem);
}

bool link_find_heir(UserId id, User *heir, Problem *problem)
{
    return user_find_by_id(id, heir, problem) &&
           (!heir->is_banned ||
            problem_set(problem, PROBLEM_INVALID,
                        "the account %s is banned, so the links would stop redirecting",
                        heir->name));
}

static bool check_gift(const Link *link, const User *heir, Problem *problem)
{
    g_autofree char *domain = link_key_domain(link->key);

    if (domain && !policy_may_use_domain(heir, domain))
        return problem_set(problem, PROBLEM_FORBIDDEN, "the account %s may not use %s", heir->name,
                           domain);
    if (link->deleted_at || allowance_check_room(heir, problem))
        return true;
    if (problem->kind == PROBLEM_FORBIDDEN)
        problem_set(problem, PROBLEM_FORBIDDEN, "the account %s has no room for more links",
                    heir->name);
    return false;
}

typedef struct {
    User heir;
    bool is_by_owner;
} Move;

static bool move(Link *link, void *context, Problem *problem)
{
    const Move *asked = context;

    if (asked->is_by_owner && link->owner_id != asked->heir.id &&
        !check_gift(link, &asked->heir, problem))
        return false;
    link->owner_id = asked->heir.id;
    link->edited_at = g_get_real_time();
    return true;
}

bool link_move(UserId scope, const char *key, UserId new_owner_id, Problem *problem)
{
    Move asked = {.is_by_owner = scope != OWNER_ANY};
    return link_find_heir(new_owner_id, &asked.heir, problem) &&
           apply(scope, key, move, &asked, problem);
}

/* A deleted link too, or its owner could delete it ahead of a ban and bring it back after. */
static bool set_banned(Link *link, void *banned, Problem *problem G_GNUC_UNUSED)
{
    link->controls.banned = *(const bool *)banned;
    link->edited_at = g_get_real_time();
    return true;
}

bool link_set_banned(const char *key, bool banned, Problem *problem)
{
    return apply(OWNER_ANY, key, set_banned, &banned, problem);
}
