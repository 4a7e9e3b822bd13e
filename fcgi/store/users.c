#include "store/users.h"

#include "store/db.h"

#define SELECT_ACCOUNTS                                                                            \
    "SELECT " USER_COLUMNS ", u.password_hash, u.session_epoch, u.refuses_remote_login "           \
    "FROM users u "

User user_from_row(const DbRows *rows)
{
    User user = {
        .id = db_get_number(rows, 0),
        .is_admin = db_get_number(rows, 3),
        .is_suspended = db_get_number(rows, 4),
        .is_banned = db_get_number(rows, 5),
        .links_per_hour = db_get_number(rows, 6),
        .max_links = db_get_number(rows, 7),
        .created_at = db_get_number(rows, 8),
    };
    g_strlcpy(user.name, db_get_text(rows, 1), sizeof user.name);
    g_strlcpy(user.time_zone, db_get_text(rows, 2), sizeof user.time_zone);
    return user;
}

static Account account_from_row(const DbRows *rows)
{
    Account account = {
        .user = user_from_row(rows),
        .session_epoch = db_get_number(rows, USER_COLUMN_COUNT + 1),
        .refuses_remote_login = db_get_number(rows, USER_COLUMN_COUNT + 2),
    };
    g_strlcpy(account.password_hash, db_get_text(rows, USER_COLUMN_COUNT),
              sizeof account.password_hash);
    return account;
}

static DbRows *query_first(const char *sql, const DbValue *args, Problem *problem)
{
    g_autoptr(DbRows) rows = db_query(sql, args, problem);
    if (rows && !db_next(rows)) {
        problem_set(problem, PROBLEM_NOT_FOUND, "there is no such account");
        return NULL;
    }
    return g_steal_pointer(&rows);
}

bool user_row_query(const char *sql, const DbValue *args, User *user, Problem *problem)
{
    g_autoptr(DbRows) rows = query_first(sql, args, problem);
    if (rows)
        *user = user_from_row(rows);
    return rows != NULL;
}

static bool query_account(const char *sql, DbValue value, Account *account, Problem *problem)
{
    g_autoptr(DbRows) rows = query_first(sql, DB_ARGS(value), problem);
    if (rows)
        *account = account_from_row(rows);
    return rows != NULL;
}

bool user_row_by_id(UserId id, Account *account, Problem *problem)
{
    return query_account(SELECT_ACCOUNTS "WHERE u.id = ?", db_number(id), account, problem);
}

bool user_row_by_name(const char *folded_name, Account *account, Problem *problem)
{
    return query_account(SELECT_ACCOUNTS "WHERE u.folded_name = ?", db_text(folded_name), account,
                         problem);
}

GArray *user_rows_page(const char *folded_prefix, const char *after, int limit, Problem *problem)
{
    g_autofree char *beyond = g_strconcat(folded_prefix, "\U0010FFFF", NULL);
    g_autoptr(DbRows) rows = db_query(
        SELECT_ACCOUNTS "WHERE u.folded_name >= ? AND u.folded_name < ? AND u.folded_name > ? "
                        "ORDER BY u.folded_name LIMIT ?",
        DB_ARGS(db_text(folded_prefix), db_text(beyond), db_text(after), db_number(limit)),
        problem);
    if (!rows)
        return NULL;

    GArray *accounts = g_array_new(FALSE, FALSE, sizeof(Account));
    while (db_next(rows)) {
        const Account account = account_from_row(rows);
        g_array_append_val(accounts, account);
    }
    return accounts;
}

bool user_rows_have_other_admin(UserId id, bool *has_other, Problem *problem)
{
    g_autoptr(DbRows) rows = db_query("SELECT id FROM users WHERE is_admin = 1 AND id <> ? "
                                      "AND is_suspended + is_banned = 0 LIMIT 1",
                                      DB_ARGS(db_number(id)), problem);
    *has_other = rows && db_next(rows);
    return rows != NULL;
}

bool user_row_insert(Account *account, const char *folded_name, Problem *problem)
{
    User *user = &account->user;
    g_autoptr(DbRows) rows =
        db_query("INSERT INTO users (name, folded_name, password_hash, refuses_remote_login, "
                 "time_zone, is_admin, created_at) VALUES (?, ?, ?, ?, ?, ?, ?)",
                 DB_ARGS(db_text(user->name), db_text(folded_name), db_text(account->password_hash),
                         db_number(account->refuses_remote_login), db_text(user->time_zone),
                         db_number(user->is_admin), db_number(user->created_at)),
                 problem);
    if (rows)
        user->id = db_insert_id(rows);
    return rows != NULL;
}

bool user_row_set_password(UserId id, const char *hash, Problem *problem)
{
    return db_execute("UPDATE users SET password_hash = ? WHERE id = ?",
                      DB_ARGS(db_text(hash), db_number(id)), problem);
}

bool user_row_set_time_zone(UserId id, const char *time_zone, Problem *problem)
{
    return db_execute("UPDATE users SET time_zone = ? WHERE id = ?",
                      DB_ARGS(db_text(time_zone), db_number(id)), problem);
}

bool user_row_set_limits(const User *user, Problem *problem)
{
    return db_execute(
        "UPDATE users SET links_per_hour = ?, max_links = ? WHERE id = ?",
        DB_ARGS(db_number(user->links_per_hour), db_number(user->max_links), db_number(user->id)),
        problem);
}

bool user_row_set_standing(const User *user, Problem *problem)
{
    return db_execute("UPDATE users SET is_admin = ?, is_suspended = ?, is_banned = ? WHERE id = ?",
                      DB_ARGS(db_number(user->is_admin), db_number(user->is_suspended),
                              db_number(user->is_banned), db_number(user->id)),
                      problem);
}

bool user_row_log_out(UserId id, Problem *problem)
{
    return db_execute("UPDATE users SET session_epoch = session_epoch + 1 WHERE id = ?",
                      DB_ARGS(db_number(id)), problem) &&
           db_execute("DELETE FROM invites WHERE user_id = ?", DB_ARGS(db_number(id)), problem);
}

bool user_row_delete(UserId id, Problem *problem)
{
    static const char *const statements[] = {
        "DELETE FROM users WHERE id = ?",
        "DELETE FROM sessions WHERE user_id = ?",
        "DELETE FROM invites WHERE user_id = ?",
        "DELETE FROM api_keys WHERE user_id = ?",
        "DELETE FROM yourls_tokens WHERE user_id = ?",
        "DELETE FROM domain_users WHERE user_id = ?",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(statements); i++)
        if (!db_execute(statements[i], DB_ARGS(db_number(id)), problem))
            return false;
    return true;
}
