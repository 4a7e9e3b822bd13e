/* Adding clicks to link_totals and owner_totals. */
#include "store/click_totals.h"

#include "store/db.h"
#include "store/owner_totals.h"

bool click_totals_add(LinkClicks *const *clicks, size_t count, Problem *problem)
{
    g_autoptr(GArray) links = clicked_links_lock(clicks, count, false, problem);
    if (!links)
        return false;

    g_autoptr(OwnerTally) tally = owner_tally_new();
    g_autoptr(DbBatch) batch = db_batch_new(
        "INSERT INTO link_totals (code, owner_id, created_at, clicks, bot_clicks, last_clicked_at) "
        "VALUES ",
        "(?,?,?,?,?,?)",
        " ON DUPLICATE KEY UPDATE clicks = clicks + VALUES(clicks), "
        "bot_clicks = bot_clicks + VALUES(bot_clicks), "
        "last_clicked_at = GREATEST(last_clicked_at, VALUES(last_clicked_at))");
    for (guint i = 0; i < links->len; i++) {
        const ClickedLink *link = &g_array_index(links, ClickedLink, i);
        const ClickTotals *totals = &link->clicks->totals;
        db_batch_add(batch, DB_ARGS(db_bytes(link->clicks->key, strlen(link->clicks->key)),
                                    db_number(link->owner_id), db_number(link->created_at),
                                    db_number(totals->clicks), db_number(totals->bot_clicks),
                                    db_number(totals->last_clicked_at)));
        if (link->owner_id > 0)
            owner_tally_add(tally, link->owner_id, (const char *const *)link->tags,
                            (OwnerTotals){0, totals->clicks, totals->bot_clicks});
    }
    return db_batch_execute(batch, problem) && owner_tally_write(tally, problem);
}
