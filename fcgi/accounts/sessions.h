/* Browser sessions. MySQL holds only a hash of each token. A session lasts for
 * accounts.session_lifetime, or until logout, a password change or suspension. */
#pragma once

#include "store/users.h"

/* The token for the session cookie, for someone whom the caller has just identified: after
 * user_register(), invite_accept() or password_change(). The caller frees it. */
char *session_start(UserId id, Problem *problem);
/* For login.c. The session is dead at once if the password changed since `account` was read. */
char *session_start_for(const Account *account, Problem *problem);
/* PROBLEM_UNAUTHENTICATED unless the session is live. */
bool session_authenticate(const char *token, User *user, Problem *problem);
/* An unknown or NULL token is no failure. */
bool session_end(const char *token, Problem *problem);
