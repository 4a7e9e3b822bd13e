#include "store/db_watch.h"

#include "store/db.h"
#include "store/db_pool.h"
#include "store/migrations.h"
#include "support/log.h"
#include "support/settings.h"

#include <sodium.h>
#include <stdatomic.h>

enum {
    ANSWER_SECONDS = 1,
};

typedef struct {
    const char *address;
    DbConnection *connection;
} Watched;

static atomic_bool schema_is_newer;
static atomic_bool is_writable;

static bool look_at(Watched *server, bool *is_read_only, Problem *problem)
{
    int64_t version = 0;

    if (server->connection && db_connection_was_dropped(server->connection))
        g_clear_pointer(&server->connection, db_connection_close);
    if (!server->connection)
        server->connection = db_open(server->address, ANSWER_SECONDS, problem);
    if (!server->connection ||
        !schema_read_state(server->connection, &version, is_read_only, problem)) {
        g_clear_pointer(&server->connection, db_connection_close);
        return problem_set(problem, PROBLEM_UNAVAILABLE, "cannot use MySQL at %s: %s",
                           server->address, problem->detail);
    }
    schema_is_newer = version > schema_latest_version();
    return schema_check_version(version, problem);
}

static bool accepts_writes(Watched *server, Problem *problem)
{
    bool is_read_only = false;
    return look_at(server, &is_read_only, problem) &&
           (!is_read_only ||
            problem_set(problem, PROBLEM_UNAVAILABLE, "no server in mysql.hosts accepts writes"));
}

static bool keeps_up(Watched *replica, Problem *problem)
{
    bool is_read_only = false;
    if (!look_at(replica, &is_read_only, problem))
        return false;

    const int64_t oldest = (g_get_real_time() - DB_REPLICA_MAX_LAG) / G_TIME_SPAN_SECOND + 1;
    g_autoptr(DbRows) rows =
        db_connection_query(replica->connection, "SELECT 1 FROM heartbeat WHERE beat_at >= ?",
                            DB_ARGS(db_number(oldest)), problem);
    return rows && (db_next(rows) ||
                    problem_set(problem, PROBLEM_UNAVAILABLE,
                                "the replica at %s is behind, and is not read", replica->address));
}

/* Moves `current` to the first other server that is fit. */
static bool move_on(Watched *current, GStrv addresses, guint start,
                    bool (*is_fit)(Watched *, Problem *), Problem *problem)
{
    const guint count = g_strv_length(addresses);

    for (guint i = 0; i < count; i++) {
        Watched other = {.address = addresses[(start + i) % count]};
        if (other.address != current->address && is_fit(&other, problem)) {
            db_connection_close(current->connection);
            *current = other;
            return true;
        }
        db_connection_close(other.connection);
    }
    return false;
}

bool db_watch_primary(Problem *problem)
{
    static Watched current;
    static bool has_looked;
    const GStrv hosts = settings->mysql.hosts;
    const bool was_up = db_pool_is_up(DB_PRIMARY);
    bool is_read_only = false;

    if (!current.address)
        current.address = hosts[0];
    const char *former = current.address;
    /* A server that turned read-only under our eyes still has every write. One among several that
     * is found so may be a lagging replica. */
    bool is_up = look_at(&current, &is_read_only, problem);
    if (is_up && is_read_only && !was_up && hosts[1])
        is_up =
            problem_set(problem, PROBLEM_UNAVAILABLE, "no server in mysql.hosts accepts writes");
    if (!is_up)
        db_pool_direct(DB_PRIMARY, NULL);

    if ((!is_up || is_read_only) && move_on(&current, hosts, 0, accepts_writes, problem)) {
        is_up = true;
        is_read_only = false;
    }
    if (is_up)
        db_pool_direct(DB_PRIMARY, current.address);
    if (is_up && has_looked && (!was_up || current.address != former))
        log_info("using MySQL at %s", current.address);
    has_looked = true;
    is_writable = is_up && !is_read_only;
    db_pool_trim();
    return is_up;
}

/* However many workers do this, the row changes once a second. */
static void beat(void)
{
    Problem already_logged;

    if (is_writable)
        db_execute("INSERT INTO heartbeat (id, beat_at) VALUES (1, ?) "
                   "ON DUPLICATE KEY UPDATE beat_at = GREATEST(beat_at, VALUES(beat_at))",
                   DB_ARGS(db_number(g_get_real_time() / G_TIME_SPAN_SECOND)), &already_logged);
}

bool db_watch_replica(Problem *problem)
{
    static Watched current;
    const GStrv replicas = settings->mysql.replicas;

    if (!replicas[0])
        return true;
    bool is_up = current.address && keeps_up(&current, problem);
    if (!is_up) {
        db_pool_direct(DB_REPLICA, NULL);
        /* A random start spreads the workers over the replicas. */
        is_up = move_on(&current, replicas, randombytes_uniform(g_strv_length(replicas)), keeps_up,
                        problem);
    }
    if (is_up)
        db_pool_direct(DB_REPLICA, current.address);
    beat();
    return is_up;
}

bool db_schema_is_newer(void)
{
    return schema_is_newer;
}

bool db_is_writable(void)
{
    return is_writable;
}
