#include "store/reports.h"

#include "store/db.h"

enum {
    REASONS_KEPT = 20,
};

bool report_row_add(const char *key, const char *reason, Problem *problem)
{
    const DbValue now = db_number(g_get_real_time());
    g_autofree char *next_line = g_strconcat("\n", reason, NULL);

    return db_execute(
        "INSERT INTO reports (code, times, reasons, first_at, last_at) VALUES (?, 1, ?, ?, ?) "
        "ON DUPLICATE KEY UPDATE reasons = IF(times < ?, CONCAT(reasons, ?), reasons), "
        "times = times + 1, last_at = ?",
        DB_ARGS(db_text(key), db_text(reason), now, now, db_number(REASONS_KEPT),
                db_text(next_line), now),
        problem);
}

GPtrArray *report_rows_page(int64_t after_id, int limit, Problem *problem)
{
    g_autoptr(DbRows) rows = db_query("SELECT id, code, times, reasons, first_at, last_at "
                                      "FROM reports WHERE id > ? ORDER BY id LIMIT ?",
                                      DB_ARGS(db_number(after_id), db_number(limit)), problem);
    if (!rows)
        return NULL;

    GPtrArray *reports = g_ptr_array_new_with_free_func((GDestroyNotify)report_free);
    while (db_next(rows)) {
        Report *report = g_new(Report, 1);
        *report = (Report){
            .id = db_get_number(rows, 0),
            .key = g_strdup(db_get_text(rows, 1)),
            .count = db_get_number(rows, 2),
            .reasons = g_strdup(db_get_text(rows, 3)),
            .first_at = db_get_number(rows, 4),
            .last_at = db_get_number(rows, 5),
        };
        g_ptr_array_add(reports, report);
    }
    return reports;
}

bool report_row_delete(int64_t id, Problem *problem)
{
    return db_execute("DELETE FROM reports WHERE id = ?", DB_ARGS(db_number(id)), problem);
}
