#include "store/tokens.h"

#include "store/db.h"
#include "support/secrets.h"

#include <string.h>

bool session_row_insert(const char *token, const Account *account, Timestamp expires_at,
                        Problem *problem)
{
    const Digest digest = digest_plain(token, strlen(token));
    return db_execute(
        "INSERT INTO sessions (digest, user_id, epoch, expires_at) VALUES (?, ?, ?, ?)",
        DB_ARGS(db_bytes(&digest, sizeof digest), db_number(account->user.id),
                db_number(account->session_epoch), db_number(expires_at)),
        problem);
}

static bool find_user(const char *sql, const char *token, User *user, Problem *problem)
{
    const Digest digest = digest_plain(token, strlen(token));
    return user_row_query(sql,
                          DB_ARGS(db_bytes(&digest, sizeof digest), db_number(g_get_real_time())),
                          user, problem);
}

bool session_row_find(const char *token, User *user, Problem *problem)
{
    return find_user("SELECT " USER_COLUMNS " FROM sessions s "
                     "JOIN users u ON u.id = s.user_id AND u.session_epoch = s.epoch "
                     "WHERE s.digest = ? AND s.expires_at > ?",
                     token, user, problem);
}

bool session_row_delete(const char *token, Problem *problem)
{
    const Digest digest = digest_plain(token, strlen(token));
    return db_execute("DELETE FROM sessions WHERE digest = ?",
                      DB_ARGS(db_bytes(&digest, sizeof digest)), problem);
}

bool invite_row_replace(UserId id, const char *token, Timestamp expires_at, Problem *problem)
{
    const Digest digest = digest_plain(token, strlen(token));
    return db_execute(
        "REPLACE INTO invites (user_id, digest, expires_at) VALUES (?, ?, ?)",
        DB_ARGS(db_number(id), db_bytes(&digest, sizeof digest), db_number(expires_at)), problem);
}

bool invite_row_find(const char *token, User *user, Problem *problem)
{
    return find_user("SELECT " USER_COLUMNS " FROM invites i JOIN users u ON u.id = i.user_id "
                     "WHERE i.digest = ? AND i.expires_at > ?",
                     token, user, problem);
}

bool invite_row_take(const char *token, Problem *problem)
{
    const Digest digest = digest_plain(token, strlen(token));
    g_autoptr(DbRows) rows = db_query("DELETE FROM invites WHERE digest = ?",
                                      DB_ARGS(db_bytes(&digest, sizeof digest)), problem);
    return rows && (db_affected(rows) > 0 ||
                    problem_set(problem, PROBLEM_NOT_FOUND, "this link has just been used"));
}
