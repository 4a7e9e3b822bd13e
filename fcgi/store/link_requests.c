#include "store/link_requests.h"

#include "store/db.h"

#include <string.h>

static DbValue db_digest(const Digest *digest)
{
    return db_bytes(digest->bytes, DIGEST_BYTES);
}

bool receipt_read(Receipt *receipt, Problem *problem)
{
    const DbValue owner = db_number(receipt->owner_id);
    g_autoptr(DbRows) rows = db_query("SELECT request_digest, answer, expires_at "
                                      "FROM idempotency_keys WHERE owner_id = ? AND key_digest = ?",
                                      DB_ARGS(owner, db_digest(&receipt->key)), problem);
    receipt->answer = NULL;
    if (!rows || !db_next(rows))
        return rows != NULL;

    const Timestamp now = g_get_real_time();
    if (db_get_number(rows, 2) <= now)
        return db_execute("DELETE FROM idempotency_keys "
                          "WHERE owner_id = ? AND key_digest = ? AND expires_at <= ?",
                          DB_ARGS(owner, db_digest(&receipt->key), db_number(now)), problem);
    memcpy(receipt->request.bytes, db_get_text(rows, 0), DIGEST_BYTES);
    receipt->answer = g_strdup(db_get_text(rows, 1));
    return true;
}

bool receipt_write(const Receipt *receipt, GTimeSpan lifetime, Problem *problem)
{
    return db_execute(
        "INSERT INTO idempotency_keys (owner_id, key_digest, request_digest, answer, expires_at) "
        "VALUES (?, ?, ?, ?, ?)",
        DB_ARGS(db_number(receipt->owner_id), db_digest(&receipt->key),
                db_digest(&receipt->request), db_text(receipt->answer),
                db_number(g_get_real_time() + lifetime)),
        problem);
}

bool receipts_sweep(Problem *problem)
{
    return db_delete_expired("idempotency_keys", problem);
}

char *reused_destination_lock(UserId owner_id, const Digest *destination, Problem *problem)
{
    const DbValue *row = DB_ARGS(db_number(owner_id), db_digest(destination));

    if (!db_execute("INSERT INTO reused_destinations (owner_id, digest, code) VALUES (?, ?, '') "
                    "ON DUPLICATE KEY UPDATE code = code",
                    row, problem))
        return NULL;
    g_autoptr(DbRows) rows = db_query(
        "SELECT code FROM reused_destinations WHERE owner_id = ? AND digest = ?", row, problem);
    return rows ? g_strdup(db_next(rows) ? db_get_text(rows, 0) : "") : NULL;
}

bool reused_destination_set(UserId owner_id, const Digest *destination, const char *key,
                            Problem *problem)
{
    return db_execute("UPDATE reused_destinations SET code = ? WHERE owner_id = ? AND digest = ?",
                      DB_ARGS(db_text(key), db_number(owner_id), db_digest(destination)), problem);
}

bool link_requests_erase(UserId owner_id, Problem *problem)
{
    const DbValue *owner = DB_ARGS(db_number(owner_id));
    return db_execute("DELETE FROM idempotency_keys WHERE owner_id = ?", owner, problem) &&
           db_execute("DELETE FROM reused_destinations WHERE owner_id = ?", owner, problem);
}
