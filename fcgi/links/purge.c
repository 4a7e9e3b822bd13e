#include "links/purge.h"

#include "links/saving.h"
#include "links/search/indexer.h"
#include "links/search/terms.h"
#include "store/db.h"
#include "store/link_index.h"
#include "store/link_requests.h"
#include "store/links.h"
#include "store/owner_totals.h"
#include "support/chore.h"

enum {
    LINKS_A_BATCH = 100,
};

typedef struct Sweep Sweep;
struct Sweep {
    LinkWalk walk;
    Timestamp until;                               /* of the walk */
    bool (*alter)(Link *link, const Sweep *sweep); /* false to leave the link alone */
    UserId new_owner_id;

    GArray *places;
    StaleKeys *stale;
    int64_t altered;
};

static bool alter_batch(void *context, Problem *problem)
{
    Sweep *sweep = context;
    g_autoptr(GHashTable) links =
        link_store_read_places(sweep->places, LINK_READ_LOCKED | LINK_READ_TOTALS, problem);

    if (!links)
        return false;

    g_autoptr(GPtrArray) altered = link_array_new();
    g_autofree LinkChange *changes = g_new(LinkChange, sweep->places->len);
    GHashTableIter each;
    const Link *before = NULL;
    g_hash_table_iter_init(&each, links);
    while (g_hash_table_iter_next(&each, NULL, (void **)&before)) {
        g_autoptr(Link) after = link_copy(before);
        if (before->kind == LINK_POINTER || !sweep->alter(after, sweep))
            continue;
        changes[altered->len] = (LinkChange){before, after};
        g_ptr_array_add(altered, g_steal_pointer(&after));
    }
    sweep->altered = altered->len;
    return links_save_changes(changes, altered->len, sweep->stale, problem);
}

static bool run_sweep(Sweep *sweep, int64_t *count, Problem *problem)
{
    g_autoptr(GArray) former = NULL;

    sweep->walk.is_ascending = true;
    while (!chores_are_stopping()) {
        g_autoptr(GArray) places = link_places_new();
        g_autoptr(StaleKeys) stale = stale_keys_new();
        const LinkPlace *after = former ? &g_array_index(former, LinkPlace, former->len - 1) : NULL;

        if (!link_index_walk(&sweep->walk, after, LINKS_A_BATCH, places, problem))
            return false;
        while (places->len && g_array_index(places, LinkPlace, places->len - 1).at > sweep->until)
            g_array_set_size(places, places->len - 1);
        if (places->len == 0)
            return true;

        sweep->places = places;
        sweep->stale = stale;
        if (!db_transaction(alter_batch, sweep, problem))
            return false;
        stale_keys_refresh(stale);
        *count += sweep->altered;
        g_clear_pointer(&former, g_array_unref);
        former = g_steal_pointer(&places);
    }
    return problem_set(problem, PROBLEM_UNAVAILABLE, "the worker is stopping; run it again");
}

/* Only the code, its owner and a ban remain. */
static void erase(Link *link)
{
    const bool banned = link->controls.banned;

    link->url[0] = link->title[0] = '\0';
    g_strfreev(link->tags);
    link->tags = g_new0(char *, 1);
    link_controls_clear(&link->controls);
    link->controls.banned = banned;
    link->generation++;
    link->totals = (ClickTotals){0};
    link->used_clicks = link->created_at = link->expires_at = 0;
    link->deleted_at = link->edited_at = g_get_real_time();
}

static bool erase_if_ended(Link *link, const Sweep *sweep)
{
    const Timestamp idle_at = terms_idle_at(link);
    if (!idle_at || idle_at > sweep->until || link_is_purged(link))
        return false;
    erase(link);
    return true;
}

bool links_purge(Timestamp cutoff, int64_t *count, Problem *problem)
{
    Sweep sweep = {.walk = {.index = WALK_TERM, .owner_id = OWNER_ANY, .term = TERM_ENDS},
                   .until = cutoff,
                   .alter = erase_if_ended};
    return links_index_backlog(problem) && run_sweep(&sweep, count, problem);
}

static bool sweep_owner(UserId owner_id, Sweep sweep, Problem *problem)
{
    int64_t count = 0;

    sweep.until = INT64_MAX;
    sweep.walk = (LinkWalk){.index = WALK_LIVE, .owner_id = owner_id};
    if (!run_sweep(&sweep, &count, problem))
        return false;
    sweep.walk.index = WALK_DELETED;
    return run_sweep(&sweep, &count, problem) && link_requests_erase(owner_id, problem);
}

static bool erase_if_owned(Link *link, const Sweep *sweep)
{
    if (link->owner_id != sweep->walk.owner_id || link_is_purged(link))
        return false;
    erase(link);
    return true;
}

bool links_erase_owner(UserId owner_id, Problem *problem)
{
    return sweep_owner(owner_id, (Sweep){.alter = erase_if_owned}, problem) &&
           owner_totals_erase(owner_id, problem);
}

static bool hand_over(Link *link, const Sweep *sweep)
{
    if (link->owner_id != sweep->walk.owner_id)
        return false;
    link->owner_id = sweep->new_owner_id;
    return true;
}

bool links_hand_over(UserId from, UserId to, Problem *problem)
{
    return sweep_owner(from, (Sweep){.alter = hand_over, .new_owner_id = to}, problem);
}
