#include "links/search/indexer.h"

#include "links/search/bursts.h"
#include "links/search/terms.h"
#include "store/db.h"
#include "store/link_index.h"
#include "store/links.h"
#include "support/chore.h"

enum {
    LINKS_A_BATCH = 500,
};

typedef struct {
    UserId owner_id;
    guint count;
} Batch;

/* Holding the backlog rows keeps a change to these links waiting until their terms are written,
 * so that it finds them to remove. */
static bool index_batch(void *context, Problem *problem)
{
    Batch *batch = context;
    g_autoptr(GArray) places = link_places_new();

    if (!link_backlog_take(batch->owner_id, LINKS_A_BATCH, places, problem))
        return false;
    batch->count = places->len;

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
    return link_index_add(terms, problem) && link_store_write_totals(links, false, problem);
}

/* A batch for each owner in turn, so that one import delays nobody else. */
static bool index_each_owner(bool *has_more, Problem *problem)
{
    Batch batch = {.owner_id = OWNER_ANY};

    *has_more = false;
    while (link_backlog_next_owner(&batch.owner_id, problem)) {
        if (batch.owner_id == OWNER_ANY || chores_are_stopping())
            return true;
        if (burst_is_on(batch.owner_id))
            continue;
        if (!db_transaction(index_batch, &batch, problem))
            return false;
        *has_more |= batch.count == LINKS_A_BATCH;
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
