/* Links as the rows of a list. */
#pragma once

#include "pages/html.h"

typedef struct {
    const char *list_path;   /* where a tag leads */
    bool is_selectable;      /* each row has a checkbox named `key` */
    GHashTable *owner_names; /* by UserId, or NULL to show none */
} LinkRowStyle;

void link_rows_write(Page *page, const GPtrArray *links, const LinkRowStyle *style);
