#include "links/totals.h"

bool links_totals(UserId owner_id, const char *tag, OwnerTotals *totals, Problem *problem)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(tag ? tag : ""));
    return owner_totals_read(owner_id, trimmed, totals, problem);
}

GStrv links_tags(UserId owner_id, int limit, Problem *problem)
{
    return owner_tags_read(owner_id, limit, problem);
}
