#include "store/migrations.h"

#include "store/db_pool.h"
#include "support/embed.h"
#include "support/settings.h"

#include <inttypes.h>
#include <string.h>

/* The files in order, each ended by a form feed. */
EMBED(all_migrations, BUILD_DIR "/migrations.sql");

enum {
    MIGRATION_SECONDS = 24 * 3600,
};

int64_t schema_latest_version(void)
{
    int64_t count = 0;
    for (const char *end = all_migrations; (end = strchr(end, '\f')); end++)
        count++;
    return count;
}

bool schema_read_state(DbConnection *connection, int64_t *version, bool *is_read_only,
                       Problem *problem)
{
    g_autoptr(DbRows) rows = db_connection_query(
        connection, "SELECT @@read_only + 0, MAX(version) FROM schema_versions", NULL, problem);
    if (!rows && problem->kind == PROBLEM_NOT_FOUND)
        rows = db_connection_query(connection, "SELECT @@read_only + 0, 0", NULL, problem);
    if (!rows || !db_next(rows))
        return false;
    *is_read_only = db_get_number(rows, 0);
    *version = db_get_number(rows, 1);
    return true;
}

bool schema_check_version(int64_t version, Problem *problem)
{
    const int64_t latest = schema_latest_version();
    return version == latest ||
           problem_set(problem, PROBLEM_UNAVAILABLE,
                       "the database schema is version %" PRId64 ", %s than this Linklet's %" PRId64
                       ": %s",
                       version, version < latest ? "older" : "newer", latest,
                       version < latest ? "run `linklet migrate`" : "install the newer Linklet");
}

static DbConnection *open_writable(int64_t *version, Problem *problem)
{
    for (GStrv host = settings->mysql.hosts; *host; host++) {
        g_autoptr(DbConnection) connection = db_open(*host, MIGRATION_SECONDS, problem);
        bool is_read_only = false;
        if (connection && schema_read_state(connection, version, &is_read_only, problem) &&
            !is_read_only)
            return g_steal_pointer(&connection);
        problem_set(problem, PROBLEM_UNAVAILABLE, "cannot use MySQL at %s: %s", *host,
                    is_read_only ? "it is read-only" : problem->detail);
    }
    return NULL;
}

/* DDL commits by itself, so a file is statements that can each be run twice, and its version is
 * recorded after the last. */
static bool apply(DbConnection *connection, const char *file, int64_t version, Problem *problem)
{
    g_auto(GStrv) statements = g_strsplit(file, ";\n", -1);

    for (GStrv statement = statements; *statement; statement++) {
        if (*g_strstrip(*statement) && !db_connection_command(connection, *statement, problem))
            return false;
    }
    g_autoptr(DbRows) recorded =
        db_connection_query(connection,
                            "INSERT INTO schema_versions (version, applied_at) VALUES (?, ?) "
                            "ON DUPLICATE KEY UPDATE version = version",
                            DB_ARGS(db_number(version), db_number(g_get_real_time())), problem);
    return recorded != NULL;
}

bool migrations_apply(int64_t *former_version, Problem *problem)
{
    g_autoptr(DbConnection) connection = open_writable(former_version, problem);
    g_auto(GStrv) files = g_strsplit(all_migrations, "\f", -1);

    if (!connection)
        return false;
    if (*former_version >= schema_latest_version())
        return schema_check_version(*former_version, problem);
    if (!db_connection_command(connection,
                               "CREATE TABLE IF NOT EXISTS schema_versions (version INT NOT NULL "
                               "PRIMARY KEY, applied_at BIGINT NOT NULL) ENGINE = InnoDB",
                               problem))
        return false;
    for (int64_t version = *former_version + 1; version <= schema_latest_version(); version++) {
        if (!apply(connection, files[version - 1], version, problem))
            return problem_set(problem, problem->kind, "migration %" PRId64 " failed: %s", version,
                               problem->detail);
    }
    return true;
}
