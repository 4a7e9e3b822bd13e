/* "My links": pages by key, so that none costs more as the tables grow. */
#pragma once

#include "model/link.h"

enum {
    LINK_PAGE_DEFAULT = 50,
    LINK_PAGE_MAX = 1000,
    LINK_TOTAL_UNKNOWN = -1,
};

typedef enum {
    LINK_SORT_NEWEST,
    LINK_SORT_MOST_CLICKS,
    LINK_SORT_OLDEST,        /* without filters, but for the deleted state */
    LINK_SORT_FEWEST_CLICKS, /* without filters */
} LinkSort;

/* Text that is NULL or "" does not filter. */
typedef struct {
    UserId owner_id; /* OWNER_ANY lists everybody's, newest first */
    const char *search;
    const char *tag;
    const char *state;  /* a link_state_name(); without one, all but the deleted */
    const char *url;    /* the exact destination, as stored */
    const char *domain; /* a host as typed, the main one too */
    LinkSort sort;
    int limit; /* 0 is LINK_PAGE_DEFAULT */
    const char *cursor;
} LinkQuery;

typedef struct {
    GPtrArray *links; /* with their totals */
    char *
        next_cursor; /* NULL at the end. A filter that matches rarely may give a short page first */
    int64_t total;   /* LINK_TOTAL_UNKNOWN under any filter but a tag, and for OWNER_ANY */
} LinkPage;

bool links_list(const LinkQuery *query, LinkPage *page, Problem *problem);
void link_page_clear(LinkPage *page);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LinkPage, link_page_clear)

/* "created", which NULL and "" mean too, or "clicks". */
bool link_sort_parse(const char *name, LinkSort *sort, Problem *problem);
/* As the API shows it. */
json_object *link_page_to_json(const LinkPage *page);
