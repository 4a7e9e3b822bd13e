/* The `sessions` and `invites` tables. They take the token itself, and store only its hash.
 * A token that is unknown or has expired is PROBLEM_NOT_FOUND. */
#pragma once

#include "store/users.h"

/* The session is live while the account's epoch stays as it is in `account`. */
bool session_row_insert(const char *token, const Account *account, Timestamp expires_at,
                        Problem *problem);
bool session_row_find(const char *token, User *user, Problem *problem);
bool session_row_delete(const char *token, Problem *problem);

bool invite_row_replace(UserId id, const char *token, Timestamp expires_at, Problem *problem);
bool invite_row_find(const char *token, User *user, Problem *problem);
/* Of racing callers, one succeeds. */
bool invite_row_take(const char *token, Problem *problem);
