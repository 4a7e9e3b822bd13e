/* One MySQL connection. Every value travels as a bound parameter. Linklet's own tables are
 * reached through db.h; use this directly only for another database. */
#pragma once

#include "store/rows.h"

typedef struct {
    const char *address; /* a socket path, host or host:port */
    const char *user;
    const char *password;
    const char *database; /* NULL for none */
    bool tls;
    const char *tls_ca;
    unsigned timeout_seconds; /* for each read and write */
    unsigned connect_seconds; /* 0 is the same */
} DbServer;

typedef struct DbConnection DbConnection;
/* Speaks utf8mb4, and leaves the rest of the session as the server sets it. */
DbConnection *db_connection_open(const DbServer *server, Problem *problem);
void db_connection_close(DbConnection *connection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DbConnection, db_connection_close)

/* A duplicate key is PROBLEM_TAKEN, a missing table PROBLEM_NOT_FOUND, an outage
 * PROBLEM_UNAVAILABLE, and the rest PROBLEM_INTERNAL. The detail holds the server's own words. */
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
