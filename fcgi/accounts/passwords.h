/* Accounts' passwords. Setting one ends all of the account's sessions and its invitation. */
#pragma once

#include "model/user.h"

enum {
    PASSWORD_MIN_CHARACTERS = 8,
    PASSWORD_MAX_BYTES = 1024,
};

/* Checks a new password (the field is "password") and hashes it. The caller frees the result. */
char *password_accept(const char *password, Problem *problem);
/* Stores what password_accept() gave. */
bool password_store(UserId id, const char *hash, Problem *problem);
/* For the operator, who needs no proof. */
bool password_set(UserId id, const char *password, Problem *problem);
/* For the owner; follow it with session_start() to keep this browser logged in. A wrong
 * "current_password" is PROBLEM_INVALID and throttled. An account without a password is refused. */
bool password_change(UserId id, const char *current_password, const char *password,
                     Problem *problem);
/* False in `is_set` for an account that is only invited, or that logs in through REMOTE_USER. */
bool password_is_set(UserId id, bool *is_set, Problem *problem);
