#include "accounts/invites.h"

#include "accounts/passwords.h"
#include "accounts/users.h"
#include "store/db.h"
#include "store/tokens.h"
#include "support/secrets.h"
#include "support/settings.h"

char *invite_create(UserId id, Problem *problem)
{
    Account account;
    if (!user_row_by_id(id, &account, problem) || !user_check_active(&account.user, problem))
        return NULL;

    g_autofree char *token = secret_token();
    const int days = *account.password_hash ? RESET_LIFETIME_DAYS : INVITE_LIFETIME_DAYS;
    if (!invite_row_replace(id, token, g_get_real_time() + days * G_TIME_SPAN_DAY, problem))
        return NULL;
    return g_strconcat(settings->site.base_url, "/-/invite?token=", token, NULL);
}

char *invite_new_user(const char *name, bool is_admin, User *user, Problem *problem)
{
    return user_create(name, NULL, is_admin, user, problem) ? invite_create(user->id, problem)
                                                            : NULL;
}

bool invite_find(const char *token, User *user, Problem *problem)
{
    return invite_row_find(token, user, problem) ||
           (problem->kind == PROBLEM_NOT_FOUND &&
            problem_set(problem, PROBLEM_NOT_FOUND,
                        "this link has been used or has expired; ask an admin for a new one"));
}

typedef struct {
    const char *token;
    UserId id;
    const char *hash;
} Acceptance;

static bool use_up(void *context, Problem *problem)
{
    const Acceptance *acceptance = context;
    return invite_row_take(acceptance->token, problem) &&
           password_store(acceptance->id, acceptance->hash, problem);
}

bool invite_accept(const char *token, const char *password, User *user, Problem *problem)
{
    if (!invite_find(token, user, problem))
        return false;
    g_autofree char *hash = password_accept(password, problem);
    return hash && db_transaction(use_up, &(Acceptance){token, user->id, hash}, problem);
}
