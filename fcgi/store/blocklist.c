#include "store/blocklist.h"

#include "store/db.h"

enum {
    PART_BYTES = 128 * 1024, /* bounds the memory that a worker needs to fetch a list */
};

bool blocklist_rows_count(BlocklistCounts *counts, Problem *problem)
{
    g_autoptr(DbRows) rows =
        db_query("SELECT (SELECT COUNT(*) FROM host_rules), (SELECT COUNT(*) FROM host_lists)",
                 NULL, problem);
    if (!rows || !db_next(rows))
        return false;
    *counts = (BlocklistCounts){db_get_number(rows, 0), db_get_number(rows, 1)};
    return true;
}

bool host_rule_save(const char *host, bool is_allowed, Problem *problem)
{
    return db_execute("INSERT INTO host_rules (host, is_allowed, created_at) VALUES (?, ?, ?) "
                      "ON DUPLICATE KEY UPDATE is_allowed = ?",
                      DB_ARGS(db_text(host), db_number(is_allowed), db_number(g_get_real_time()),
                              db_number(is_allowed)),
                      problem);
}

static bool delete_named(const char *sql, const char *name, bool *existed, Problem *problem)
{
    g_autoptr(DbRows) rows = db_query(sql, DB_ARGS(db_text(name)), problem);
    *existed = rows && db_affected(rows) > 0;
    return rows != NULL;
}

bool host_rule_delete(const char *host, bool *existed, Problem *problem)
{
    return delete_named("DELETE FROM host_rules WHERE host = ?", host, existed, problem);
}

GArray *host_rules_page(const char *after, int limit, Problem *problem)
{
    g_autoptr(DbRows) rows = db_query(
        "SELECT host, is_allowed, created_at FROM host_rules WHERE host > ? ORDER BY host LIMIT ?",
        DB_ARGS(db_text(after), db_number(limit)), problem);
    if (!rows)
        return NULL;

    GArray *rules = g_array_new(FALSE, FALSE, sizeof(HostRule));
    while (db_next(rows)) {
        HostRule rule = {.is_allowed = db_get_number(rows, 1),
                         .created_at = db_get_number(rows, 2)};
        g_strlcpy(rule.host, db_get_text(rows, 0), sizeof rule.host);
        g_array_append_val(rules, rule);
    }
    return rules;
}

bool host_list_delete(const char *name, bool *existed, Problem *problem)
{
    return delete_named("DELETE FROM host_list_parts WHERE name = ?", name, existed, problem) &&
           delete_named("DELETE FROM host_lists WHERE name = ?", name, existed, problem);
}

bool host_list_save(const HostList *list, const void *hashes, size_t size, Problem *problem)
{
    const DbValue name = db_text(list->name);
    const DbValue loaded_at = db_number(list->loaded_at);
    bool existed;

    if (!host_list_delete(list->name, &existed, problem))
        return false;
    for (size_t start = 0; start < size; start += PART_BYTES) {
        const DbValue part = db_bytes((const char *)hashes + start, MIN(size - start, PART_BYTES));
        if (!db_execute(
                "INSERT INTO host_list_parts (name, loaded_at, part, hashes) VALUES (?, ?, ?, ?)",
                DB_ARGS(name, loaded_at, db_number(start / PART_BYTES), part), problem))
            return false;
    }
    return db_execute("INSERT INTO host_lists (name, hosts, loaded_at) VALUES (?, ?, ?)",
                      DB_ARGS(name, db_number(list->hosts), loaded_at), problem);
}

GArray *host_lists_read(Problem *problem)
{
    g_autoptr(DbRows) rows =
        db_query("SELECT name, hosts, loaded_at FROM host_lists ORDER BY name", NULL, problem);
    if (!rows)
        return NULL;

    GArray *lists = g_array_new(FALSE, FALSE, sizeof(HostList));
    while (db_next(rows)) {
        HostList list = {.hosts = db_get_number(rows, 1), .loaded_at = db_get_number(rows, 2)};
        g_strlcpy(list.name, db_get_text(rows, 0), sizeof list.name);
        g_array_append_val(lists, list);
    }
    return lists;
}

GBytes *host_list_part_read(const HostList *list, int part, Problem *problem)
{
    g_autoptr(DbRows) rows = db_query(
        "SELECT hashes FROM host_list_parts WHERE name = ? AND loaded_at = ? AND part = ?",
        DB_ARGS(db_text(list->name), db_number(list->loaded_at), db_number(part)), problem);
    if (!rows)
        return NULL;
    if (db_next(rows))
        return g_bytes_new(db_get_text(rows, 0), db_get_length(rows, 0));
    problem_set(problem, PROBLEM_NOT_FOUND, "the list %s has been replaced", list->name);
    return NULL;
}
