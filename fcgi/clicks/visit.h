/* What history keeps of one click, whether it comes from the journal or from an import. */
#pragma once

#include "clicks/agent.h"
#include "store/click_day.h"

typedef struct {
    Timestamp at;
    Agent agent;
    const char *referrer_host; /* in any letter case; empty for a direct visit */
    size_t referrer_length;
    const char *country; /* two bytes, unless it is "" */
} Visit;

/* Returns by how many bytes `days` grew. A time outside the years 1970 to 2199 is left out. */
ptrdiff_t visit_count(const Visit *visit, ClickDays *days);
