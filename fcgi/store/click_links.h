/* Clicks on their way to a link, and the lock that orders them with changes to that link. */
#pragma once

#include "model/link.h"
#include "store/click_day.h"

typedef struct {
    ClickTotals totals;
    ClickDays days;
    uint32_t generation;
    bool is_for_any_generation;
    char key[];
} LinkClicks;

LinkClicks *link_clicks_new(const char *key, uint32_t generation);
void link_clicks_free(void *clicks);
/* The values of a table of LinkClicks, in key order, in an array that borrows them. */
GPtrArray *link_clicks_sorted(GHashTable *table);

typedef struct {
    const LinkClicks *clicks;
    UserId owner_id; /* negative while the link is deleted */
    Timestamp created_at;
    GStrv tags;
} ClickedLink;

/* Inside a transaction, locks the links of `clicks`, which are in key order. The result is an
 * array of ClickedLink in that order, without those that are gone or of another generation. */
GArray *clicked_links_lock(LinkClicks *const *clicks, size_t count, bool is_exclusive,
                           Problem *problem);
