#include "store/links.h"

#include "store/db.h"
#include "store/link_index.h"

#include <string.h>

/* Most new links leave the others at their defaults. */
#define PLAIN_COLUMNS "code, kind, owner_id, url, title, tags, created_at"
#define LINK_COLUMNS                                                                               \
    PLAIN_COLUMNS ", generation, edited_at, expires_at, deleted_at, used_clicks, controls"

enum {
    PLAIN_COLUMN_COUNT = 7,
};

static UserId stored_owner(const Link *link)
{
    return link->deleted_at ? -link->owner_id : link->owner_id;
}

static Link *link_from_row(const DbRows *row)
{
    Link *link = g_new0(Link, 1);
    link->key = g_strdup(db_get_text(row, 0));
    link->kind = (LinkKind)db_get_number(row, 1);
    link->owner_id = ABS(db_get_number(row, 2));
    link->url = g_strdup(db_get_text(row, 3));
    link->title = g_strdup(db_get_text(row, 4));
    link->tags = g_strsplit(db_get_text(row, 5), "\n", -1);
    link->created_at = db_get_number(row, 6);
    link->generation = db_get_number(row, 7);
    link->edited_at = db_get_number(row, 8);
    link->expires_at = db_get_number(row, 9);
    link->deleted_at = db_get_number(row, 10);
    link->used_clicks = db_get_number(row, 11);
    /* Controls that cannot be read may have been a password. */
    if (!link_controls_decode(db_get_text(row, 12), &link->controls))
        link->controls.disabled = true;
    return link;
}

static DbRows *select_by_key(const char *head, const char *tail, const char *const *keys,
                             size_t count, Problem *problem)
{
    g_autoptr(DbBatch) batch = db_batch_new(head, "?", tail);
    for (size_t i = 0; i < count; i++)
        db_batch_add(batch, DB_ARGS(db_text(keys[i])));
    return db_batch_query(batch, problem);
}

bool link_store_read_totals(GHashTable *links, Problem *problem)
{
    guint count = 0;
    g_autofree const char **keys = (const char **)g_hash_table_get_keys_as_array(links, &count);
    g_autoptr(DbRows) rows = select_by_key(
        "SELECT code, clicks, bot_clicks, last_clicked_at FROM link_totals WHERE code IN (", ")",
        keys, count, problem);

    while (rows && db_next(rows)) {
        Link *link = g_hash_table_lookup(links, db_get_text(rows, 0));
        link->totals =
            (ClickTotals){db_get_number(rows, 1), db_get_number(rows, 2), db_get_number(rows, 3)};
    }
    return rows != NULL;
}

GHashTable *link_store_read(const char *const *keys, size_t count, LinkRead how, Problem *problem)
{
    g_autoptr(DbRows) rows =
        select_by_key("SELECT " LINK_COLUMNS " FROM links WHERE code IN (",
                      how & LINK_READ_LOCKED ? ") FOR UPDATE" : ")", keys, count, problem);
    if (!rows)
        return NULL;

    g_autoptr(GHashTable) links =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)link_free);
    while (db_next(rows)) {
        Link *link = link_from_row(rows);
        g_hash_table_replace(links, link->key, link);
    }
    if ((how & LINK_READ_TOTALS) && !link_store_read_totals(links, problem))
        return NULL;
    return g_steal_pointer(&links);
}

GHashTable *link_store_read_places(const GArray *places, LinkRead how, Problem *problem)
{
    g_autofree const char **keys = g_new(const char *, places->len);
    for (guint i = 0; i < places->len; i++)
        keys[i] = g_array_index(places, LinkPlace, i).key;
    return link_store_read(keys, places->len, how, problem);
}

Link *link_store_find(const char *key, LinkRead how, Problem *problem)
{
    g_autoptr(GHashTable) links = link_store_read(&key, 1, how, problem);
    Link *link = NULL;

    if (links && !g_hash_table_steal_extended(links, key, NULL, (void **)&link))
        problem_set(problem, PROBLEM_NOT_FOUND, "there is no such link");
    return link;
}

static gboolean needs_every_column(const void *item, const void *unused G_GNUC_UNUSED)
{
    const Link *link = item;
    g_autofree char *controls = link_controls_encode(&link->controls);
    return link->generation || link->edited_at || link->expires_at || link->deleted_at ||
           link->used_clicks || controls;
}

bool link_store_insert(GPtrArray *links, Problem *problem)
{
    const bool are_plain = !g_ptr_array_find_with_equal_func(links, NULL, needs_every_column, NULL);
    g_autoptr(DbBatch) batch =
        are_plain
            ? db_batch_new("INSERT INTO links (" PLAIN_COLUMNS ") VALUES ", "(?,?,?,?,?,?,?)", "")
            : db_batch_new("INSERT INTO links (" LINK_COLUMNS ") VALUES ",
                           "(?,?,?,?,?,?,?,?,?,?,?,?,?)", "");

    for (guint i = 0; i < links->len; i++) {
        const Link *link = links->pdata[i];
        g_autofree char *tags = g_strjoinv("\n", link->tags);
        g_autofree char *controls = link_controls_encode(&link->controls);
        DbValue row[] = {db_text(link->key),
                         db_number(link->kind),
                         db_number(stored_owner(link)),
                         db_text(link->url),
                         db_text(link->title),
                         db_text(tags),
                         db_number(link->created_at),
                         db_number(link->generation),
                         db_number_or_null(link->edited_at),
                         db_number_or_null(link->expires_at),
                         db_number_or_null(link->deleted_at),
                         db_number(link->used_clicks),
                         db_text(controls),
                         {.type = DB_END}};
        if (are_plain)
            row[PLAIN_COLUMN_COUNT].type = DB_END;
        db_batch_add(batch, row);
    }
    return db_batch_execute(batch, problem);
}

bool link_store_update(const Link *link, Problem *problem)
{
    g_autofree char *tags = g_strjoinv("\n", link->tags);
    g_autofree char *controls = link_controls_encode(&link->controls);

    return db_execute(
        "UPDATE links SET owner_id = ?, generation = ?, url = ?, title = ?, tags = ?, "
        "created_at = ?, edited_at = ?, expires_at = ?, deleted_at = ?, "
        "used_clicks = ?, controls = ? WHERE code = ?",
        DB_ARGS(db_number(stored_owner(link)), db_number(link->generation), db_text(link->url),
                db_text(link->title), db_text(tags), db_number(link->created_at),
                db_number_or_null(link->edited_at), db_number_or_null(link->expires_at),
                db_number_or_null(link->deleted_at), db_number(link->used_clicks),
                db_text(controls), db_text(link->key)),
        problem);
}

bool link_store_remove(const char *key, Problem *problem)
{
    return db_execute("DELETE FROM links WHERE code = ?", DB_ARGS(db_text(key)), problem) &&
           db_execute("DELETE FROM link_totals WHERE code = ?", DB_ARGS(db_text(key)), problem);
}

bool link_store_use_click(const char *key, int64_t max_clicks, int64_t *left, Problem *problem)
{
    g_autoptr(DbRows) taken = db_query("UPDATE links SET used_clicks = used_clicks + 1 "
                                       "WHERE code = ? AND used_clicks < ?",
                                       DB_ARGS(db_text(key), db_number(max_clicks)), problem);
    *left = -1;
    if (!taken || db_affected(taken) == 0)
        return taken != NULL;

    /* The click is taken either way, so a failure here must not refuse the visitor. */
    Problem unread;
    g_autoptr(DbRows) used =
        db_query("SELECT used_clicks FROM links WHERE code = ?", DB_ARGS(db_text(key)), &unread);
    *left = used && db_next(used) ? MAX(max_clicks - db_get_number(used, 0), 0) : max_clicks;
    return true;
}

bool link_store_write_totals(const GPtrArray *links, bool overwrite, Problem *problem)
{
    g_autoptr(DbBatch) batch = db_batch_new(
        "INSERT INTO link_totals (code, owner_id, created_at, clicks, bot_clicks, last_clicked_at) "
        "VALUES ",
        "(?,?,?,?,?,?)",
        overwrite ? " ON DUPLICATE KEY UPDATE owner_id = VALUES(owner_id), "
                    "created_at = VALUES(created_at), clicks = VALUES(clicks), "
                    "bot_clicks = VALUES(bot_clicks), last_clicked_at = VALUES(last_clicked_at)"
                  : " ON DUPLICATE KEY UPDATE code = code");

    for (guint i = 0; i < links->len; i++) {
        const Link *link = links->pdata[i];
        db_batch_add(batch, DB_ARGS(db_text(link->key), db_number(stored_owner(link)),
                                    db_number(link->created_at), db_number(link->totals.clicks),
                                    db_number(link->totals.bot_clicks),
                                    db_number(link->totals.last_clicked_at)));
    }
    return db_batch_execute(batch, problem);
}

bool link_store_hold_totals(const GPtrArray *links, Problem *problem)
{
    g_autoptr(DbBatch) batch = db_batch_new(
        "SELECT code, clicks, bot_clicks FROM link_totals FORCE INDEX (PRIMARY) WHERE code IN (",
        "?", ") FOR UPDATE");
    g_autoptr(GHashTable) expected = g_hash_table_new(g_str_hash, g_str_equal);

    /* This locks the rows whether or not they were there. */
    if (!link_store_write_totals(links, false, problem))
        return false;
    for (guint i = 0; i < links->len; i++) {
        Link *link = links->pdata[i];
        db_batch_add(batch, DB_ARGS(db_text(link->key)));
        g_hash_table_insert(expected, link->key, &link->totals);
    }
    g_autoptr(DbRows) rows = db_batch_query(batch, problem);
    guint unchanged = 0;
    while (rows && db_next(rows)) {
        const ClickTotals *totals = g_hash_table_lookup(expected, db_get_text(rows, 0));
        unchanged += totals->clicks == db_get_number(rows, 1) &&
                     totals->bot_clicks == db_get_number(rows, 2);
    }
    return rows && (unchanged == links->len || db_transaction_start_over(problem));
}
