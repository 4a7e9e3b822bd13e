/* Logging in. Guesses are limited by where they come from, and never by the account alone, since
 * anybody could use such a limit up and so lock the owner out. */
#include "accounts/login.h"

#include "abuse/throttle.h"
#include "accounts/sessions.h"
#include "accounts/users.h"
#include "support/secrets.h"
#include "support/settings.h"

#include <sodium.h>

#define WINDOW (15 * G_TIME_SPAN_MINUTE)
#define BY_DEVICE "login device"
#define BY_NETWORK "login network"
#define BY_NETWORK_AND_NAME "login network and name"
#define BY_NAME "login name"

/* Failures in a window. */
enum {
    LIMIT_BY_DEVICE = 10,
    LIMIT_BY_NETWORK = 100,
    LIMIT_BY_NETWORK_AND_NAME = 10,
    SIEGE_THRESHOLD = 50, /* on one name from everywhere; each network then gets fewer tries */
    LIMIT_UNDER_SIEGE = 2,
};

/* It changes with the password, so whoever knew an earlier one holds nothing. */
static char *device_token_of(const Account *account)
{
    const int64_t identity[] = {GINT64_TO_LE(account->user.id),
                                GINT64_TO_LE(account->session_epoch)};
    const Digest digest = digest_keyed("device", identity, sizeof identity);
    char text[2 * DIGEST_BYTES + 1];
    return g_strdup(sodium_bin2hex(text, sizeof text, digest.bytes, DIGEST_BYTES));
}

static bool verify(const Account *account, const char *password, Problem *problem)
{
    if (*account->password_hash) {
        if (password_matches(account->password_hash, password))
            return true;
    } else {
        /* The same work as a check, so that the time tells nobody which names exist. */
        g_free(password_hash(password, problem));
    }
    return problem_set(problem, PROBLEM_UNAUTHENTICATED, "the name or the password is wrong");
}

static bool verify_stranger(const Account *account, const char *folded_name,
                            const LoginAttempt *attempt, Problem *problem)
{
    g_autofree char *network = throttle_network(attempt->client_address);
    g_autofree char *pair = g_strconcat(network, " ", folded_name, NULL);
    Problem ignored;

    const bool is_calm = throttle_check(BY_NAME, folded_name, SIEGE_THRESHOLD, &ignored);
    const int limit = is_calm ? LIMIT_BY_NETWORK_AND_NAME : LIMIT_UNDER_SIEGE;

    /* Counted before the check, so that parallel guesses cannot slip past the limit. */
    if (!throttle_take(BY_NETWORK, network, LIMIT_BY_NETWORK, WINDOW, problem))
        return false;
    if (!throttle_take(BY_NETWORK_AND_NAME, pair, limit, WINDOW, problem)) {
        throttle_give_back(BY_NETWORK, network);
        return false;
    }
    if (!verify(account, attempt->password, problem)) {
        throttle_take(BY_NAME, folded_name, SIEGE_THRESHOLD, WINDOW, &ignored);
        return false;
    }
    throttle_give_back(BY_NETWORK, network);
    throttle_give_back(BY_NETWORK_AND_NAME, pair);
    return true;
}

static bool identify(const LoginAttempt *attempt, Account *account, Problem *problem)
{
    g_autofree char *folded_name = user_name_fold(attempt->name);

    *account = (Account){0};
    if (folded_name && !user_row_by_name(folded_name, account, problem) &&
        problem->kind != PROBLEM_NOT_FOUND)
        return false;

    g_autofree char *device = device_token_of(account);
    const bool is_known_device = attempt->device_token &&
                                 secret_equal(attempt->device_token, device) &&
                                 throttle_take(BY_DEVICE, device, LIMIT_BY_DEVICE, WINDOW, problem);
    if (!is_known_device)
        return verify_stranger(account, folded_name ? folded_name : "", attempt, problem);
    if (!verify(account, attempt->password, problem))
        return false;
    throttle_give_back(BY_DEVICE, device);
    return true;
}

static bool open_session(const Account *account, Login *login, Problem *problem)
{
    char *token = session_start_for(account, problem);
    if (token)
        *login = (Login){account->user, token, device_token_of(account)};
    return token != NULL;
}

bool login_by_password(const LoginAttempt *attempt, Login *login, Problem *problem)
{
    Account account;

    *login = (Login){0};
    return identify(attempt, &account, problem) && open_session(&account, login, problem);
}

bool login_check_password(const LoginAttempt *attempt, User *user, Problem *problem)
{
    Account account;

    if (!identify(attempt, &account, problem) || !user_check_active(&account.user, problem))
        return false;
    *user = account.user;
    return true;
}

static bool find_or_create(const char *name, Account *account, Problem *problem)
{
    g_autofree char *folded_name = user_name_fold(name);
    User created;

    if (!folded_name)
        return problem_set(problem, PROBLEM_FORBIDDEN,
                           "the name that the web server gave cannot be an account's");
    if (user_row_by_name(folded_name, account, problem))
        return true;
    if (problem->kind != PROBLEM_NOT_FOUND)
        return false;
    /* Taken means that a login in another tab has just made it. */
    if (!user_create(name, NULL, false, &created, problem) && problem->kind != PROBLEM_TAKEN)
        return false;
    return user_row_by_name(folded_name, account, problem);
}

bool login_by_remote_user(const char *remote_user, Login *login, Problem *problem)
{
    Account account = {0};

    *login = (Login){0};
    if (!settings->accounts.trust_remote_user)
        return problem_set(problem, PROBLEM_FORBIDDEN, "single sign-on is off");
    if (!find_or_create(remote_user, &account, problem))
        return false;
    /* Folding joins names that a directory keeps apart, such as weiß and weiss. */
    if (account.refuses_remote_login || g_ascii_strcasecmp(account.user.name, remote_user) != 0)
        return problem_set(problem, PROBLEM_FORBIDDEN,
                           "somebody else's account has your name; ask an admin");
    return open_session(&account, login, problem);
}

void login_clear(Login *login)
{
    g_clear_pointer(&login->session_token, g_free);
    g_clear_pointer(&login->device_token, g_free);
}
