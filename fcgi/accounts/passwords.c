#include "accounts/passwords.h"

#include "abuse/throttle.h"
#include "store/db.h"
#include "store/users.h"
#include "support/secrets.h"

#include <inttypes.h>
#include <string.h>

enum {
    WRONG_PASSWORDS_AN_HOUR = 10,
};

static bool check_new(const char *password, Problem *problem)
{
    if (!g_utf8_validate(password, -1, NULL))
        return problem_invalid(problem, "password", "is not valid UTF-8");
    if (g_utf8_strlen(password, -1) < PASSWORD_MIN_CHARACTERS)
        return problem_invalid(problem, "password", "needs at least %d characters",
                               PASSWORD_MIN_CHARACTERS);
    if (strlen(password) > PASSWORD_MAX_BYTES)
        return problem_invalid(problem, "password", "is longer than %d bytes", PASSWORD_MAX_BYTES);
    return true;
}

char *password_accept(const char *password, Problem *problem)
{
    return check_new(password, problem) ? password_hash(password, problem) : NULL;
}

typedef struct {
    UserId id;
    const char *hash;
} NewPassword;

static bool store_and_log_out(void *context, Problem *problem)
{
    const NewPassword *password = context;
    return user_row_set_password(password->id, password->hash, problem) &&
           user_row_log_out(password->id, problem);
}

bool password_store(UserId id, const char *hash, Problem *problem)
{
    return db_transaction(store_and_log_out, &(NewPassword){id, hash}, problem);
}

bool password_set(UserId id, const char *password, Problem *problem)
{
    g_autofree char *hash = password_accept(password, problem);
    return hash && password_store(id, hash, problem);
}

bool password_change(UserId id, const char *current_password, const char *password,
                     Problem *problem)
{
    static const char purpose[] = "password change";
    g_autofree char *subject = g_strdup_printf("%" PRId64, id);
    Account account;

    if (!user_row_by_id(id, &account, problem))
        return false;
    /* A password of their own would let someone in after single sign-on has dropped them. */
    if (!*account.password_hash)
        return problem_invalid(problem, "current_password",
                               "this account has none; ask an admin for an invitation");
    if (!throttle_take(purpose, subject, WRONG_PASSWORDS_AN_HOUR, G_TIME_SPAN_HOUR, problem))
        return false;
    if (!password_matches(account.password_hash, current_password))
        return problem_invalid(problem, "current_password", "is wrong");
    throttle_give_back(purpose, subject);
    return password_set(id, password, problem);
}

bool password_is_set(UserId id, bool *is_set, Problem *problem)
{
    Account account;

    if (!user_row_by_id(id, &account, problem))
        return false;
    *is_set = *account.password_hash;
    return true;
}
