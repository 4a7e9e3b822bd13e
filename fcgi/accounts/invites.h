/* One-time links, BASE/-/invite?token=..., that let someone set an account's password: an
 * invitation if it has none, and a reset otherwise. The caller frees the links. */
#pragma once

#include "model/user.h"

enum {
    INVITE_LIFETIME_DAYS = 7,
    RESET_LIFETIME_DAYS = 1,
};

/* Replaces the account's earlier link. Its password works until the link is used. */
char *invite_create(UserId id, Problem *problem);
/* Makes an account without a password, as user_create() does, and its link. */
char *invite_new_user(const char *name, bool is_admin, User *user, Problem *problem);
/* Whose link this is, without using it up. PROBLEM_NOT_FOUND if it is unknown, used or expired. */
bool invite_find(const char *token, User *user, Problem *problem);
/* Uses the link up, unless the "password" is refused. Follow it with session_start(). */
bool invite_accept(const char *token, const char *password, User *user, Problem *problem);
