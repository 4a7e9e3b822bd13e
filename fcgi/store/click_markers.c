/* The click_markers table. */
#include "store/click_markers.h"

#include "store/db.h"

bool click_markers_read(Fold fold, ClickMarker *markers, size_t count, GStringChunk *keys,
                        Problem *problem)
{
    g_autoptr(GHashTable) by_segment = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(DbBatch) batch = db_batch_new("SELECT segment, done_to, round_to, last_key "
                                            "FROM click_markers WHERE fold = ? AND segment IN (",
                                            "?", ") FOR UPDATE");
    db_batch_bind_head(batch, DB_ARGS(db_number(fold)));
    for (size_t i = 0; i < count; i++) {
        g_hash_table_insert(by_segment, markers[i].segment.text, &markers[i]);
        db_batch_add(batch, DB_ARGS(db_text(markers[i].segment.text)));
    }
    g_autoptr(DbRows) rows = db_batch_query(batch, problem);
    while (rows && db_next(rows)) {
        ClickMarker *marker = g_hash_table_lookup(by_segment, db_get_text(rows, 0));
        marker->done_to = (uint32_t)db_get_number(rows, 1);
        marker->round_to = (uint32_t)db_get_number(rows, 2);
        marker->last_key = g_string_chunk_insert_const(keys, db_get_text(rows, 3));
    }
    return rows != NULL;
}

bool click_markers_move(Fold fold, const ClickMarker *from, const ClickMarker *to, size_t count,
                        Problem *problem)
{
    g_autoptr(GStringChunk) keys = g_string_chunk_new(64);
    g_autofree ClickMarker *stored = g_memdup2(from, count * sizeof *from);
    if (!click_markers_read(fold, stored, count, keys, problem))
        return false;

    g_autoptr(DbBatch) batch = db_batch_new(
        "INSERT INTO click_markers (segment, fold, done_to, round_to, last_key) VALUES ",
        "(?, ?, ?, ?, ?)",
        " ON DUPLICATE KEY UPDATE done_to = VALUES(done_to), round_to = VALUES(round_to), "
        "last_key = VALUES(last_key)");
    for (size_t i = 0; i < count; i++) {
        if (stored[i].done_to != from[i].done_to || stored[i].round_to != from[i].round_to ||
            !g_str_equal(stored[i].last_key, from[i].last_key))
            return problem_set(problem, PROBLEM_UNAVAILABLE,
                               "the marker of segment %s moved during a fold, which will restart",
                               from[i].segment.text);
        db_batch_add(batch,
                     DB_ARGS(db_text(to[i].segment.text), db_number(fold), db_number(to[i].done_to),
                             db_number(to[i].round_to), db_text(to[i].last_key)));
    }
    return db_batch_execute(batch, problem);
}

bool click_markers_retire(const SegmentName *segments, size_t count, Problem *problem)
{
    g_autoptr(DbBatch) batch =
        db_batch_new("UPDATE click_markers SET expires_at = ? WHERE segment IN (", "?", ")");
    db_batch_bind_head(batch, DB_ARGS(db_number(g_get_real_time() + G_TIME_SPAN_DAY)));
    for (size_t i = 0; i < count; i++)
        db_batch_add(batch, DB_ARGS(db_text(segments[i].text)));
    return db_batch_execute(batch, problem);
}

bool click_markers_sweep(Problem *problem)
{
    return db_delete_expired("click_markers", problem);
}
