#include "store/provision.h"

#include "support/settings.h"

#include <string.h>

/* Enough to serve and to migrate. It cannot drop a table. */
#define PRIVILEGES "SELECT, INSERT, UPDATE, DELETE, CREATE, ALTER, INDEX"

/* These statements take no parameters, so only what needs no escaping may go into them. */
static bool is_plain(const char *text, const char *punctuation)
{
    for (const char *letter = text; *letter; letter++) {
        if (!g_ascii_isalnum(*letter) && !strchr(punctuation, *letter))
            return false;
    }
    return *text != '\0';
}

static bool check_name(const char *setting, const char *name, Problem *problem)
{
    return is_plain(name, "_-") ||
           problem_invalid(problem, setting, "may hold only letters, digits, - and _");
}

/* 'user'@'host', with this host named as the server sees it. */
static char *account_on_this_host(DbConnection *administrator, Problem *problem)
{
    g_autoptr(DbRows) rows = db_connection_query(
        administrator, "SELECT SUBSTRING_INDEX(USER(), '@', -1)", NULL, problem);
    if (!rows || !db_next(rows))
        return NULL;

    const char *host = db_get_text(rows, 0);
    if (!is_plain(host, "_-.:")) {
        problem_set(problem, PROBLEM_INVALID, "MySQL knows this host by an odd name: %s", host);
        return NULL;
    }
    return g_strdup_printf("'%s'@'%s'", settings->mysql.user, host);
}

G_GNUC_PRINTF(3, 4)
static bool run(DbConnection *connection, Problem *problem, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *sql = g_strdup_vprintf(format, values);
    va_end(values);
    return db_connection_command(connection, sql, problem);
}

bool provision_database(DbConnection *administrator, Problem *problem)
{
    const char *database = settings->mysql.database;
    Problem ignored;

    g_assert(is_plain(settings->mysql.password, "_-"));
    if (!check_name("mysql.database", database, problem) ||
        !check_name("mysql.user", settings->mysql.user, problem))
        return false;
    g_autofree char *account = account_on_this_host(administrator, problem);
    if (!account)
        return false;

    g_autofree char *show = g_strdup_printf("SHOW GRANTS FOR %s", account);
    g_autoptr(DbRows) grants = db_connection_query(administrator, show, NULL, &ignored);
    if (grants)
        return problem_set(problem, PROBLEM_TAKEN, "MySQL has an account %s already", account);
    if (!run(administrator, problem, "CREATE DATABASE IF NOT EXISTS `%s` CHARACTER SET utf8mb4",
             database) ||
        !run(administrator, problem, "CREATE USER %s IDENTIFIED BY '%s'", account,
             settings->mysql.password))
        return false;

    /* In a grant, _ would match any character. */
    g_autoptr(GString) pattern = g_string_new(database);
    g_string_replace(pattern, "_", "\\_", 0);
    if (run(administrator, problem, "GRANT " PRIVILEGES " ON `%s`.* TO %s", pattern->str, account))
        return true;
    run(administrator, &ignored, "DROP USER %s", account);
    return false;
}
