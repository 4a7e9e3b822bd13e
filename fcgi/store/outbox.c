#include "store/outbox.h"

#include "store/db.h"

static void clear_row(void *row)
{
    g_free(((OutboxRow *)row)->key);
}

GArray *outbox_rows_new(void)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(OutboxRow));
    g_array_set_clear_func(rows, clear_row);
    return rows;
}

static bool run_for_rows(DbBatch *batch, const GArray *rows, Problem *problem)
{
    for (guint i = 0; i < rows->len; i++) {
        const OutboxRow *row = &g_array_index(rows, OutboxRow, i);
        db_batch_add(batch, DB_ARGS(db_number(row->expires_at), db_text(row->key)));
    }
    return db_batch_execute(batch, problem);
}

bool outbox_add(const GArray *rows, Problem *problem)
{
    g_autoptr(DbBatch) batch = db_batch_new("INSERT INTO cache_outbox (expires_at, code) VALUES ",
                                            "(?,?)", " ON DUPLICATE KEY UPDATE code = code");
    return run_for_rows(batch, rows, problem);
}

bool outbox_remove(const GArray *rows, Problem *problem)
{
    g_autoptr(DbBatch) batch =
        db_batch_new_any("DELETE FROM cache_outbox WHERE ", "(expires_at = ? AND code = ?)", "");
    return run_for_rows(batch, rows, problem);
}

GArray *outbox_read(const OutboxRow *after, int limit, Problem *problem)
{
    const DbValue expires_at = db_number(after ? after->expires_at : INT64_MAX);
    g_autoptr(DbRows) found =
        db_query("SELECT expires_at, code FROM cache_outbox "
                 "WHERE expires_at > ? AND (expires_at < ? OR (expires_at = ? AND code < ?)) "
                 "ORDER BY expires_at DESC, code DESC LIMIT ?",
                 DB_ARGS(db_number(g_get_real_time()), expires_at, expires_at,
                         db_text(after ? after->key : ""), db_number(limit)),
                 problem);
    if (!found)
        return NULL;

    GArray *rows = outbox_rows_new();
    while (db_next(found)) {
        const OutboxRow row = {db_get_number(found, 0), g_strdup(db_get_text(found, 1))};
        g_array_append_val(rows, row);
    }
    return rows;
}

bool outbox_sweep(Problem *problem)
{
    return db_delete_expired("cache_outbox", problem);
}
