#include "links/indexer.h"

#include "links/terms.h"
#include "store/db.h"
#include "store/link_index.h"
#include "store/links.h"
#include "support/chore.h"

enum {
    LINKS_A_BATCH = 500,
};

typedef struct {
    UserId after_owner;
    UserId owner_id;
    guint count;
} Batch;

/* Holding the backlog rows keeps a change to these links waiting until their terms are written,
 * so that it finds them to remove. */
static bool index_batch(void *context, Problem *problem)
{
    Batch *batch = context;
    g_autoptr(GArray) places = link_places_new();

    batch->owner_id = batch->after_owner;
    if (!link_backlog_take(&batch->owner_id, LINKS_A_BATCH, places, problem))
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

bool links_index_backlog(Problem *problem)
{
    Batch batch = {0};
    bool has_more = false;

    /* A batch for each owner in turn, so that one import delays nobody else. */
    while (!chores_are_stopping()) {
        if (!db_transaction(index_batch, &batch, problem))
            return false;
        has_more |= batch.count == LINKS_A_BATCH;
        if (batch.owner_id != batch.after_owner) {
            batch.after_owner = batch.owner_id;
        } else if (has_more) {
            batch.after_owner = 0;
            has_more = false;
        } else {
            break;
        }
    }
    return true;
}
