/* All that visitors have reported about one link. It owns all that it points to. */
#pragma once

#include "model/link.h"

typedef struct {
    int64_t id;
    char *key;
    int64_t count;
    char *reasons; /* one a line, oldest first; only the first twenty are kept */
    Timestamp first_at;
    Timestamp last_at;
    Link *link;       /* in any state; NULL if it is gone */
    char *owner_name; /* NULL if the link is anonymous or its owner is gone */
} Report;

void report_free(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)
