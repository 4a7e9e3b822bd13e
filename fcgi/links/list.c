#include "links/list.h"

#include "links/fields.h"
#include "links/search/plan.h"
#include "store/links.h"
#include "store/owner_totals.h"

enum {
    /* A page stops short after this many, so that no filter makes a request scan an account. */
    MAX_EXAMINED = 20000,
    LATER_STEP = 500,
};

typedef struct {
    const LinkFilter *filter;
    LinkPage *page;
    GHashTable *listed; /* keys: a link's clicks may move it between two reads */
    LinkPlace last;     /* where the next page would start */
    bool has_more;
} Paging;

static bool examine(Paging *paging, const GArray *places, Problem *problem)
{
    const LinkFilter *filter = paging->filter;
    g_autoptr(GHashTable) links = link_store_read_places(places, LINK_READ_PLAIN, problem);

    for (guint i = 0; links && i < places->len; i++) {
        const LinkPlace *place = &g_array_index(places, LinkPlace, i);
        Link *link = g_hash_table_lookup(links, place->key);
        /* The time differs under a term that an earlier link with this code left behind. */
        if (link && link->created_at == place->at && link_filter_accepts(filter, link) &&
            !g_hash_table_contains(paging->listed, link->key)) {
            paging->has_more = paging->page->links->len == (guint)filter->limit;
            if (paging->has_more)
                break;
            g_hash_table_steal(links, link->key);
            g_hash_table_insert(paging->listed, link->key, link);
            g_ptr_array_add(paging->page->links, link);
        }
        g_free(paging->last.key);
        paging->last = (LinkPlace){place->clicks, place->at, g_strdup(place->key)};
    }
    return links != NULL;
}

static bool fill_page(Paging *paging, Problem *problem)
{
    const LinkFilter *filter = paging->filter;
    g_autoptr(Candidates) candidates = plan_candidates(filter, problem);
    if (!candidates)
        return false;

    /* One more than the page shows whether another follows. */
    for (int examined = 0, step = filter->limit + 1; !paging->has_more; step = LATER_STEP) {
        const LinkPlace *after = paging->last.key ? &paging->last : NULL;
        g_autoptr(GArray) places = candidates_next(candidates, after, step, problem);
        if (!places || !examine(paging, places, problem))
            return false;
        const bool reached_the_purged = paging->last.at == 0 && link_filter_wants_deleted(filter) &&
                                        !link_filter_is_ascending(filter);
        if (!paging->has_more && (places->len < (guint)step || reached_the_purged))
            break;
        examined += step;
        paging->has_more |= examined >= MAX_EXAMINED;
    }
    return link_store_read_totals(paging->listed, problem);
}

static bool count_links(const LinkFilter *filter, int64_t *total, Problem *problem)
{
    OwnerTotals totals;

    *total = LINK_TOTAL_UNKNOWN;
    if (filter->owner_id == OWNER_ANY || filter->words || filter->url || filter->has_state ||
        filter->has_domain)
        return true;
    if (!owner_totals_read(filter->owner_id, filter->tag, &totals, problem))
        return false;
    *total = totals.links;
    return true;
}

bool links_list(const LinkQuery *query, LinkPage *page, Problem *problem)
{
    g_auto(LinkFilter) filter = {0};
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);

    *page = (LinkPage){.links = link_array_new()};
    if (!link_filter_read(&filter, query, problem))
        return false;

    Paging paging = {&filter, page, listed, filter.after, false};
    paging.last.key = g_strdup(filter.after.key);
    const bool is_listed =
        fill_page(&paging, problem) && count_links(&filter, &page->total, problem);
    if (is_listed && paging.has_more)
        page->next_cursor = link_cursor_encode(filter.sort, &paging.last);
    g_free(paging.last.key);
    return is_listed;
}

void link_page_clear(LinkPage *page)
{
    g_clear_pointer(&page->links, g_ptr_array_unref);
    g_clear_pointer(&page->next_cursor, g_free);
}

bool link_sort_parse(const char *name, LinkSort *sort, Problem *problem)
{
    *sort = g_strcmp0(name, "clicks") == 0 ? LINK_SORT_MOST_CLICKS : LINK_SORT_NEWEST;
    return !name || !*name || *sort != LINK_SORT_NEWEST || g_str_equal(name, "created") ||
           problem_invalid(problem, "sort", "must be created or clicks");
}

json_object *link_page_to_json(const LinkPage *page)
{
    json_object *object = json_object_new_object();
    json_object *links = json_object_new_array_ext((int)page->links->len + 1);

    for (guint i = 0; i < page->links->len; i++)
        json_object_array_add(links, link_to_json(page->links->pdata[i]));
    json_object_object_add(object, "links", links);
    json_put_text(object, "next_cursor", page->next_cursor);
    json_object_object_add(object, "total",
                           page->total == LINK_TOTAL_UNKNOWN ? NULL
                                                             : json_object_new_int64(page->total));
    return object;
}
