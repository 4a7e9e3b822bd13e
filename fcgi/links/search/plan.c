#include "links/search/plan.h"

#include "links/search/terms.h"

#include <string.h>

enum {
    FEW_LINKS = 200,    /* sorted here sooner than walked */
    MANY_LINKS = 20000, /* a clue that matches more is dense enough to walk past the rest */
    MANY_BY_CLICKS = 3000,
    COMMON_TERM_LINKS = 50,
    MAX_WALKS = 12,
    MAX_SURVEY_READS = 16,
    MAX_WORDS_TRIED = 6,
};

/* No term holds either byte. */
#define BEFORE_ANY_ENDING "\x01"
#define AFTER_ANY_ENDING "\xFF"

/* One condition of the filter, as a term or the start of terms. */
typedef struct {
    char *term;
    char *end; /* of its range */
    bool is_prefix;
    Candidates *matches; /* NULL while they are unknown, or too many */
} Clue;

static void clear_clue(void *item)
{
    Clue *clue = item;
    g_free(clue->term);
    g_free(clue->end);
    g_clear_pointer(&clue->matches, candidates_free);
}

static void add_clue(GArray *clues, char *term, bool is_prefix)
{
    char *end = g_strconcat(term, is_prefix ? AFTER_ANY_ENDING : BEFORE_ANY_ENDING, NULL);
    g_array_append_vals(clues, &(Clue){term, end, is_prefix, NULL}, 1);
}

static int compare_lengths(const void *first, const void *second)
{
    return (int)strlen(*(char *const *)second) - (int)strlen(*(char *const *)first);
}

static GArray *gather_clues(const LinkFilter *filter)
{
    GArray *clues = g_array_new(FALSE, FALSE, sizeof(Clue));

    g_array_set_clear_func(clues, clear_clue);
    if (filter->url)
        add_clue(clues, term_of_url(filter->url), false);
    if (filter->words)
        g_ptr_array_sort(filter->words, compare_lengths); /* long words tend to be rare */
    for (guint i = 0; filter->words && i < MIN(filter->words->len, MAX_WORDS_TRIED); i++) {
        if (term_is_indexed(filter->words->pdata[i]))
            add_clue(clues, g_strdup(filter->words->pdata[i]), true);
    }
    if (filter->has_state && term_of_state(filter->state))
        add_clue(clues, g_strdup(term_of_state(filter->state)), false);
    if (filter->tag)
        add_clue(clues, term_of_tag(filter->tag), false);
    return clues;
}

/* Reads the rare terms of a clue, and notes the common ones to walk, since each is in order of
 * time. Among a million links, "com" also starts some thirty codes. */
static bool survey(const LinkFilter *filter, Clue *clue, Problem *problem)
{
    g_autoptr(Candidates) matches = candidates_new(filter);
    g_autofree char *first = g_strdup(clue->term);
    GArray *known = matches->known;

    for (int reads = 0; reads < MAX_SURVEY_READS && matches->walks->len <= MAX_WALKS; reads++) {
        const guint start = known->len;
        LastTerm last;
        const bool is_read = link_index_read_range(&(TermRange){filter->owner_id, first, clue->end},
                                                   FEW_LINKS + 1, known, &last, problem);
        g_free(first);
        first = last.term;
        if (!is_read)
            return false;
        if (known->len - start <= FEW_LINKS) {
            clue->matches = g_steal_pointer(&matches);
            break;
        }
        g_array_set_size(known, known->len - last.count);
        if (last.count >= COMMON_TERM_LINKS) {
            candidates_add_walk(matches, WALK_TERM, last.term);
            first = g_strconcat(last.term, BEFORE_ANY_ENDING, NULL);
            g_free(last.term);
        }
    }
    return true;
}

static bool read_whole(const LinkFilter *filter, Clue *clue, int most, Problem *problem)
{
    const TermRange range = {filter->owner_id, clue->term, clue->end};
    bool has_more = false;
    LastTerm last;

    if (!link_index_range_exceeds(&range, most, &has_more, problem))
        return false;
    if (has_more)
        return true;
    clue->matches = candidates_new(filter);
    /* Links that are indexed meanwhile must not push others out. */
    const bool is_read =
        link_index_read_range(&range, INT_MAX, clue->matches->known, &last, problem);
    g_free(last.term);
    return is_read;
}

/* Gives each clue its matches, until one has only a few. */
static bool follow_clues(const LinkFilter *filter, GArray *clues, Problem *problem)
{
    const bool by_clicks = link_filter_is_by_clicks(filter);
    Clue *const all = (Clue *)clues->data;

    for (guint i = 0; i < clues->len; i++) {
        Clue *clue = &all[i];
        if (by_clicks ? !read_whole(filter, clue, MANY_BY_CLICKS, problem)
                      : !survey(filter, clue, problem))
            return false;
        if (clue->matches && clue->matches->walks->len == 0 &&
            clue->matches->known->len <= FEW_LINKS)
            return true;
    }
    for (guint i = 0; !by_clicks && i < clues->len; i++) {
        if (!all[i].matches && !read_whole(filter, &all[i], MANY_LINKS, problem))
            return false;
    }
    return true;
}

/* Lower is narrower: how few the matches are or, if they are many, how far back the next few go. */
static bool measure_width(Candidates *matches, int64_t *width, Problem *problem)
{
    const LinkPlace *after = &matches->filter->after;

    *width = matches->known->len;
    if (link_filter_is_by_clicks(matches->filter))
        return true;
    candidates_sort(matches);
    g_autoptr(GArray) next =
        candidates_next(matches, after->key ? after : NULL, FEW_LINKS, problem);
    if (next)
        *width =
            next->len < FEW_LINKS ? next->len : g_array_index(next, LinkPlace, FEW_LINKS - 1).at;
    return next != NULL;
}

static bool find_narrowest(GArray *clues, Clue **narrowest, Problem *problem)
{
    g_autoptr(GPtrArray) usable = g_ptr_array_new();
    int64_t least = INT64_MAX;

    for (guint i = 0; i < clues->len; i++) {
        if (g_array_index(clues, Clue, i).matches)
            g_ptr_array_add(usable, &g_array_index(clues, Clue, i));
    }
    *narrowest = NULL;
    for (guint i = 0; i < usable->len; i++) {
        Clue *clue = usable->pdata[i];
        int64_t width = 0;
        if (usable->len > 1 && !measure_width(clue->matches, &width, problem))
            return false;
        if (width < least)
            *narrowest = clue;
        least = MIN(least, width);
    }
    return true;
}

static Candidates *walk_of(const LinkFilter *filter, WalkIndex index, const char *term)
{
    Candidates *candidates = candidates_new(filter);
    candidates_add_walk(candidates, index, term);
    return candidates;
}

static Candidates *plan_indexed(const LinkFilter *filter, GArray *clues, Problem *problem)
{
    const bool by_clicks = link_filter_is_by_clicks(filter);
    const Clue *only = clues->len == 1 ? &g_array_index(clues, Clue, 0) : NULL;
    Clue *narrowest = NULL;

    if (filter->owner_id == OWNER_ANY)
        return walk_of(filter, WALK_TERM, TERM_ALL);
    /* A single term is walked as quickly as it is surveyed. */
    if (only && !only->is_prefix && !by_clicks)
        return walk_of(filter, WALK_TERM, only->term);
    if (!follow_clues(filter, clues, problem) || !find_narrowest(clues, &narrowest, problem))
        return NULL;
    return narrowest ? g_steal_pointer(&narrowest->matches)
                     : walk_of(filter, by_clicks ? WALK_CLICKS : WALK_LIVE, NULL);
}

Candidates *plan_candidates(const LinkFilter *filter, Problem *problem)
{
    const bool by_clicks = link_filter_is_by_clicks(filter);

    if (filter->words && filter->words->len == 0)
        return candidates_new(filter);
    if (filter->owner_id != OWNER_ANY && link_filter_wants_deleted(filter))
        return walk_of(filter, WALK_DELETED, NULL);

    g_autoptr(GArray) clues = gather_clues(filter);
    g_autoptr(GArray) pending = link_places_new();
    /* Before the terms, so that a link which is being indexed is in one or the other. */
    if ((clues->len > 0 || by_clicks || filter->owner_id == OWNER_ANY) &&
        !link_index_pending(filter->owner_id, filter->url, pending, problem))
        return NULL;

    g_autoptr(Candidates) candidates = plan_indexed(filter, clues, problem);
    if (!candidates)
        return NULL;
    g_array_append_vals(candidates->known, pending->data, pending->len);
    g_array_set_clear_func(pending, NULL); /* its keys have moved */
    if (by_clicks && !link_index_add_clicks(candidates->known, problem))
        return NULL;
    candidates_sort(candidates);
    return g_steal_pointer(&candidates);
}
