#include "accounts/users.h"

#include "abuse/throttle.h"
#include "accounts/passwords.h"
#include "store/users.h"
#include "support/settings.h"

#include <string.h>

enum {
    REGISTRATIONS_AN_HOUR = 10,
};

/* Wide enough for what web servers put in REMOTE_USER. Commas separate names in lists. */
#define NAME_PUNCTUATION "._-@+'\\/:=|#$&!~() "

static char *fold(const char *name)
{
    g_autofree char *lower = g_utf8_casefold(name, -1);
    return g_utf8_normalize(lower, -1, G_NORMALIZE_NFC);
}

/* Why a trimmed name cannot be an account's, or NULL if it can. */
static const char *name_fault(const char *name)
{
    if (!g_utf8_validate(name, -1, NULL))
        return "is not valid UTF-8";
    if (*name == '\0')
        return "is required";
    if (strlen(name) > USER_NAME_MAX_BYTES)
        return "is longer than 255 bytes";
    if (!g_unichar_isalnum(g_utf8_get_char(name)) && *name != '_')
        return "must start with a letter, a digit or _";
    for (const char *at = name; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        if (!g_unichar_isalnum(character) && !g_unichar_ismark(character) &&
            !strchr(NAME_PUNCTUATION, *at))
            return "may hold only letters, digits, spaces and . _ - @ + ' \\ / : = | # $ & ! ~ ( )";
    }
    return NULL;
}

char *user_name_fold(const char *name)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(name));
    return name_fault(trimmed) ? NULL : fold(trimmed);
}

bool user_find_by_name(const char *name, User *user, Problem *problem)
{
    g_autofree char *folded = user_name_fold(name);
    Account account;

    if (!folded)
        return problem_set(problem, PROBLEM_NOT_FOUND, "no account has such a name");
    if (!user_row_by_name(folded, &account, problem))
        return problem->kind == PROBLEM_NOT_FOUND &&
               problem_set(problem, PROBLEM_NOT_FOUND, "no account is named %s", name);
    *user = account.user;
    return true;
}

bool user_find_by_id(UserId id, User *user, Problem *problem)
{
    Account account;

    if (!user_row_by_id(id, &account, problem))
        return false;
    *user = account.user;
    return true;
}

/* Fills in the rest of `account`, and stores it. */
static bool create(Account account, const char *name, const char *password, User *user,
                   Problem *problem)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(name));
    const char *fault = name_fault(trimmed);
    if (fault)
        return problem_invalid(problem, "name", "%s", fault);

    if (password) {
        g_autofree char *hash = password_accept(password, problem);
        if (!hash)
            return false;
        g_strlcpy(account.password_hash, hash, sizeof account.password_hash);
    }
    g_strlcpy(account.user.name, trimmed, sizeof account.user.name);
    g_strlcpy(account.user.time_zone, "UTC", sizeof account.user.time_zone);
    account.user.links_per_hour = account.user.max_links = LIMIT_FROM_SETTINGS;
    account.user.created_at = g_get_real_time();

    g_autofree char *folded = fold(trimmed);
    if (!user_row_insert(&account, folded, problem))
        return problem->kind == PROBLEM_TAKEN &&
               problem_in_field(problem, PROBLEM_TAKEN, "name", "%s is taken", trimmed);
    *user = account.user;
    return true;
}

bool user_create(const char *name, const char *password, bool is_admin, User *user,
                 Problem *problem)
{
    return create((Account){.user.is_admin = is_admin}, name, password, user, problem);
}

bool user_register(const char *name, const char *password, const char *client_address, User *user,
                   Problem *problem)
{
    static const char purpose[] = "registration";
    g_autofree char *network = throttle_network(client_address);

    if (!settings->accounts.open_registration)
        return problem_set(problem, PROBLEM_FORBIDDEN,
                           "registration is closed; ask an admin for an invitation");
    if (!throttle_take(purpose, network, REGISTRATIONS_AN_HOUR, G_TIME_SPAN_HOUR, problem))
        return false;

    /* Or a stranger could register a colleague's name, and share the account that they get. */
    const Account account = {.refuses_remote_login = settings->accounts.trust_remote_user};
    if (create(account, name, password ? password : "", user, problem))
        return true;
    if (problem->kind == PROBLEM_INVALID)
        throttle_give_back(purpose, network);
    return false;
}

bool user_is_active(const User *user)
{
    return !user->is_suspended && !user->is_banned;
}

bool user_check_active(const User *user, Problem *problem)
{
    return user_is_active(user) || problem_set(problem, PROBLEM_FORBIDDEN, "this account is %s",
                                               user->is_banned ? "banned" : "suspended");
}
