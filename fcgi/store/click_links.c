/* Finds and locks the links that a batch of clicks belongs to. */
#include "store/click_links.h"

#include "store/db.h"

LinkClicks *link_clicks_new(const char *key, uint32_t generation)
{
    size_t size = strlen(key) + 1;
    LinkClicks *clicks = g_malloc0(sizeof *clicks + size);
    clicks->generation = generation;
    memcpy(clicks->key, key, size);
    return clicks;
}

void link_clicks_free(void *clicks)
{
    click_days_clear(&((LinkClicks *)clicks)->days);
    g_free(clicks);
}

static int compare_keys(const void *a, const void *b)
{
    return strcmp((*(LinkClicks *const *)a)->key, (*(LinkClicks *const *)b)->key);
}

GPtrArray *link_clicks_sorted(GHashTable *table)
{
    GPtrArray *sorted = g_ptr_array_sized_new(g_hash_table_size(table));
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, table);
    for (void *clicks; g_hash_table_iter_next(&entries, NULL, &clicks);)
        g_ptr_array_add(sorted, clicks);
    g_ptr_array_sort(sorted, compare_keys);
    return sorted;
}

static void clicked_link_clear(void *link)
{
    g_strfreev(((ClickedLink *)link)->tags);
}

GArray *clicked_links_lock(LinkClicks *const *clicks, size_t count, bool is_exclusive,
                           Problem *problem)
{
    /* Without the hint a small table is scanned, which waits on the locks of other links. */
    g_autoptr(DbBatch) batch = db_batch_new(
        "SELECT code, generation, owner_id, created_at, tags FROM links FORCE INDEX (PRIMARY) "
        "WHERE code IN (",
        "?", is_exclusive ? ") ORDER BY code FOR UPDATE" : ") ORDER BY code LOCK IN SHARE MODE");
    for (size_t i = 0; i < count; i++)
        db_batch_add(batch, DB_ARGS(db_bytes(clicks[i]->key, strlen(clicks[i]->key))));
    g_autoptr(DbRows) rows = db_batch_query(batch, problem);
    if (!rows)
        return NULL;

    GArray *links = g_array_sized_new(false, false, sizeof(ClickedLink), (guint)count);
    g_array_set_clear_func(links, clicked_link_clear);
    for (size_t i = 0; db_next(rows);) {
        while (i < count && !g_str_equal(clicks[i]->key, db_get_text(rows, 0)))
            i++;
        g_assert(i < count);
        ClickedLink link = {clicks[i], db_get_number(rows, 2), db_get_number(rows, 3), NULL};
        bool is_current =
            link.clicks->is_for_any_generation || link.clicks->generation == db_get_number(rows, 1);
        if (is_current && link.owner_id != 0) {
            link.tags = g_strsplit(db_get_text(rows, 4), "\n", -1);
            g_array_append_val(links, link);
        }
    }
    return links;
}
