/* Linklet's database, from any thread. A call borrows a pooled connection, or uses the one that
 * its thread's transaction holds. Sessions are strict and READ COMMITTED.
 * Failures are logged with their cause; the Problem holds no SQL and is fit to show. */
#pragma once

#include "store/connection.h"

DbRows *db_query(const char *sql, const DbValue *args, Problem *problem);
bool db_execute(const char *sql, const DbValue *args, Problem *problem);
/* For reads that may lag. Uses a replica where one is set, answers, and is less than this behind.
 */
#define DB_REPLICA_MAX_LAG (5 * G_TIME_SPAN_SECOND)
DbRows *db_query_replica(const char *sql, const DbValue *args, Problem *problem);

/* Deletes, in short statements, the rows whose indexed `expires_at` has passed. */
bool db_delete_expired(const char *table, Problem *problem);

/* Commits if `body` returns true and rolls back otherwise. After a deadlock `body` runs again, so
 * it must set its outputs afresh. Inside another transaction it joins that one.
 * After PROBLEM_UNAVAILABLE the commit may or may not have happened. */
typedef bool DbTransactionBody(void *context, Problem *problem);
bool db_transaction(DbTransactionBody *body, void *context, Problem *problem);
/* Commits by itself, on a second connection, also inside another transaction. No server sees that
 * the outer one waits for it, so it must need no lock whose holder could wait for the outer. */
bool db_transaction_apart(DbTransactionBody *body, void *context, Problem *problem);
/* For a body that finds that what it read has changed: it will run again. Returns false. */
bool db_transaction_start_over(Problem *problem);

/* A statement over many rows: `head`, then `row` once for each, joined by commas, then `tail`.
 *     db_batch_new("INSERT INTO t (a, b) VALUES ", "(?, ?)", "")
 *     db_batch_new("SELECT a FROM t WHERE b = ? AND c IN (", "?", ") FOR UPDATE")
 * A long batch runs as several statements in order, and an empty one as none. Values are copied. */
typedef struct DbBatch DbBatch;
DbBatch *db_batch_new(const char *head, const char *row, const char *tail);
/* The same with rows joined by OR, for a key of several columns: `(a, b) IN ((?, ?))` would scan
 * the table in a DELETE. */
DbBatch *db_batch_new_any(const char *head, const char *row, const char *tail);
/* The parameters in `head`; call it before adding rows. */
void db_batch_bind_head(DbBatch *batch, const DbValue *args);
void db_batch_add(DbBatch *batch, const DbValue *args);
bool db_batch_execute(DbBatch *batch, Problem *problem);
/* The rows of all the statements together, and the sum of what they affected. */
DbRows *db_batch_query(DbBatch *batch, Problem *problem);
void db_batch_free(DbBatch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DbBatch, db_batch_free)
