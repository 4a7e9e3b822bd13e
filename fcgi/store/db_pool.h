/* This process's connections to Linklet's database, and which servers they may go to. */
#pragma once

#include "store/connection.h"

typedef enum {
    DB_PRIMARY,
    DB_REPLICA,
    DB_ROLE_COUNT,
} DbRole;

/* A connection outside the pool, with Linklet's session settings. */
DbConnection *db_open(const char *address, unsigned timeout_seconds, Problem *problem);

DbConnection *db_pool_take(DbRole role, Problem *problem);
void db_pool_give_back(DbRole role, DbConnection *connection, bool is_reusable);

/* Sends the role's new connections to `address`, which must outlive the pool. Calls that wait on
 * another server fail at once. With NULL so does every call, until a server is named again. */
void db_pool_direct(DbRole role, const char *address);
bool db_pool_is_up(DbRole role);
/* Closes the connections that nothing has needed for a while. */
void db_pool_trim(void);
