#include "store/imported_rows.h"

#include "store/db.h"

#include <string.h>

static DbValue digest_at(const GArray *rows, guint index)
{
    return db_bytes(g_array_index(rows, ImportedRow, index).digest.bytes, DIGEST_BYTES);
}

static guint hash_digest(const void *bytes)
{
    guint hash = 0;
    memcpy(&hash, bytes, sizeof hash);
    return hash;
}

static gboolean digests_are_equal(const void *a, const void *b)
{
    return memcmp(a, b, DIGEST_BYTES) == 0;
}

bool imported_rows_read(UserId owner_id, GArray *rows, Problem *problem)
{
    g_autoptr(GHashTable) keys = g_hash_table_new(hash_digest, digests_are_equal);
    g_autoptr(DbBatch) batch = db_batch_new(
        "SELECT digest, code FROM imported_rows WHERE owner_id = ? AND digest IN (", "?", ")");

    db_batch_bind_head(batch, DB_ARGS(db_number(owner_id)));
    for (guint i = 0; i < rows->len; i++)
        db_batch_add(batch, DB_ARGS(digest_at(rows, i)));
    g_autoptr(DbRows) found = db_batch_query(batch, problem);
    if (!found)
        return false;
    while (db_next(found))
        g_hash_table_insert(keys, (void *)db_get_text(found, 0), (void *)db_get_text(found, 1));
    for (guint i = 0; i < rows->len; i++) {
        ImportedRow *row = &g_array_index(rows, ImportedRow, i);
        row->key = g_strdup(g_hash_table_lookup(keys, row->digest.bytes));
    }
    return true;
}

bool imported_rows_add(UserId owner_id, const GArray *rows, Problem *problem)
{
    g_autoptr(DbBatch) batch =
        db_batch_new("INSERT INTO imported_rows (owner_id, digest, code) VALUES ", "(?,?,?)", "");

    for (guint i = 0; i < rows->len; i++)
        db_batch_add(batch, DB_ARGS(db_number(owner_id), digest_at(rows, i),
                                    db_text(g_array_index(rows, ImportedRow, i).key)));
    return db_batch_execute(batch, problem) ||
           (problem->kind == PROBLEM_TAKEN &&
            problem_set(problem, PROBLEM_UNAVAILABLE,
                        "another import is bringing the same rows; run this one again after it"));
}
