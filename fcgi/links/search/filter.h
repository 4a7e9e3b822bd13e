/* A list's query, checked: which links it wants, and from where on. */
#pragma once

#include "links/list.h"
#include "store/link_index.h"

typedef struct {
    UserId owner_id;
    LinkSort sort;
    int limit;
    GPtrArray *words; /* terms; NULL without a search */
    char *tag;        /* folded, or NULL */
    const char *url;  /* or NULL */
    bool has_domain;
    char *domain; /* NULL for the main one */
    bool has_state;
    LinkState state;
    LinkPlace after; /* its key is NULL on the first page */
    Timestamp now;
} LinkFilter;

bool link_filter_read(LinkFilter *filter, const LinkQuery *query, Problem *problem);
void link_filter_clear(LinkFilter *filter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LinkFilter, link_filter_clear)

bool link_filter_accepts(const LinkFilter *filter, const Link *link);
bool link_filter_is_by_clicks(const LinkFilter *filter);
bool link_filter_wants_deleted(const LinkFilter *filter);
bool link_filter_is_ascending(const LinkFilter *filter);
/* Below zero if `a` comes first in this filter's order. */
int link_filter_compare(const LinkFilter *filter, const LinkPlace *a, const LinkPlace *b);

/* A place as opaque URL-safe text. The caller frees it, and the decoded key. */
char *link_cursor_encode(LinkSort sort, const LinkPlace *place);
bool link_cursor_decode(const char *cursor, LinkSort sort, LinkPlace *place, Problem *problem);
