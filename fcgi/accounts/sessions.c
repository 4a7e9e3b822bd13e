#include "accounts/sessions.h"

#include "accounts/users.h"
#include "store/tokens.h"
#include "support/secrets.h"
#include "support/settings.h"

char *session_start_for(const Account *account, Problem *problem)
{
    g_autofree char *token = secret_token();
    const Timestamp expires_at = g_get_real_time() + settings->accounts.session_lifetime;

    if (!user_check_active(&account->user, problem) ||
        !session_row_insert(token, account, expires_at, problem))
        return NULL;
    return g_steal_pointer(&token);
}

char *session_start(UserId id, Problem *problem)
{
    Account account;
    return user_row_by_id(id, &account, problem) ? session_start_for(&account, problem) : NULL;
}

bool session_authenticate(const char *token, User *user, Problem *problem)
{
    return session_row_find(token, user, problem) ||
           (problem->kind == PROBLEM_NOT_FOUND &&
            problem_set(problem, PROBLEM_UNAUTHENTICATED, "the session has ended; log in again"));
}

bool session_end(const char *token, Problem *problem)
{
    return !token || session_row_delete(token, problem);
}
