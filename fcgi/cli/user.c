/* linklet user: accounts, for the operator. */
#include "cli/command.h"

#include "abuse/allowance.h"
#include "accounts/admin.h"
#include "accounts/invites.h"
#include "accounts/passwords.h"
#include "accounts/users.h"

#include <inttypes.h>
#include <stdio.h>

/* For the subcommands whose one operand is an account. */
static bool parse_and_find(int argc, char **argv, const char *usage, const GOptionEntry *options,
                           User *user, Problem *problem)
{
    return command_parse(&argc, &argv, usage, options, 1, 1, problem) &&
           user_find_by_name(argv[1], user, problem);
}

static bool print_link(char *link)
{
    g_autofree char *owned = link;
    return owned && puts(owned) >= 0;
}

static bool run_add(int argc, char **argv, Problem *problem)
{
    gboolean reads_password = FALSE;
    gboolean is_admin = FALSE;
    const GOptionEntry options[] = {
        {"password-stdin", 0, 0, G_OPTION_ARG_NONE, &reads_password,
         "Read the password from standard input, instead of printing an invitation link", NULL},
        {"admin", 0, 0, G_OPTION_ARG_NONE, &is_admin, "Make it an admin", NULL},
        {0},
    };
    User user;

    if (!command_parse(&argc, &argv, "user add NAME", options, 1, 1, problem))
        return false;
    if (!reads_password)
        return print_link(invite_new_user(argv[1], is_admin, &user, problem));
    g_autofree char *password = command_read_secret("Password", problem);
    return password && user_create(argv[1], password, is_admin, &user, problem);
}

static const char *state_of(const UserSummary *summary)
{
    if (summary->user.is_banned)
        return "banned";
    if (summary->user.is_suspended)
        return "suspended";
    return summary->has_password ? "active" : "no-password";
}

static bool run_list(int argc, char **argv, Problem *problem)
{
    g_autofree char *cursor = NULL;

    if (!command_parse(&argc, &argv, "user list [START-OF-NAME]", NULL, 0, 1, problem))
        return false;
    puts("NAME\tROLE\tSTATE\tLINKS");
    do {
        g_auto(UserPage) page = {0};
        if (!users_list(argc > 1 ? argv[1] : NULL, cursor, &page, problem))
            return false;
        for (guint i = 0; i < page.users->len; i++) {
            const UserSummary *row = &g_array_index(page.users, UserSummary, i);
            printf("%s\t%s\t%s\t%" PRId64 "\n", row->user.name,
                   row->user.is_admin ? "admin" : "owner", state_of(row), row->links);
        }
        g_free(cursor);
        cursor = g_steal_pointer(&page.next_cursor);
    } while (cursor);
    return true;
}

static bool run_password(int argc, char **argv, Problem *problem)
{
    gboolean is_implied;
    const GOptionEntry options[] = {
        {"password-stdin", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &is_implied, NULL, NULL},
        {0},
    };
    User user;

    if (!parse_and_find(argc, argv, "user password NAME", options, &user, problem))
        return false;
    g_autofree char *password = command_read_secret("New password", problem);
    return password && password_set(user.id, password, problem);
}

static bool run_invite(int argc, char **argv, Problem *problem)
{
    User user;
    return parse_and_find(argc, argv, "user invite NAME", NULL, &user, problem) &&
           print_link(invite_create(user.id, problem));
}

static bool set_flag(int argc, char **argv, bool (*set)(UserId, bool, Problem *), bool value,
                     Problem *problem)
{
    g_autofree char *usage = g_strdup_printf("user %s NAME", argv[0]);
    User user;
    return parse_and_find(argc, argv, usage, NULL, &user, problem) && set(user.id, value, problem);
}

static bool run_suspend(int argc, char **argv, Problem *problem)
{
    return set_flag(argc, argv, user_set_suspended, true, problem);
}

static bool run_unsuspend(int argc, char **argv, Problem *problem)
{
    return set_flag(argc, argv, user_set_suspended, false, problem);
}

static bool run_ban(int argc, char **argv, Problem *problem)
{
    return set_flag(argc, argv, user_set_banned, true, problem);
}

static bool run_unban(int argc, char **argv, Problem *problem)
{
    return set_flag(argc, argv, user_set_banned, false, problem);
}

static bool run_promote(int argc, char **argv, Problem *problem)
{
    return set_flag(argc, argv, user_set_admin, true, problem);
}

static bool run_demote(int argc, char **argv, Problem *problem)
{
    return set_flag(argc, argv, user_set_admin, false, problem);
}

static void print_limit(const char *name, int64_t limit)
{
    if (limit)
        printf("%s\t%" PRId64 "\n", name, limit);
    else
        printf("%s\tnone\n", name);
}

static bool run_limits(int argc, char **argv, Problem *problem)
{
    g_autofree char *rate = NULL;
    g_autofree char *quota = NULL;
    const GOptionEntry options[] = {
        {"links-per-hour", 0, 0, G_OPTION_ARG_FILENAME, &rate,
         "A number, 0 for no limit, or default", "N"},
        {"max-links", 0, 0, G_OPTION_ARG_FILENAME, &quota, "Likewise", "N"},
        {0},
    };
    User user;

    if (!parse_and_find(argc, argv, "user limits NAME", options, &user, problem) ||
        !user_set_limits(user.id, rate, quota, problem) ||
        !user_find_by_id(user.id, &user, problem))
        return false;
    print_limit("links_per_hour", allowance_links_per_hour(&user));
    print_limit("max_links", allowance_max_links(&user));
    return true;
}

static bool run_time_zone(int argc, char **argv, Problem *problem)
{
    User user;
    return command_parse(&argc, &argv, "user time-zone NAME ZONE", NULL, 2, 2, problem) &&
           user_find_by_name(argv[1], &user, problem) &&
           user_set_time_zone(user.id, argv[2], problem);
}

static bool run_hand_over(int argc, char **argv, Problem *problem)
{
    User from;
    User to;
    return command_parse(&argc, &argv, "user hand-over FROM TO", NULL, 2, 2, problem) &&
           user_find_by_name(argv[1], &from, problem) && user_find_by_name(argv[2], &to, problem) &&
           user_hand_over_links(from.id, to.id, problem);
}

static bool run_delete(int argc, char **argv, Problem *problem)
{
    gboolean is_sure = FALSE;
    const GOptionEntry options[] = {
        {"yes", 0, 0, G_OPTION_ARG_NONE, &is_sure, "Confirm; it cannot be undone", NULL},
        {0},
    };
    User user;

    if (!parse_and_find(argc, argv, "user delete NAME --yes", options, &user, problem))
        return false;
    if (!is_sure)
        return problem_set(problem, PROBLEM_INVALID,
                           "this erases %s with all their links and clicks; add --yes to confirm, "
                           "or keep the links with `linklet user hand-over` first",
                           user.name);
    return user_delete(user.id, problem);
}

bool command_user(int argc, char **argv, Problem *problem)
{
    static const Subcommand subcommands[] = {
        {"add", run_add, "Make an account"},
        {"list", run_list, "List the accounts"},
        {"password", run_password, "Set a password, read from standard input"},
        {"invite", run_invite, "Print a one-time link that sets an account's password"},
        {"suspend", run_suspend, "Stop logins and keys; the links go on redirecting"},
        {"unsuspend", run_unsuspend, "Lift a suspension"},
        {"ban", run_ban, "Stop logins, keys and redirects"},
        {"unban", run_unban, "Lift a ban"},
        {"promote", run_promote, "Make an account an admin"},
        {"demote", run_demote, "Make an admin an ordinary owner"},
        {"limits", run_limits, "Show or set an account's rate limit and quota"},
        {"time-zone", run_time_zone, "Set an account's time zone"},
        {"hand-over", run_hand_over, "Give all of an account's links to another"},
        {"delete", run_delete, "Erase an account with its links and clicks"},
        {0},
    };
    return command_dispatch(subcommands, argc, argv, problem);
}
