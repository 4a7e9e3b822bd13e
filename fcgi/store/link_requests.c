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

static void clear_destination(void *destination)
{
    g_free(((HeldDestination *)destination)->last_key);
}

GArray *held_destinations_new(void)
{
    GArray *destinations = g_array_new(FALSE, FALSE, sizeof(HeldDestination));
    g_array_set_clear_func(destinations, clear_destination);
    return destinations;
}

static int compare_digests(const void *first, const void *second)
{
    return memcmp(&(*(HeldDestination *const *)first)->digest,
                  &(*(HeldDestination *const *)second)->digest, DIGEST_BYTES);
}

bool reused_destinations_hold(UserId owner_id, GArray *destinations, Problem *problem)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new(); /* so that writers lock rows in one order */
    g_autoptr(DbBatch) insert =
        db_batch_new("INSERT INTO reused_destinations (owner_id, digest, code) VALUES ", "(?,?,?)",
                     " ON DUPLICATE KEY UPDATE code = code");
    g_autoptr(DbBatch) select = db_batch_new(
        "SELECT digest, code FROM reused_destinations WHERE owner_id = ? AND digest IN (", "?",
        ")");

    for (guint i = 0; i < destinations->len; i++)
        g_ptr_array_add(sorted, &g_array_index(destinations, HeldDestination, i));
    g_ptr_array_sort(sorted, compare_digests);
    db_batch_bind_head(select, DB_ARGS(db_number(owner_id)));
    for (guint i = 0; i < sorted->len; i++) {
        const HeldDestination *each = sorted->pdata[i];
        db_batch_add(insert, DB_ARGS(db_number(owner_id), db_digest(&each->digest),
                                     db_text(each->last_key)));
        db_batch_add(select, DB_ARGS(db_digest(&each->digest)));
    }

    g_autoptr(DbRows) rows =
        db_batch_execute(insert, problem) ? db_batch_query(select, problem) : NULL;
    while (rows && db_next(rows)) {
        const char *digest = db_get_text(rows, 0);
        for (guint i = 0; i < sorted->len; i++) {
            HeldDestination *each = sorted->pdata[i];
            if (memcmp(&each->digest, digest, DIGEST_BYTES) == 0) {
                g_free(each->last_key);
                each->last_key = g_strdup(db_get_text(rows, 1));
            }
        }
    }
    return rows != NULL;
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
