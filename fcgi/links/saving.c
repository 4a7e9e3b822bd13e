#include "links/saving.h"

#include "links/search/bursts.h"
#include "links/search/terms.h"
#include "store/click_history.h"
#include "store/click_rows.h"
#include "store/link_index.h"
#include "store/links.h"
#include "store/owner_totals.h"

#include <string.h>

static void tally(OwnerTally *totals, const Link *link, int64_t sign)
{
    if (link && link->kind != LINK_POINTER && !link->deleted_at)
        owner_tally_add(
            totals, link->owner_id, (const char *const *)link->tags,
            (OwnerTotals){sign, sign * link->totals.clicks, sign * link->totals.bot_clicks});
}

bool links_save_new(GPtrArray *rows, Problem *problem)
{
    g_autoptr(GPtrArray) links = g_ptr_array_new();
    g_autoptr(GPtrArray) clicked = g_ptr_array_new();
    g_autoptr(OwnerTally) totals = owner_tally_new();

    g_ptr_array_sort(rows, link_compare_keys);
    for (guint i = 0; i < rows->len; i++) {
        Link *link = rows->pdata[i];
        tally(totals, link, 1);
        if (link->kind != LINK_POINTER)
            g_ptr_array_add(links, link);
        if (link->totals.clicks || link->totals.bot_clicks || link->totals.last_clicked_at)
            g_ptr_array_add(clicked, link);
    }
    if (links->len > 0)
        burst_note(((const Link *)links->pdata[0])->owner_id, links->len);
    return link_store_insert(rows, problem) && link_backlog_add(links, problem) &&
           link_store_write_totals(clicked, true, problem) && owner_tally_write(totals, problem);
}

static bool is_same_term(const LinkTerm *a, const LinkTerm *b)
{
    return a->owner_id == b->owner_id && a->at == b->at && strcmp(a->term, b->term) == 0;
}

static void collect_stale_terms(const LinkChange *change, GArray *stale)
{
    g_autoptr(GArray) kept = link_terms_new();
    const guint first = stale->len;

    terms_collect(change->before, stale);
    if (change->after)
        terms_collect(change->after, kept);
    for (guint k = 0; k < kept->len; k++) {
        for (guint i = stale->len; i-- > first;) {
            if (is_same_term(&g_array_index(stale, LinkTerm, i), &g_array_index(kept, LinkTerm, k)))
                g_array_remove_index_fast(stale, i);
        }
    }
}

static bool write_rows(const LinkChange *changes, size_t count, Problem *problem)
{
    g_autoptr(GPtrArray) written = g_ptr_array_new();
    g_autoptr(GPtrArray) to_index = g_ptr_array_new();

    for (const LinkChange *change = changes; change < changes + count; change++) {
        Link *after = (Link *)change->after;
        if (after ? !link_store_update(after, problem)
                  : !link_store_remove(change->before->key, problem))
            return false;
        if (after)
            g_ptr_array_add(written, after);
        if (after && !link_is_purged(after))
            g_ptr_array_add(to_index, after);
    }
    return link_store_write_totals(written, true, problem) && link_backlog_add(to_index, problem);
}

static bool move_histories(const LinkChange *changes, const char *const *keys, size_t count,
                           Problem *problem)
{
    g_autofree int64_t *day_counts = g_new(int64_t, count);

    if (count == 1)
        return click_history_follow(changes->before, changes->after, problem);
    /* Among many links, one statement finds those that have none to move. */
    if (!click_rows_count(keys, count, day_counts, problem))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (day_counts[i] > 0 &&
            !click_history_follow(changes[i].before, changes[i].after, problem))
            return false;
    }
    return true;
}

bool links_save_changes(const LinkChange *changes, size_t count, StaleKeys *stale, Problem *problem)
{
    g_autoptr(OwnerTally) totals = owner_tally_new();
    g_autoptr(GPtrArray) former = g_ptr_array_new();
    g_autofree const char **keys = g_new(const char *, count);
    g_autoptr(GArray) stale_terms = link_terms_new();

    for (const LinkChange *change = changes; change < changes + count; change++) {
        tally(totals, change->before, -1);
        tally(totals, change->after, 1);
        g_ptr_array_add(former, (Link *)change->before);
        keys[change - changes] = change->before->key;
        collect_stale_terms(change, stale_terms);
    }
    return link_backlog_remove(former, problem) && link_index_remove(stale_terms, problem) &&
           link_store_hold_totals(former, problem) && write_rows(changes, count, problem) &&
           owner_tally_write(totals, problem) && move_histories(changes, keys, count, problem) &&
           stale_keys_add(stale, keys, count, problem);
}

bool link_save_change(const Link *before, const Link *after, StaleKeys *stale, Problem *problem)
{
    if (before->kind == LINK_POINTER)
        return link_store_remove(before->key, problem) &&
               stale_keys_add(stale, (const char *const *)&before->key, 1, problem);
    return links_save_changes(&(LinkChange){before, after}, 1, stale, problem);
}
