/* The SQL of the counter and pool strategies. */
#include "store/code_leases.h"

#include "store/db.h"

#include <sodium.h>
#include <string.h>

typedef struct {
    int64_t count;
    int64_t first;
} CounterLease;

static bool advance_counter(void *context, Problem *problem)
{
    CounterLease *lease = context;
    if (!db_execute("INSERT INTO code_counter (id, leased) VALUES (1, ?)"
                    " ON DUPLICATE KEY UPDATE leased = leased + ?",
                    DB_ARGS(db_number(lease->count), db_number(lease->count)), problem))
        return false;
    g_autoptr(DbRows) rows =
        db_query("SELECT leased FROM code_counter WHERE id = 1", NULL, problem);
    if (!rows)
        return false;
    if (!db_next(rows))
        return problem_set(problem, PROBLEM_INTERNAL, "the code counter has lost its row");
    lease->first = db_get_number(rows, 0) - lease->count;
    return true;
}

bool code_counter_lease(int64_t count, int64_t *first, Problem *problem)
{
    CounterLease lease = {.count = count};
    if (!db_transaction(advance_counter, &lease, problem))
        return false;
    *first = lease.first;
    return true;
}

typedef struct {
    CodeShape shape;
    DbRows *batch;
    bool was_found;
} PoolLease;

static bool take_batch(void *context, Problem *problem)
{
    PoolLease *lease = context;
    const DbValue alphabet = db_number(lease->shape.alphabet);
    const DbValue length = db_number(lease->shape.length);
    g_clear_pointer(&lease->batch, db_rows_free);
    lease->batch = db_query("SELECT id, codes FROM code_pool WHERE alphabet = ? AND length = ?"
                            " ORDER BY id LIMIT 1 FOR UPDATE",
                            DB_ARGS(alphabet, length), problem);
    if (!lease->batch)
        return false;
    lease->was_found = db_next(lease->batch);
    return !lease->was_found ||
           db_execute("DELETE FROM code_pool WHERE alphabet = ? AND length = ? AND id = ?",
                      DB_ARGS(alphabet, length, db_number(db_get_number(lease->batch, 0))),
                      problem);
}

GStrv code_pool_lease(CodeShape shape, Problem *problem)
{
    PoolLease lease = {.shape = shape};
    GStrv codes = NULL;
    if (db_transaction(take_batch, &lease, problem))
        codes = g_strsplit(lease.was_found ? db_get_text(lease.batch, 1) : "", " ", -1);
    g_clear_pointer(&lease.batch, db_rows_free);
    return codes;
}

bool code_pool_add(CodeShape shape, GStrv codes, Problem *problem)
{
    int64_t id = 0;
    randombytes_buf(&id, sizeof id);
    g_autofree char *text = g_strjoinv(" ", codes);
    return db_execute("INSERT INTO code_pool (alphabet, length, id, codes) VALUES (?, ?, ?, ?)",
                      DB_ARGS(db_number(shape.alphabet), db_number(shape.length), db_number(id),
                              db_bytes(text, strlen(text))),
                      problem);
}

bool code_pool_count_batches(CodeShape shape, int64_t *count, Problem *problem)
{
    g_autoptr(DbRows) rows =
        db_query("SELECT COUNT(*) FROM code_pool WHERE alphabet = ? AND length = ?",
                 DB_ARGS(db_number(shape.alphabet), db_number(shape.length)), problem);
    if (!rows)
        return false;
    *count = db_next(rows) ? db_get_number(rows, 0) : 0;
    return true;
}

bool codes_drop_taken(GHashTable *codes, Problem *problem)
{
    g_autoptr(DbBatch) batch = db_batch_new("SELECT code FROM links WHERE code IN (", "?", ")");
    g_autofree const char **candidates = (const char **)g_hash_table_get_keys_as_array(codes, NULL);
    for (const char **code = candidates; *code; code++)
        db_batch_add(batch, DB_ARGS(db_bytes(*code, strlen(*code))));
    g_autoptr(DbRows) rows = db_batch_query(batch, problem);
    if (!rows)
        return false;
    while (db_next(rows))
        g_hash_table_remove(codes, db_get_text(rows, 0));
    return true;
}
