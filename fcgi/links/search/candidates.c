#include "links/search/candidates.h"

static void clear_walk(void *walk)
{
    g_free((char *)((LinkWalk *)walk)->term);
}

Candidates *candidates_new(const LinkFilter *filter)
{
    Candidates *candidates = g_new(Candidates, 1);

    *candidates =
        (Candidates){filter, link_places_new(), g_array_new(FALSE, FALSE, sizeof(LinkWalk))};
    g_array_set_clear_func(candidates->walks, clear_walk);
    return candidates;
}

void candidates_add_walk(Candidates *candidates, WalkIndex index, const char *term)
{
    const LinkFilter *filter = candidates->filter;
    const LinkWalk walk = {index, filter->owner_id, g_strdup(term),
                           link_filter_is_ascending(filter)};
    g_array_append_val(candidates->walks, walk);
}

static int compare_places(const void *a, const void *b, void *filter)
{
    return link_filter_compare(filter, a, b);
}

void candidates_sort(Candidates *candidates)
{
    g_array_sort_with_data(candidates->known, compare_places, (void *)candidates->filter);
}

static void add_known(const Candidates *candidates, const LinkPlace *after, int limit,
                      GArray *places)
{
    for (guint i = 0; i < candidates->known->len && places->len < (guint)limit; i++) {
        LinkPlace place = g_array_index(candidates->known, LinkPlace, i);
        if (after && link_filter_compare(candidates->filter, &place, after) <= 0)
            continue;
        after = &g_array_index(candidates->known, LinkPlace, i);
        place.key = g_strdup(place.key);
        g_array_append_val(places, place);
    }
}

GArray *candidates_next(Candidates *candidates, const LinkPlace *after, int limit, Problem *problem)
{
    const LinkFilter *filter = candidates->filter;
    g_autoptr(GArray) places = link_places_new();

    add_known(candidates, after, limit, places);
    for (guint i = 0; i < candidates->walks->len; i++) {
        if (!link_index_walk(&g_array_index(candidates->walks, LinkWalk, i), after, limit, places,
                             problem))
            return NULL;
    }
    g_array_sort_with_data(places, compare_places, (void *)filter);
    for (guint i = places->len; i-- > 1;) {
        const LinkPlace *place = &g_array_index(places, LinkPlace, i);
        if (link_filter_compare(filter, place - 1, place) == 0)
            g_array_remove_index(places, i);
    }
    g_array_set_size(places, MIN(places->len, (guint)limit));
    return g_steal_pointer(&places);
}

void candidates_free(Candidates *candidates)
{
    g_array_unref(candidates->known);
    g_array_unref(candidates->walks);
    g_free(candidates);
}
