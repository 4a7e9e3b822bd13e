#include "store/yourls_marks.h"

#include "store/db.h"

#include <string.h>

#define MARK_COLUMNS "code, source, created_at, clicks, last_click_id"

static GHashTable *collect(DbRows *rows, const char **last)
{
    GHashTable *marks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

    *last = NULL;
    while (db_next(rows)) {
        YourlsMark *mark = g_new(YourlsMark, 1);
        *mark =
            (YourlsMark){g_strdup(db_get_text(rows, 0)), db_get_number(rows, 1),
                         db_get_number(rows, 2), db_get_number(rows, 3), db_get_number(rows, 4)};
        g_hash_table_replace(marks, mark->key, mark);
        *last = mark->key;
    }
    return marks;
}

GHashTable *yourls_marks_read(const GPtrArray *keys, bool lock, Problem *problem)
{
    g_autoptr(DbBatch) batch =
        db_batch_new("SELECT " MARK_COLUMNS " FROM yourls_links WHERE code IN (", "?",
                     lock ? ") FOR UPDATE" : ")");
    const char *last = NULL;

    for (guint i = 0; i < keys->len; i++)
        db_batch_add(batch, DB_ARGS(db_text(keys->pdata[i])));
    g_autoptr(DbRows) rows = db_batch_query(batch, problem);
    return rows ? collect(rows, &last) : NULL;
}

GHashTable *yourls_marks_page(int64_t source, const char *after, int limit, const char **last,
                              Problem *problem)
{
    g_autoptr(DbRows) rows =
        db_query("SELECT " MARK_COLUMNS
                 " FROM yourls_links WHERE code > ? AND source = ? ORDER BY code LIMIT ?",
                 DB_ARGS(db_text(after), db_number(source), db_number(limit)), problem);
    return rows ? collect(rows, last) : NULL;
}

bool yourls_marks_exist(bool *do_exist, Problem *problem)
{
    g_autoptr(DbRows) rows = db_query("SELECT code FROM yourls_links LIMIT 1", NULL, problem);
    *do_exist = rows && db_next(rows);
    return rows != NULL;
}

static int compare_keys(const void *a, const void *b)
{
    return strcmp(((const YourlsMark *)a)->key, ((const YourlsMark *)b)->key);
}

bool yourls_marks_write(GArray *marks, Problem *problem)
{
    g_autoptr(DbBatch) batch = db_batch_new(
        "INSERT INTO yourls_links (" MARK_COLUMNS ") VALUES ", "(?,?,?,?,?)",
        " ON DUPLICATE KEY UPDATE source = VALUES(source), created_at = VALUES(created_at), "
        "clicks = VALUES(clicks), last_click_id = VALUES(last_click_id)");

    g_array_sort(marks, compare_keys);
    for (guint i = 0; i < marks->len; i++) {
        const YourlsMark *mark = &g_array_index(marks, YourlsMark, i);
        db_batch_add(batch, DB_ARGS(db_text(mark->key), db_number(mark->source),
                                    db_number(mark->created_at), db_number(mark->clicks),
                                    db_number(mark->last_click_id)));
    }
    return db_batch_execute(batch, problem);
}
