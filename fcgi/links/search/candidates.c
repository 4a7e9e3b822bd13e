#include "links/search/candidates.h"

#include "links/search/terms.h"

#include <string.h>

enum {
    FEW_LINKS = 200,    /* sorted here sooner than walked */
    MANY_LINKS = 20000, /* a filter that matches more is dense enough to walk past the rest */
    MANY_BY_CLICKS = 3000,
    RARER_CLUE_LINKS = 5000, /* read whole, sooner than walking a commoner clue past them */
    FEW_TERMS = 16,
    MAX_WORDS_TRIED = 6,
};

/* The union of a set of places that is held here and of indexes that are walked. */
struct Candidates {
    const LinkFilter *filter;
    GArray *known;
    GArray *walks;    /* LinkWalk */
    GPtrArray *terms; /* what the walks borrow */
};

/* One condition of the filter, as a term or the start of terms. */
typedef struct {
    const char *term;
    bool is_prefix;
} Clue;

static void add_walk(Candidates *candidates, WalkIndex index, const char *term)
{
    const LinkFilter *filter = candidates->filter;
    const LinkWalk walk = {index, filter->owner_id, term, link_filter_is_ascending(filter)};
    g_array_append_val(candidates->walks, walk);
}

static void add_clue(Candidates *candidates, GArray *clues, char *term, bool is_prefix)
{
    g_ptr_array_add(candidates->terms, term);
    g_array_append_vals(clues, &(Clue){term, is_prefix}, 1);
}

static int compare_lengths(const void *first, const void *second)
{
    return (int)strlen(*(char *const *)second) - (int)strlen(*(char *const *)first);
}

static GArray *gather_clues(Candidates *candidates)
{
    const LinkFilter *filter = candidates->filter;
    GArray *clues = g_array_new(FALSE, FALSE, sizeof(Clue));

    if (filter->url)
        add_clue(candidates, clues, term_of_url(filter->url), false);
    if (filter->words)
        g_ptr_array_sort(filter->words, compare_lengths); /* long words tend to be rare */
    for (guint i = 0; filter->words && i < MIN(filter->words->len, MAX_WORDS_TRIED); i++) {
        if (term_is_indexed(filter->words->pdata[i]))
            add_clue(candidates, clues, g_strdup(filter->words->pdata[i]), true);
    }
    if (filter->has_state && term_of_state(filter->state))
        add_clue(candidates, clues, g_strdup(term_of_state(filter->state)), false);
    if (filter->tag)
        add_clue(candidates, clues, term_of_tag(filter->tag), false);
    return clues;
}

/* Takes all the matches of the first clue that has at most `most`. */
static bool take_narrow_clue(Candidates *candidates, const GArray *clues, int most,
                             bool *is_planned, Problem *problem)
{
    const UserId owner_id = candidates->filter->owner_id;
    GArray *known = candidates->known;
    const guint start = known->len;

    for (guint i = 0; i < clues->len && !*is_planned; i++) {
        const Clue *clue = &g_array_index(clues, Clue, i);
        const LinkWalk walk = {WALK_TERM, owner_id, clue->term, false};
        if (clue->is_prefix ? !link_index_match(owner_id, clue->term, most + 1, known, problem)
                            : !link_index_walk(&walk, NULL, most + 1, known, problem))
            return false;
        *is_planned = known->len - start <= (guint)most;
        if (!*is_planned)
            g_array_set_size(known, start);
    }
    return true;
}

/* Walks the terms of the first clue that has few of them, each of which is in order of time. */
static bool walk_a_clue(Candidates *candidates, const GArray *clues, bool *is_planned,
                        Problem *problem)
{
    for (guint i = 0; i < clues->len && !*is_planned; i++) {
        const Clue *clue = &g_array_index(clues, Clue, i);
        if (!clue->is_prefix) {
            add_walk(candidates, WALK_TERM, clue->term);
            *is_planned = true;
            break;
        }
        GPtrArray *terms =
            link_index_terms(candidates->filter->owner_id, clue->term, FEW_TERMS + 1, problem);
        if (!terms)
            return false;
        *is_planned = terms->len <= FEW_TERMS;
        for (guint t = 0; *is_planned && t < terms->len; t++)
            add_walk(candidates, WALK_TERM, terms->pdata[t]);
        g_ptr_array_extend_and_steal(candidates->terms, terms);
    }
    return true;
}

static bool plan(Candidates *candidates, Problem *problem)
{
    const LinkFilter *filter = candidates->filter;
    const bool by_clicks = link_filter_is_by_clicks(filter);
    bool is_planned = false;

    if (filter->words && filter->words->len == 0)
        return true;
    if (filter->owner_id != OWNER_ANY && link_filter_wants_deleted(filter)) {
        add_walk(candidates, WALK_DELETED, NULL);
        return true;
    }
    g_autoptr(GArray) clues = gather_clues(candidates);
    /* Before the terms, so that a link which is being indexed is in one or the other. */
    if ((clues->len > 0 || by_clicks || filter->owner_id == OWNER_ANY) &&
        !link_index_pending(filter->owner_id, filter->url, candidates->known, problem))
        return false;
    if (filter->owner_id == OWNER_ANY) {
        add_walk(candidates, WALK_TERM, TERM_ALL);
        return true;
    }
    /* A single term is walked as quickly as it is probed. */
    const bool is_one_term = clues->len == 1 && !g_array_index(clues, Clue, 0).is_prefix;
    if ((!is_one_term && !take_narrow_clue(candidates, clues, FEW_LINKS, &is_planned, problem)) ||
        (clues->len > 1 &&
         !take_narrow_clue(candidates, clues, RARER_CLUE_LINKS, &is_planned, problem)) ||
        (!by_clicks && !walk_a_clue(candidates, clues, &is_planned, problem)) ||
        !take_narrow_clue(candidates, clues, by_clicks ? MANY_BY_CLICKS : MANY_LINKS, &is_planned,
                          problem))
        return false;
    if (!is_planned)
        add_walk(candidates, by_clicks ? WALK_CLICKS : WALK_LIVE, NULL);
    return !by_clicks || link_index_add_clicks(candidates->known, problem);
}

static int compare_places(const void *a, const void *b, void *filter)
{
    return link_filter_compare(filter, a, b);
}

Candidates *candidates_plan(const LinkFilter *filter, Problem *problem)
{
    g_autoptr(Candidates) candidates = g_new(Candidates, 1);

    *candidates =
        (Candidates){filter, link_places_new(), g_array_new(FALSE, FALSE, sizeof(LinkWalk)),
                     g_ptr_array_new_with_free_func(g_free)};
    if (!plan(candidates, problem))
        return NULL;
    g_array_sort_with_data(candidates->known, compare_places, (void *)filter);
    return g_steal_pointer(&candidates);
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
    g_ptr_array_unref(candidates->terms);
    g_free(candidates);
}
