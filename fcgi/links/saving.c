#include "links/saving.h"

#include "links/search/bursts.h"
#include "links/search/terms.h"
#include "store/click_history.h"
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

static bool remove_stale_terms(const Link *before, const Link *after, Problem *problem)
{
    g_autoptr(GArray) stale = link_terms_new();
    g_autoptr(GArray) kept = link_terms_new();

    terms_collect(before, stale);
    if (after)
        terms_collect(after, kept);
    for (guint k = 0; k < kept->len; k++) {
        for (guint i = stale->len; i-- > 0;) {
            if (is_same_term(&g_array_index(stale, LinkTerm, i), &g_array_index(kept, LinkTerm, k)))
                g_array_remove_index_fast(stale, i);
        }
    }
    return link_index_remove(stale, problem);
}

static bool write_row(const Link *after, Problem *problem)
{
    g_autoptr(GPtrArray) one = g_ptr_array_new();

    g_ptr_array_add(one, (Link *)after);
    return link_store_update(after, problem) && link_store_write_totals(one, true, problem) &&
           (link_is_purged(after) || link_backlog_add(one, problem));
}

bool link_save_change(const Link *before, const Link *after, StaleKeys *stale, Problem *problem)
{
    g_autoptr(OwnerTally) totals = owner_tally_new();

    if (before->kind == LINK_POINTER)
        return link_store_remove(before->key, problem) &&
               stale_keys_add(stale, before->key, problem);

    tally(totals, before, -1);
    tally(totals, after, 1);
    return link_backlog_remove(before, problem) && remove_stale_terms(before, after, problem) &&
           link_store_hold_totals(before, problem) &&
           (after ? write_row(after, problem) : link_store_remove(before->key, problem)) &&
           owner_tally_write(totals, problem) && click_history_follow(before, after, problem) &&
           stale_keys_add(stale, before->key, problem);
}
