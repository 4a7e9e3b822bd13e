#include "store/db_pool.h"

#include "support/settings.h"

#include <pthread.h>

enum {
    /* Long, because the watch cuts off a server that has stopped; this bounds one that is slow. */
    STATEMENT_SECONDS = 60,
    CONNECT_SECONDS = 1,
    IDLE_SECONDS = 20,
};

typedef struct {
    DbConnection *connection;
    const char *address;
    bool is_busy;
    int64_t idle_since;
} Member;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    const char *address;
    GArray *members;
} pools[DB_ROLE_COUNT];

static DbConnection *connect_to(const char *address, unsigned timeout_seconds, Problem *problem)
{
    const DbServer server = {
        .address = address,
        .user = settings->mysql.user,
        .password = settings->mysql.password,
        .database = settings->mysql.database,
        .tls = settings->mysql.tls,
        .tls_ca = settings->mysql.tls_ca,
        .timeout_seconds = timeout_seconds,
        .connect_seconds = CONNECT_SECONDS,
    };
    return db_connection_open(&server, problem);
}

static bool set_up_session(DbConnection *connection, Problem *problem)
{
    /* READ COMMITTED takes no gap locks, so creates do not wait for one another. */
    if (!db_connection_command(connection,
                               "SET NAMES utf8mb4, autocommit = 1, innodb_lock_wait_timeout = 10, "
                               "sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION'",
                               problem) ||
        !db_connection_command(connection, "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED",
                               problem))
        return false;
    /* Without this a Galera node may serve, and so cache, a row that another node has changed.
     * Oracle's MySQL refuses it. */
    return db_connection_command(connection, "SET wsrep_sync_wait = 1", problem) ||
           db_connection_failure(connection) != DB_FAILURE_RECONNECT;
}

DbConnection *db_open(const char *address, unsigned timeout_seconds, Problem *problem)
{
    g_autoptr(DbConnection) connection = connect_to(address, timeout_seconds, problem);
    return connection && set_up_session(connection, problem) ? g_steal_pointer(&connection) : NULL;
}

/* The lock is held. */
static GArray *members_of(DbRole role)
{
    if (!pools[role].members)
        pools[role].members = g_array_new(FALSE, FALSE, sizeof(Member));
    return pools[role].members;
}

/* Always the first that is idle, so that the rest grow old and are closed. */
static DbConnection *take_idle(DbRole role, const char **address)
{
    DbConnection *connection = NULL;

    pthread_mutex_lock(&lock);
    GArray *members = members_of(role);
    *address = pools[role].address;
    for (guint i = 0; i < members->len && !connection; i++) {
        Member *member = &g_array_index(members, Member, i);
        if (!member->is_busy && member->address == *address) {
            member->is_busy = true;
            connection = member->connection;
        }
    }
    pthread_mutex_unlock(&lock);
    return connection;
}

DbConnection *db_pool_take(DbRole role, Problem *problem)
{
    const char *address = NULL;
    DbConnection *connection = NULL;

    while ((connection = take_idle(role, &address))) {
        if (!db_connection_was_dropped(connection))
            return connection;
        db_pool_give_back(role, connection, false);
    }
    if (!address) {
        problem_set(problem, PROBLEM_UNAVAILABLE, "no server is in use");
        return NULL;
    }
    connection = connect_to(address, STATEMENT_SECONDS, problem);
    if (!connection)
        return NULL;

    /* A member from the start, so that the watch can cut it off. */
    const Member member = {.connection = connection, .address = address, .is_busy = true};
    pthread_mutex_lock(&lock);
    g_array_append_val(members_of(role), member);
    if (pools[role].address != address)
        db_connection_interrupt(connection);
    pthread_mutex_unlock(&lock);
    if (set_up_session(connection, problem))
        return connection;
    db_pool_give_back(role, connection, false);
    return NULL;
}

void db_pool_give_back(DbRole role, DbConnection *connection, bool is_reusable)
{
    pthread_mutex_lock(&lock);
    GArray *members = members_of(role);
    guint index = 0;
    while (g_array_index(members, Member, index).connection != connection)
        index++;
    g_array_index(members, Member, index).is_busy = false;
    g_array_index(members, Member, index).idle_since = g_get_monotonic_time();
    if (!is_reusable)
        g_array_remove_index(members, index);
    pthread_mutex_unlock(&lock);

    if (!is_reusable)
        db_connection_close(connection);
}

void db_pool_direct(DbRole role, const char *address)
{
    pthread_mutex_lock(&lock);
    GArray *members = members_of(role);
    pools[role].address = address;
    for (guint i = 0; i < members->len; i++) {
        const Member *member = &g_array_index(members, Member, i);
        if (member->address != address)
            db_connection_interrupt(member->connection);
    }
    pthread_mutex_unlock(&lock);
}

bool db_pool_is_up(DbRole role)
{
    pthread_mutex_lock(&lock);
    const bool is_up = pools[role].address != NULL;
    pthread_mutex_unlock(&lock);
    return is_up;
}

void db_pool_trim(void)
{
    const int64_t cutoff = g_get_monotonic_time() - IDLE_SECONDS * G_TIME_SPAN_SECOND;
    g_autoptr(GPtrArray) closing =
        g_ptr_array_new_with_free_func((GDestroyNotify)db_connection_close);

    pthread_mutex_lock(&lock);
    for (DbRole role = 0; role < DB_ROLE_COUNT; role++) {
        GArray *members = members_of(role);
        for (guint i = members->len; i-- > 0;) {
            const Member *member = &g_array_index(members, Member, i);
            if (!member->is_busy && member->idle_since < cutoff) {
                g_ptr_array_add(closing, member->connection);
                g_array_remove_index(members, i);
            }
        }
    }
    pthread_mutex_unlock(&lock);
}
