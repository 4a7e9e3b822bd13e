/* The session's time zone is left as the server sets it. YOURLS does the same, so a TIMESTAMP reads
 * back as the text that YOURLS wrote. */
#include "store/yourls_source.h"

#include <string.h>

#define NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_$-"

enum {
    FIRST_UTF8MB4_SCHEMA = 505,
};

static DbRows *query(YourlsSource *source, const char *sql, const DbValue *args, Problem *problem)
{
    Problem failure;
    DbRows *rows = db_connection_query(source->connection, sql, args, &failure);
    if (!rows)
        problem_set(problem, PROBLEM_UNAVAILABLE, "cannot read the YOURLS database: %s",
                    failure.detail);
    return rows;
}

/* Takes over `sql`. */
static bool read_number(YourlsSource *source, char *sql, int64_t *number, Problem *problem)
{
    g_autoptr(DbRows) rows = query(source, sql, NULL, problem);
    g_free(sql);
    *number = rows && db_next(rows) ? db_get_number(rows, 0) : 0;
    return rows != NULL;
}

/* A table from "url.title" and the like to that column's collation, or "" if it has none. */
static GHashTable *read_schema(YourlsSource *source, const char *prefix, Problem *problem)
{
    g_autoptr(DbRows) rows =
        query(source,
              "SELECT table_name, column_name, IFNULL(collation_name, '') "
              "FROM information_schema.columns WHERE table_schema = DATABASE()",
              NULL, problem);
    if (!rows)
        return NULL;

    GHashTable *schema = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    while (db_next(rows)) {
        const char *table = db_get_text(rows, 0);
        if (g_str_has_prefix(table, prefix))
            g_hash_table_insert(
                schema, g_strconcat(table + strlen(prefix), ".", db_get_text(rows, 1), NULL),
                g_strdup(db_get_text(rows, 2)));
    }
    return schema;
}

static bool is_plain_name(const char *name)
{
    return name[strspn(name, NAME_CHARACTERS)] == '\0';
}

/* The first condition uses the plugin's index, which ignores letter case; the second does not. */
static char *expiry_join(GHashTable *schema, const char *prefix)
{
    const char *collation = g_hash_table_lookup(schema, "expiry.keyword");
    if (!collation || !*collation || !is_plain_name(collation) ||
        !g_hash_table_contains(schema, "expiry.shelflife"))
        return NULL;
    return g_strdup_printf(
        " LEFT JOIN `%sexpiry` e ON e.keyword = CONVERT(u.keyword USING `%.*s`) COLLATE `%s` AND "
        "HEX(CONVERT(e.keyword USING utf8mb4)) = HEX(CONVERT(u.keyword USING utf8mb4))",
        prefix, (int)strcspn(collation, "_"), collation, collation);
}

static void write_statements(YourlsSource *source, GHashTable *schema, const char *prefix)
{
    g_autofree char *join = expiry_join(schema, prefix);
    const bool has_fallback = join && g_hash_table_contains(schema, "expiry.postexpire");

    source->links_sql = g_strdup_printf(
        "SELECT u.keyword, u.url, %s, CAST(u.timestamp AS CHAR), u.clicks, %s, %s, %s "
        "FROM `%surl` u%s",
        g_hash_table_contains(schema, "url.title") ? "u.title" : "NULL",
        g_hash_table_contains(schema, "url.user") ? "u.user" : "NULL",
        join ? "e.type, e.click, e.timestamp, e.shelflife" : "NULL, NULL, NULL, NULL",
        has_fallback ? "e.postexpire" : "NULL", prefix, join ? join : "");
    source->log_sql = g_strdup_printf(
        "SELECT click_id, CAST(click_time AS CHAR), %s, referrer, user_agent, country_code "
        "FROM `%slog` WHERE click_id > ? AND click_id <= ? ORDER BY click_id LIMIT ?",
        g_hash_table_contains(schema, "log.shorturl") ? "shorturl" : "keyword", prefix);
}

static bool survey(YourlsSource *source, const char *prefix, Problem *problem)
{
    g_autoptr(GHashTable) schema = read_schema(source, prefix, problem);
    int64_t version = 0;

    if (!schema)
        return false;
    if (!g_hash_table_contains(schema, "url.url"))
        return problem_invalid(problem, "prefix",
                               "the database has no table %surl that this user may read; set "
                               "--prefix to YOURLS_DB_PREFIX",
                               prefix);
    if (!g_hash_table_contains(schema, "url.keyword"))
        return problem_set(problem, PROBLEM_INVALID,
                           "this is YOURLS 1.3 or older; upgrade it to 1.5 or later first");
    if (g_hash_table_contains(schema, "options.option_value") &&
        !read_number(source,
                     g_strdup_printf("SELECT option_value FROM `%soptions` "
                                     "WHERE option_name = 'db_version'",
                                     prefix),
                     &version, problem))
        return false;

    source->is_from_before_utf8 =
        (version > 0 && version < FIRST_UTF8MB4_SCHEMA) ||
        g_str_has_prefix(g_hash_table_lookup(schema, "url.url"), "latin1");
    write_statements(source, schema, prefix);
    /* The log's end is taken before any link is read, so each click up to it finds its link. */
    return (!g_hash_table_contains(schema, "log.click_id") ||
            read_number(source, g_strdup_printf("SELECT MAX(click_id) FROM `%slog`", prefix),
                        &source->last_click_id, problem)) &&
           read_number(source, g_strdup_printf("SELECT COUNT(*) FROM `%surl`", prefix),
                       &source->link_count, problem);
}

YourlsSource *yourls_source_open(const DbServer *server, const char *prefix, Problem *problem)
{
    g_autoptr(YourlsSource) source = g_new0(YourlsSource, 1);
    Problem failure;

    if (!is_plain_name(prefix)) {
        problem_invalid(problem, "prefix", "may hold only letters, digits and _ $ -");
        return NULL;
    }
    source->name = g_strjoin("\n", server->address, server->database, prefix, NULL);
    source->connection = db_connection_open(server, &failure);
    if (!source->connection ||
        !db_connection_command(source->connection, "/*!50605 SET SESSION TRANSACTION READ ONLY */",
                               &failure)) {
        problem_set(problem, PROBLEM_UNAVAILABLE, "cannot open the YOURLS database: %s",
                    failure.detail);
        return NULL;
    }
    return survey(source, prefix, problem) ? g_steal_pointer(&source) : NULL;
}

DbRows *yourls_source_links(YourlsSource *source, const char *after, int limit, Problem *problem)
{
    g_autofree char *sql = g_strconcat(source->links_sql, after ? " WHERE u.keyword > ?" : "",
                                       " ORDER BY u.keyword LIMIT ?", NULL);
    const DbValue *args = DB_ARGS(db_text(after), db_number(limit));
    return query(source, sql, after ? args : args + 1, problem);
}

DbRows *yourls_source_clicks(YourlsSource *source, int64_t after, int limit, Problem *problem)
{
    return query(source, source->log_sql,
                 DB_ARGS(db_number(after), db_number(source->last_click_id), db_number(limit)),
                 problem);
}

void yourls_source_close(YourlsSource *source)
{
    db_connection_close(source->connection);
    g_free(source->name);
    g_free(source->links_sql);
    g_free(source->log_sql);
    g_free(source);
}
