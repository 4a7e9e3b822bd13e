/* What admins and the operator do to accounts. The caller has checked that they may.
 * A change that would leave no active admin is PROBLEM_INVALID. */
#pragma once

#include "model/user.h"

enum {
    USER_PAGE_SIZE = 50,
};

typedef struct {
    User user;
    bool has_password;
    int64_t links;
} UserSummary;

typedef struct {
    GArray *users;     /* of UserSummary, by name */
    char *next_cursor; /* NULL at the end */
} UserPage;

/* `search` is the start of a name. It and `cursor` may be NULL or "". */
bool users_list(const char *search, const char *cursor, UserPage *page, Problem *problem);
void user_page_clear(UserPage *page);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(UserPage, user_page_clear)

bool user_set_admin(UserId id, bool is_admin, Problem *problem);
/* Both end the account's sessions and its invitation. Its keys work again once it is lifted. */
bool user_set_suspended(UserId id, bool is_suspended, Problem *problem);
bool user_set_banned(UserId id, bool is_banned, Problem *problem);

/* Each limit as typed: a number, 0 for none, "" or "default" for the setting, or NULL to leave it.
 * The fields are "links_per_hour" and "max_links". */
bool user_set_limits(UserId id, const char *links_per_hour, const char *max_links,
                     Problem *problem);

/* These two take time in proportion to the links, and can be run again if they are cut short. */
bool user_hand_over_links(UserId from, UserId to, Problem *problem);
/* Erases the account with its links, clicks, keys and sessions. Its codes stay reserved. */
bool user_delete(UserId id, Problem *problem);
