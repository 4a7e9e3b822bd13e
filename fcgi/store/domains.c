#include "store/domains.h"

#include "model/link_key.h"
#include "store/db.h"

static GStrv read_user_names(const char *host, Problem *problem)
{
    g_autoptr(DbRows) rows =
        db_query("SELECT u.name FROM domain_users d JOIN users u ON u.id = d.user_id "
                 "WHERE d.host = ? ORDER BY u.folded_name",
                 DB_ARGS(db_text(host)), problem);
    if (!rows)
        return NULL;

    GStrv names = g_new0(char *, db_row_count(rows) + 1);
    for (size_t i = 0; db_next(rows); i++)
        names[i] = g_strdup(db_get_text(rows, 0));
    return names;
}

GPtrArray *domain_rows_read(Problem *problem)
{
    g_autoptr(GPtrArray) domains = g_ptr_array_new_with_free_func((GDestroyNotify)domain_free);
    g_autoptr(DbRows) rows = db_query("SELECT host, is_for_all, home_url, not_found_url "
                                      "FROM domains WHERE is_retired = 0 ORDER BY host",
                                      NULL, problem);
    if (!rows)
        return NULL;

    while (db_next(rows)) {
        Domain *domain = g_new(Domain, 1);
        *domain = (Domain){
            .host = g_strdup(db_get_text(rows, 0)),
            .is_for_all = db_get_number(rows, 1),
            .user_names = read_user_names(db_get_text(rows, 0), problem),
            .home_url = g_strdup(db_get_text(rows, 2)),
            .not_found_url = g_strdup(db_get_text(rows, 3)),
        };
        g_ptr_array_add(domains, domain);
        if (!domain->user_names)
            return NULL;
    }
    return g_steal_pointer(&domains);
}

bool domain_rows_count(const char *host, int64_t *count, bool *has_host, Problem *problem)
{
    g_autoptr(DbRows) rows =
        db_query("SELECT COUNT(*), SUM(host = ?) FROM domains WHERE is_retired = 0",
                 DB_ARGS(db_text(host)), problem);
    const bool is_read = rows && db_next(rows);
    *count = is_read ? db_get_number(rows, 0) : 0;
    *has_host = is_read && db_get_number(rows, 1) > 0;
    return is_read;
}

bool domain_row_insert(const char *host, Problem *problem)
{
    return db_execute("REPLACE INTO domains (host) VALUES (?)", DB_ARGS(db_text(host)), problem);
}

bool domain_row_set_urls(const char *host, const char *home_url, const char *not_found_url,
                         Problem *problem)
{
    return db_execute("UPDATE domains SET home_url = COALESCE(?, home_url), "
                      "not_found_url = COALESCE(?, not_found_url) WHERE host = ?",
                      DB_ARGS(db_text(home_url), db_text(not_found_url), db_text(host)), problem);
}

bool domain_row_set_users(const char *host, bool is_for_all, const UserId *users, size_t count,
                          Problem *problem)
{
    g_autoptr(DbBatch) grants =
        db_batch_new("REPLACE INTO domain_users (host, user_id) VALUES ", "(?, ?)", "");

    for (size_t i = 0; i < count; i++)
        db_batch_add(grants, DB_ARGS(db_text(host), db_number(users[i])));
    return db_execute("UPDATE domains SET is_for_all = ? WHERE host = ?",
                      DB_ARGS(db_number(is_for_all), db_text(host)), problem) &&
           db_execute("DELETE FROM domain_users WHERE host = ?", DB_ARGS(db_text(host)), problem) &&
           db_batch_execute(grants, problem);
}

bool domain_row_remove(const char *host, Problem *problem)
{
    g_autofree char *first = link_key_new(host, "");
    g_autofree char *beyond = link_key_new(host, "\U0010FFFF");
    g_autoptr(DbRows) links = db_query("SELECT code FROM links WHERE code > ? AND code < ? LIMIT 1",
                                       DB_ARGS(db_text(first), db_text(beyond)), problem);

    return links && domain_row_set_users(host, false, NULL, 0, problem) &&
           db_execute(db_next(links) ? "UPDATE domains SET is_retired = 1 WHERE host = ?"
                                     : "DELETE FROM domains WHERE host = ?",
                      DB_ARGS(db_text(host)), problem);
}
