#include "store/owner_totals.h"

#include "store/db.h"

#include <string.h>
#include <unistd.h>

enum {
    SLOT_COUNT = 16,
};

typedef struct {
    UserId owner_id;
    char *tag;
    OwnerTotals amounts;
} Scope;

struct OwnerTally {
    GTree *scopes; /* in key order, so that writers lock rows in one order */
};

GStrv owner_scopes(const char *const *tags)
{
    const guint count = g_strv_length((GStrv)tags);
    GStrv scopes = g_new0(char *, count + 2);

    scopes[0] = g_strdup("");
    for (guint i = 0; i < count; i++)
        scopes[i + 1] = link_tag_fold(tags[i]);
    return scopes;
}

static int compare_scopes(const void *first, const void *second, void *unused G_GNUC_UNUSED)
{
    const Scope *a = first;
    const Scope *b = second;
    if (a->owner_id != b->owner_id)
        return a->owner_id < b->owner_id ? -1 : 1;
    return strcmp(a->tag, b->tag);
}

static void free_scope(void *scope)
{
    g_free(((Scope *)scope)->tag);
    g_free(scope);
}

OwnerTally *owner_tally_new(void)
{
    OwnerTally *tally = g_new(OwnerTally, 1);
    tally->scopes = g_tree_new_full(compare_scopes, NULL, free_scope, NULL);
    return tally;
}

void owner_tally_add(OwnerTally *tally, UserId owner_id, const char *const *tags,
                     OwnerTotals amounts)
{
    g_auto(GStrv) names = owner_scopes(tags);

    for (GStrv name = names; *name; name++) {
        Scope *scope = g_tree_lookup(tally->scopes, &(Scope){.owner_id = owner_id, .tag = *name});
        if (!scope) {
            scope =
                g_memdup2(&(Scope){.owner_id = owner_id, .tag = g_strdup(*name)}, sizeof *scope);
            g_tree_insert(tally->scopes, scope, scope);
        }
        scope->amounts.links += amounts.links;
        scope->amounts.clicks += amounts.clicks;
        scope->amounts.bot_clicks += amounts.bot_clicks;
    }
}

bool owner_tally_write(OwnerTally *tally, Problem *problem)
{
    const int slot = gettid() % SLOT_COUNT;
    g_autoptr(DbBatch) batch = db_batch_new(
        "INSERT INTO owner_totals (owner_id, tag, slot, links, clicks, bot_clicks) VALUES ",
        "(?,?,?,?,?,?)",
        " ON DUPLICATE KEY UPDATE links = links + VALUES(links), clicks = clicks + VALUES(clicks), "
        "bot_clicks = bot_clicks + VALUES(bot_clicks)");

    for (GTreeNode *node = g_tree_node_first(tally->scopes); node; node = g_tree_node_next(node)) {
        const Scope *scope = g_tree_node_key(node);
        const OwnerTotals *amounts = &scope->amounts;
        if (amounts->links || amounts->clicks || amounts->bot_clicks)
            db_batch_add(batch,
                         DB_ARGS(db_number(scope->owner_id), db_text(scope->tag), db_number(slot),
                                 db_number(amounts->links), db_number(amounts->clicks),
                                 db_number(amounts->bot_clicks)));
    }
    return db_batch_execute(batch, problem);
}

void owner_tally_free(OwnerTally *tally)
{
    g_tree_unref(tally->scopes);
    g_free(tally);
}

bool owner_totals_read(UserId owner_id, const char *tag, OwnerTotals *totals, Problem *problem)
{
    g_autofree char *scope = link_tag_fold(tag ? tag : "");
    g_autoptr(DbRows) rows = db_query("SELECT SUM(links), SUM(clicks), SUM(bot_clicks) "
                                      "FROM owner_totals WHERE owner_id = ? AND tag = ?",
                                      DB_ARGS(db_number(owner_id), db_text(scope)), problem);
    if (!rows || !db_next(rows))
        return false;
    *totals = (OwnerTotals){db_get_number(rows, 0), db_get_number(rows, 1), db_get_number(rows, 2)};
    return true;
}

GStrv owner_tags_read(UserId owner_id, int limit, Problem *problem)
{
    g_autoptr(DbRows) rows =
        db_query("SELECT tag FROM owner_totals WHERE owner_id = ? AND tag > '' "
                 "GROUP BY tag HAVING SUM(links) > 0 ORDER BY tag LIMIT ?",
                 DB_ARGS(db_number(owner_id), db_number(limit)), problem);
    if (!rows)
        return NULL;

    GStrv tags = g_new0(char *, db_row_count(rows) + 1);
    for (size_t i = 0; db_next(rows); i++)
        tags[i] = g_strdup(db_get_text(rows, 0));
    return tags;
}

bool owner_totals_erase(UserId owner_id, Problem *problem)
{
    return db_execute("DELETE FROM owner_totals WHERE owner_id = ?", DB_ARGS(db_number(owner_id)),
                      problem);
}
