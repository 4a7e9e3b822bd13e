#include "links/search/indexer.h"

#include "links/search/bursts.h"
#include "links/search/terms.h"
#include "store/db.h"
#include "store/link_index.h"
#include "store/links.h"
#include "support/chore.h"

#include <pthread.h>

enum {
    LINKS_A_BATCH = 500,
    BATCHES_A_STRETCH = 8,
};

/* Consecutive rows of one owner's backlog, and one thread's work on them. */
typedef struct {
    UserId owner_id;
    GArray *passed; /* places; the next batch starts after the last of them */
    GArray *taken;  /* by the current transaction */
    bool has_more;
    bool is_done;
    Problem problem;
} Stretch;

static Stretch stretch_new(UserId owner_id)
{
    return (Stretch){.owner_id = owner_id, .passed = link_places_new(), .taken = link_places_new()};
}

static void stretch_clear(Stretch *stretch)
{
    g_array_unref(stretch->passed);
    g_array_unref(stretch->taken);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stretch, stretch_clear)

static bool write_terms(void *terms, Problem *problem)
{
    return link_index_add(terms, problem);
}

/* Holding the backlog rows keeps a change to these links waiting until their terms are written,
 * so that it finds them to remove. */
static bool index_batch(void *context, Problem *problem)
{
    const Stretch *stretch = context;
    const GArray *passed = stretch->passed;
    const LinkPlace *after =
        passed->len ? &g_array_index(passed, LinkPlace, passed->len - 1) : NULL;
    GArray *places = g_array_set_size(stretch->taken, 0);

    if (!link_backlog_take(stretch->owner_id, after, LINKS_A_BATCH, places, problem))
        return false;

    g_autoptr(GHashTable) found = link_store_read_places(places, LINK_READ_PLAIN, problem);
    if (!found)
        return false;

    g_autoptr(GArray) terms = link_terms_new();
    g_autoptr(GPtrArray) links = g_ptr_array_new();
    for (guint i = 0; i < places->len; i++) {
        Link *link = g_hash_table_lookup(found, g_array_index(places, LinkPlace, i).key);
        if (link) {
            terms_collect(link, terms);
            g_ptr_array_add(links, link);
        }
    }
    g_ptr_array_sort(links, link_compare_keys);
    /* The terms first: shards show one commit at different moments, and a link that had left the
     * backlog before its terms showed would be missed. */
    return db_transaction_apart(write_terms, terms, problem) &&
           link_store_write_totals(links, false, problem);
}

static void *index_stretch(void *argument)
{
    Stretch *stretch = argument;

    stretch->has_more = true;
    for (int i = 0; i < BATCHES_A_STRETCH && stretch->has_more && !chores_are_stopping(); i++) {
        if (!db_transaction(index_batch, stretch, &stretch->problem))
            return NULL;
        GArray *taken = stretch->taken;
        stretch->taken = stretch->passed;
        stretch->passed = taken;
        stretch->has_more = taken->len == LINKS_A_BATCH;
    }
    stretch->is_done = true;
    return NULL;
}

/* MySQL gives a connection one core, so a long backlog gets a second thread. */
static bool take_a_turn(UserId owner_id, bool *has_more, Problem *problem)
{
    g_auto(Stretch) first = stretch_new(owner_id);
    g_auto(Stretch) second = stretch_new(owner_id);
    pthread_t helper;

    if (!link_backlog_peek(owner_id, BATCHES_A_STRETCH * LINKS_A_BATCH - 1, second.passed, problem))
        return false;
    const bool has_helper =
        second.passed->len > 0 && pthread_create(&helper, NULL, index_stretch, &second) == 0;
    index_stretch(&first);
    if (has_helper)
        pthread_join(helper, NULL);

    *has_more |= first.has_more;
    *problem = first.is_done ? second.problem : first.problem;
    return first.is_done && (second.is_done || !has_helper);
}

/* A turn for each owner, so that an import holds the others up for only a part of a second. */
static bool index_each_owner(bool *has_more, Problem *problem)
{
    UserId owner_id = OWNER_ANY;

    *has_more = false;
    while (link_backlog_next_owner(&owner_id, problem)) {
        if (owner_id == OWNER_ANY || chores_are_stopping())
            return true;
        if (!burst_is_on(owner_id) && !take_a_turn(owner_id, has_more, problem))
            return false;
    }
    return false;
}

bool links_index_backlog(Problem *problem)
{
    for (bool has_more = true; has_more;) {
        if (!index_each_owner(&has_more, problem))
            return false;
    }
    return true;
}
