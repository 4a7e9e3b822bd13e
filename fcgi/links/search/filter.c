#include "links/search/filter.h"

#include "links/search/terms.h"
#include "links/short_url.h"

#include <inttypes.h>
#include <sodium.h>
#include <string.h>

enum {
    MAX_SEARCH_BYTES = 2000,
    MAX_CURSOR_BYTES = LINK_KEY_MAX_BYTES + 64,
    BASE64_VARIANT = sodium_base64_VARIANT_URLSAFE_NO_PADDING,
};

char *link_cursor_encode(LinkSort sort, const LinkPlace *place)
{
    g_autofree char *text = g_strdup_printf("%d %" PRId64 " %" PRId64 " %s", sort, place->clicks,
                                            place->at, place->key);
    const size_t size = sodium_base64_encoded_len(strlen(text), BASE64_VARIANT);
    return sodium_bin2base64(g_malloc(size), size, (const uint8_t *)text, strlen(text),
                             BASE64_VARIANT);
}

bool link_cursor_decode(const char *cursor, LinkSort sort, LinkPlace *place, Problem *problem)
{
    char text[MAX_CURSOR_BYTES + 1] = "";
    int64_t its_sort = 0;
    const bool is_text = sodium_base642bin((uint8_t *)text, MAX_CURSOR_BYTES, cursor,
                                           strlen(cursor), NULL, NULL, NULL, BASE64_VARIANT) == 0 &&
                         g_utf8_validate(text, -1, NULL);
    g_auto(GStrv) parts = g_strsplit(is_text ? text : "", " ", 4);

    if (g_strv_length(parts) != 4 ||
        !g_ascii_string_to_signed(parts[0], 10, sort, sort, &its_sort, NULL) ||
        !g_ascii_string_to_signed(parts[1], 10, 0, INT64_MAX, &place->clicks, NULL) ||
        !g_ascii_string_to_signed(parts[2], 10, INT64_MIN, INT64_MAX, &place->at, NULL))
        return problem_invalid(problem, "cursor", "is not a next_cursor of a list in this order");
    place->key = g_strdup(parts[3]);
    return true;
}

static bool is_set(const char *text)
{
    return text && *text;
}

static bool read_search(LinkFilter *filter, const char *search, Problem *problem)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(search ? search : ""));

    if (strlen(trimmed) > MAX_SEARCH_BYTES)
        return problem_invalid(problem, "q", "is longer than %d bytes", MAX_SEARCH_BYTES);

    /* A pasted short URL, of any domain, means its code. */
    g_autofree char *key = strstr(trimmed, "://") ? short_url_key(trimmed) : NULL;
    if (*trimmed)
        filter->words = terms_of_text(key ? link_key_code(key) : trimmed);
    return true;
}

static bool read_state(LinkFilter *filter, const char *name, Problem *problem)
{
    filter->has_state = is_set(name);
    for (filter->state = 0; filter->has_state && filter->state <= LINK_DELETED; filter->state++) {
        if (strcmp(name, link_state_name(filter->state)) == 0)
            return true;
    }
    return !filter->has_state ||
           problem_invalid(problem, "state",
                           "must be active, scheduled, ended, disabled, banned or deleted");
}

bool link_filter_read(LinkFilter *filter, const LinkQuery *query, Problem *problem)
{
    *filter = (LinkFilter){
        .owner_id = query->owner_id,
        .sort = query->owner_id == OWNER_ANY ? LINK_SORT_NEWEST : query->sort,
        .limit = query->limit ? query->limit : LINK_PAGE_DEFAULT,
        .tag = is_set(query->tag) ? g_strstrip(link_tag_fold(query->tag)) : NULL,
        .url = is_set(query->url) ? query->url : NULL,
        .has_domain = is_set(query->domain),
        .domain = link_domain_canonical(query->domain),
        .now = g_get_real_time(),
    };
    if (!is_set(filter->tag))
        g_clear_pointer(&filter->tag, g_free);
    if (filter->limit < 1 || filter->limit > LINK_PAGE_MAX)
        return problem_invalid(problem, "limit", "must be from 1 to %d", LINK_PAGE_MAX);
    return read_search(filter, query->search, problem) &&
           read_state(filter, query->state, problem) &&
           (!is_set(query->cursor) ||
            link_cursor_decode(query->cursor, filter->sort, &filter->after, problem));
}

void link_filter_clear(LinkFilter *filter)
{
    g_clear_pointer(&filter->words, g_ptr_array_unref);
    g_free(filter->tag);
    g_free(filter->domain);
    g_free(filter->after.key);
}

static bool has_tag(const Link *link, const char *wanted)
{
    for (GStrv tag = link->tags; *tag; tag++) {
        g_autofree char *folded = link_tag_fold(*tag);
        if (strcmp(folded, wanted) == 0)
            return true;
    }
    return false;
}

static bool is_on_domain(const Link *link, const char *wanted)
{
    g_autofree char *domain = link_key_domain(link->key);
    return g_strcmp0(domain, wanted) == 0;
}

static gboolean starts_with(const void *word, const void *prefix)
{
    return g_str_has_prefix(word, prefix);
}

static bool has_words(const Link *link, const GPtrArray *wanted)
{
    g_autoptr(GPtrArray) words = terms_of_link_text(link);
    for (guint i = 0; i < wanted->len; i++) {
        if (!g_ptr_array_find_with_equal_func(words, wanted->pdata[i], starts_with, NULL))
            return false;
    }
    return wanted->len > 0;
}

bool link_filter_accepts(const LinkFilter *filter, const Link *link)
{
    const LinkState state = link_state(link, filter->now);

    return link->kind != LINK_POINTER && !link_is_purged(link) &&
           (filter->owner_id == OWNER_ANY || link->owner_id == filter->owner_id) &&
           (filter->has_state ? state == filter->state : state != LINK_DELETED) &&
           (!filter->url || strcmp(link->url, filter->url) == 0) &&
           (!filter->has_domain || is_on_domain(link, filter->domain)) &&
           (!filter->tag || has_tag(link, filter->tag)) &&
           (!filter->words || has_words(link, filter->words));
}

bool link_filter_is_by_clicks(const LinkFilter *filter)
{
    return !link_filter_wants_deleted(filter) &&
           (filter->sort == LINK_SORT_MOST_CLICKS || filter->sort == LINK_SORT_FEWEST_CLICKS);
}

bool link_filter_wants_deleted(const LinkFilter *filter)
{
    return filter->has_state && filter->state == LINK_DELETED;
}

int link_filter_compare(const LinkFilter *filter, const LinkPlace *a, const LinkPlace *b)
{
    int order = (a->clicks > b->clicks) - (a->clicks < b->clicks);
    if (order == 0)
        order = (a->at > b->at) - (a->at < b->at);
    if (order == 0)
        order = strcmp(a->key, b->key);
    return link_filter_is_ascending(filter) ? order : -order;
}

bool link_filter_is_ascending(const LinkFilter *filter)
{
    return filter->sort == LINK_SORT_OLDEST || filter->sort == LINK_SORT_FEWEST_CLICKS;
}
