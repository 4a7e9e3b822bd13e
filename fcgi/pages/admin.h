/* The frame of the admins' pages. */
#pragma once

#include "pages/html.h"

typedef enum {
    ADMIN_USERS,
    ADMIN_LINKS,
    ADMIN_REPORTS,
    ADMIN_DOMAINS,
    ADMIN_BLOCKLIST,
    ADMIN_TAB_COUNT,
} AdminTab;

Page admin_page_begin(Request *request, AdminTab tab, const Problem *refusal);
/* A narrow page about one thing that the tab lists, with the way back. */
Page admin_page_begin_below(Request *request, AdminTab tab, const char *title,
                            const Problem *refusal);
