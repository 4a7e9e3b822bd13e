/* The `users` table. A missing account is PROBLEM_NOT_FOUND. */
#pragma once

#include "model/user.h"
#include "store/rows.h"

/* A user, with what only logging in needs. */
typedef struct {
    User user;
    char password_hash[256]; /* "" for none */
    int64_t session_epoch;
    bool refuses_remote_login;
} Account;

/* For statements that join `users u`: put these first, and read them with user_from_row(). */
#define USER_COLUMNS                                                                               \
    "u.id, u.name, u.time_zone, u.is_admin, u.is_suspended, u.is_banned, u.links_per_hour, "       \
    "u.max_links, u.created_at"
enum {
    USER_COLUMN_COUNT = 9,
};
User user_from_row(const DbRows *rows);
/* Runs such a statement, and reads its first row. */
bool user_row_query(const char *sql, const DbValue *args, User *user, Problem *problem);

bool user_row_by_id(UserId id, Account *account, Problem *problem);
bool user_row_by_name(const char *folded_name, Account *account, Problem *problem);
/* Of Account, by folded name. */
GArray *user_rows_page(const char *folded_prefix, const char *after, int limit, Problem *problem);
/* Whether an admin other than this one can log in. */
bool user_rows_have_other_admin(UserId id, bool *has_other, Problem *problem);

/* Sets the account's id. PROBLEM_TAKEN if the name is in use. */
bool user_row_insert(Account *account, const char *folded_name, Problem *problem);
bool user_row_set_password(UserId id, const char *hash, Problem *problem);
bool user_row_set_time_zone(UserId id, const char *time_zone, Problem *problem);
bool user_row_set_limits(const User *user, Problem *problem);
/* Writes is_admin, is_suspended and is_banned. */
bool user_row_set_standing(const User *user, Problem *problem);
/* Ends the account's sessions and its invitation. */
bool user_row_log_out(UserId id, Problem *problem);
/* With its rows in the other account tables. Call it in a transaction. */
bool user_row_delete(UserId id, Problem *problem);
