/* One MySQL connection. Every value travels as a bound parameter. Linklet's own tables are
 * reached through db.h; use this directly only for another database. */
#pragma once

#include "support/problem.h"

typedef enum {
    DB_END,
    DB_NULL,
    DB_NUMBER,
    DB_TEXT,
    DB_BYTES,
} DbType;

/* Borrows its bytes. */
typedef struct {
    DbType type;
    int64_t number;
    const void *bytes;
    size_t length;
} DbValue;

DbValue db_number(int64_t number);
/* 0 is bound as NULL. */
DbValue db_number_or_null(int64_t number);
/* A NULL pointer is bound as NULL. */
DbValue db_text(const char *text);
DbValue db_bytes(const void *bytes, size_t length);
/* A statement's parameters. Pass NULL for none. */
#define DB_ARGS(...) ((const DbValue[]){__VA_ARGS__, {.type = DB_END}})

/* A whole result, held in memory. Call db_next() before reading the first row. */
typedef struct DbRows DbRows;
bool db_next(DbRows *rows);
size_t db_row_count(const DbRows *rows);
/* The rows that a write matched; an upsert counts 2 for a row that it changed. */
uint64_t db_affected(const DbRows *rows);
int64_t db_insert_id(const DbRows *rows);
/* NULL reads as 0. */
int64_t db_get_number(const DbRows *rows, unsigned column);
/* Ends in a NUL and lives as long as `rows`. NULL for NULL. */
const char *db_get_text(const DbRows *rows, unsigned column);
size_t db_get_length(const DbRows *rows, unsigned column);
void db_rows_free(DbRows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DbRows, db_rows_free)

typedef struct {
    const char *address; /* a socket path, host or host:port */
    const char *user;
    const char *password;
    const char *database; /* NULL for none */
    bool tls;
    const char *tls_ca;
    unsigned timeout_seconds; /* for each read and write */
} DbServer;

typedef struct DbConnection DbConnection;
/* Speaks utf8mb4, and leaves the rest of the session as the server sets it. */
DbConnection *db_connection_open(const DbServer *server, Problem *problem);
void db_connection_close(DbConnection *connection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DbConnection, db_connection_close)

/* A duplicate key is PROBLEM_TAKEN, an outage PROBLEM_UNAVAILABLE, and the rest PROBLEM_INTERNAL.
 * The detail holds the server's own words. */
DbRows *db_connection_query(DbConnection *connection, const char *sql, const DbValue *args,
                            Problem *problem);
/* For what has no parameters and no result: DDL, SET, COMMIT. */
bool db_connection_command(DbConnection *connection, const char *sql, Problem *problem);

/* What the last failure asks of its caller. */
typedef enum {
    DB_FAILURE_FINAL,
    DB_FAILURE_RETRY_TRANSACTION,
    DB_FAILURE_RECONNECT,
} DbFailure;
DbFailure db_connection_failure(const DbConnection *connection);
/* Whether the server hung up while the connection lay idle. */
bool db_connection_was_dropped(const DbConnection *connection);
/* Makes a call that waits on another thread fail at once. */
void db_connection_interrupt(const DbConnection *connection);
