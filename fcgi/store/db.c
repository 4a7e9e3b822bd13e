#include "store/db.h"

#include "store/db_pool.h"
#include "support/chore.h"
#include "support/log.h"
#include "support/metrics.h"
#include "support/timestamp.h"

#include <sodium.h>

enum {
    ROWS_A_DELETE = 1000,
    MAX_ATTEMPTS = 10,
    BACK_OFF_MICROSECONDS = 2000,
};

typedef struct {
    DbConnection *connection;
    DbFailure failure; /* once it is not FINAL, the server has dropped the transaction */
    bool is_stuck;     /* not rolled back. Spider refuses to after a deadlock */
} Transaction;

static _Thread_local Transaction *transaction;

/* The server's words may quote SQL or data, so they go to the log and not to the client. */
static bool report(Problem *problem)
{
    if (problem->kind == PROBLEM_TAKEN)
        return problem_set(problem, PROBLEM_TAKEN, "that exists already");

    metrics_add(METRIC_MYSQL_ERRORS, 1);
    log_error("MySQL: %s", problem->detail);
    if (problem->kind == PROBLEM_UNAVAILABLE)
        return problem_set(problem, PROBLEM_UNAVAILABLE,
                           "the database is unavailable; try again shortly");
    return problem_set(problem, PROBLEM_INTERNAL, "the database refused; the log says why");
}

static void back_off(int attempt)
{
    g_usleep(randombytes_uniform(BACK_OFF_MICROSECONDS * attempt * attempt));
}

static DbRows *query_alone(DbRole role, const char *sql, const DbValue *args, Problem *problem)
{
    for (int attempt = 1;; attempt++) {
        DbConnection *connection = db_pool_take(role, problem);
        if (!connection)
            return NULL;
        DbRows *rows = db_connection_query(connection, sql, args, problem);
        const DbFailure failure = rows ? DB_FAILURE_FINAL : db_connection_failure(connection);
        db_pool_give_back(role, connection, failure != DB_FAILURE_RECONNECT);

        /* A write whose connection was lost may have happened, so only a read goes again. */
        const bool may_repeat =
            failure == DB_FAILURE_RETRY_TRANSACTION ||
            (failure == DB_FAILURE_RECONNECT && attempt == 1 && g_str_has_prefix(sql, "SELECT"));
        if (!may_repeat || attempt == MAX_ATTEMPTS)
            return rows;
        back_off(attempt);
    }
}

static DbRows *query_in_transaction(const char *sql, const DbValue *args, Problem *problem)
{
    if (transaction->failure != DB_FAILURE_FINAL) {
        problem_set(problem, PROBLEM_UNAVAILABLE, "the transaction was lost");
        return NULL;
    }
    DbRows *rows = db_connection_query(transaction->connection, sql, args, problem);
    if (!rows)
        transaction->failure = db_connection_failure(transaction->connection);
    return rows;
}

DbRows *db_query(const char *sql, const DbValue *args, Problem *problem)
{
    DbRows *rows = transaction ? query_in_transaction(sql, args, problem)
                               : query_alone(DB_PRIMARY, sql, args, problem);
    /* A deadlock is routine, and db_transaction() reports one that persists. */
    if (!rows && !(transaction && transaction->failure == DB_FAILURE_RETRY_TRANSACTION))
        report(problem);
    return rows;
}

bool db_execute(const char *sql, const DbValue *args, Problem *problem)
{
    g_autoptr(DbRows) rows = db_query(sql, args, problem);
    return rows != NULL;
}

DbRows *db_query_replica(const char *sql, const DbValue *args, Problem *problem)
{
    Problem replica_problem;
    DbRows *rows = transaction ? NULL : query_alone(DB_REPLICA, sql, args, &replica_problem);
    return rows ? rows : db_query(sql, args, problem);
}

bool db_delete_expired(const char *table, Problem *problem)
{
    g_autofree char *sql =
        g_strdup_printf("DELETE FROM %s WHERE expires_at <= ? ORDER BY expires_at LIMIT ?", table);
    const Timestamp now = g_get_real_time();

    for (;;) {
        g_autoptr(DbRows) rows =
            db_query(sql, DB_ARGS(db_number(now), db_number(ROWS_A_DELETE)), problem);
        if (!rows || db_affected(rows) < ROWS_A_DELETE || chores_are_stopping())
            return rows != NULL;
    }
}

static bool command(Transaction *open, const char *sql, Problem *problem)
{
    if (db_connection_command(open->connection, sql, problem))
        return true;
    open->failure = db_connection_failure(open->connection);
    return open->failure == DB_FAILURE_RETRY_TRANSACTION ? false : report(problem);
}

static bool attempt_transaction(Transaction *open, DbTransactionBody *body, void *context,
                                Problem *problem)
{
    if (!command(open, "BEGIN", problem))
        return false;

    transaction = open;
    bool is_done = body(context, problem);
    transaction = NULL;

    if (is_done && open->failure != DB_FAILURE_FINAL) {
        problem_set(problem, PROBLEM_UNAVAILABLE, "the database dropped the transaction");
        is_done = false;
    }
    if (is_done && command(open, "COMMIT", problem))
        return true;
    /* Spider may have committed on some shards. The rest are finished once its session has gone. */
    if (is_done && open->failure == DB_FAILURE_FINAL)
        open->failure = DB_FAILURE_RECONNECT;

    Problem rollback_problem;
    open->is_stuck = open->failure == DB_FAILURE_RECONNECT ||
                     !db_connection_command(open->connection, "ROLLBACK", &rollback_problem);
    return false;
}

bool db_transaction(DbTransactionBody *body, void *context, Problem *problem)
{
    if (transaction)
        return body(context, problem);

    for (int attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
        Transaction open = {.connection = db_pool_take(DB_PRIMARY, problem)};
        if (!open.connection)
            break;
        const bool is_committed = attempt_transaction(&open, body, context, problem);
        db_pool_give_back(DB_PRIMARY, open.connection, !open.is_stuck);
        if (is_committed || open.failure != DB_FAILURE_RETRY_TRANSACTION)
            return is_committed;
        back_off(attempt);
    }
    return report(problem);
}

bool db_transaction_apart(DbTransactionBody *body, void *context, Problem *problem)
{
    Transaction *outer = g_steal_pointer(&transaction);
    const bool is_committed = db_transaction(body, context, problem);
    transaction = outer;
    return is_committed;
}

bool db_transaction_start_over(Problem *problem)
{
    transaction->failure = DB_FAILURE_RETRY_TRANSACTION;
    return problem_set(problem, PROBLEM_UNAVAILABLE,
                       "another transaction keeps getting there first");
}
