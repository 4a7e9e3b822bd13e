#include "store/policy.h"

#include "store/db.h"

#include <inttypes.h>
#include <sodium.h>

bool policy_stamp_read(int64_t *stamp, Problem *problem)
{
    g_autoptr(DbRows) rows = db_query("SELECT stamp FROM policy_stamp WHERE id = 1", NULL, problem);
    *stamp = rows && db_next(rows) ? db_get_number(rows, 0) : 0;
    return rows != NULL;
}

bool policy_stamp_renew(Problem *problem)
{
    int64_t stamp;

    randombytes_buf(&stamp, sizeof stamp);
    return db_execute(
        "INSERT INTO policy_stamp (id, stamp) VALUES (1, ?) ON DUPLICATE KEY UPDATE stamp = ?",
        DB_ARGS(db_number(stamp), db_number(stamp)), problem);
}

static const struct {
    const char *name;
    unsigned columns;
    const char *sql;
} sections[] = {
    {"ban", 1, "SELECT id FROM users WHERE is_banned = 1"},
    {"domain", 5, "SELECT host, is_for_all, is_retired, home_url, not_found_url FROM domains"},
    {"grant", 2, "SELECT host, user_id FROM domain_users"},
    {"rule", 2, "SELECT host, is_allowed FROM host_rules"},
    {"list", 3, "SELECT name, hosts, loaded_at FROM host_lists"},
};

char *policy_text_read(int64_t stamp, Problem *problem)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        g_autoptr(DbRows) rows = db_query(sections[i].sql, NULL, problem);
        if (!rows)
            return NULL;
        while (db_next(rows)) {
            g_string_append(text, sections[i].name);
            for (unsigned column = 0; column < sections[i].columns; column++)
                g_string_append_printf(text, "\t%s", db_get_text(rows, column));
            g_string_append_c(text, '\n');
        }
    }
    g_string_append_printf(text, "stamp\t%" PRId64 "\n", stamp);
    return g_string_free(g_steal_pointer(&text), FALSE);
}
