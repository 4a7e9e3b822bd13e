#include "store/throttles.h"

#include "store/db.h"

static bool read_at(const Digest *digest, Timestamp now, ThrottleCount *count, Problem *problem)
{
    g_autoptr(DbRows) rows =
        db_query("SELECT used, expires_at FROM throttles WHERE digest = ? AND expires_at > ?",
                 DB_ARGS(db_bytes(digest, sizeof *digest), db_number(now)), problem);
    *count = rows && db_next(rows) ? (ThrottleCount){db_get_number(rows, 0), db_get_number(rows, 1)}
                                   : (ThrottleCount){0};
    return rows != NULL;
}

bool throttle_row_read(const Digest *digest, ThrottleCount *count, Problem *problem)
{
    return read_at(digest, g_get_real_time(), count, problem);
}

bool throttle_row_subtract(const Digest *digest, int64_t amount, Problem *problem)
{
    return db_execute("UPDATE throttles SET used = GREATEST(used - ?, 0) WHERE digest = ?",
                      DB_ARGS(db_number(amount), db_bytes(digest, sizeof *digest)), problem);
}

typedef struct {
    const Digest *digest;
    int64_t wanted;
    int64_t limit;
    GTimeSpan window;
    Timestamp now;

    int64_t granted;
    ThrottleCount count;
} Addition;

static bool add_what_fits(void *context, Problem *problem)
{
    Addition *addition = context;
    const DbValue now = db_number(addition->now);
    const DbValue end = db_number(addition->now + addition->window);
    const DbValue wanted = db_number(addition->wanted);

    if (!db_execute(
            "INSERT INTO throttles (digest, used, expires_at) VALUES (?, ?, ?) "
            "ON DUPLICATE KEY UPDATE used = IF(expires_at > ?, used, 0) + ?, "
            "expires_at = IF(expires_at > ?, expires_at, ?)",
            DB_ARGS(db_bytes(addition->digest, sizeof(Digest)), wanted, end, now, wanted, now, end),
            problem) ||
        !read_at(addition->digest, addition->now, &addition->count, problem))
        return false;

    const int64_t excess = CLAMP(addition->count.used - addition->limit, 0, addition->wanted);
    addition->granted = addition->wanted - excess;
    return excess == 0 || throttle_row_subtract(addition->digest, excess, problem);
}

bool throttle_row_add(const Digest *digest, int64_t wanted, int64_t limit, GTimeSpan window,
                      int64_t *granted, Timestamp *expires_at, Problem *problem)
{
    Addition addition = {digest, wanted, limit, window, g_get_real_time(), .granted = wanted};

    /* Nearly always the window is open and has room, which takes one statement. */
    g_autoptr(DbRows) rows = db_query(
        "UPDATE throttles SET used = used + ? WHERE digest = ? AND expires_at > ? AND used <= ?",
        DB_ARGS(db_number(wanted), db_bytes(digest, sizeof *digest), db_number(addition.now),
                db_number(limit - wanted)),
        problem);
    if (!rows || (db_affected(rows) == 0 && !db_transaction(add_what_fits, &addition, problem)))
        return false;
    *granted = addition.granted;
    *expires_at = addition.count.expires_at;
    return true;
}
