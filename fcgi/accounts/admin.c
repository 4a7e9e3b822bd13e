#include "accounts/admin.h"

#include "abuse/policy_sync.h"
#include "accounts/users.h"
#include "links/change.h"
#include "links/purge.h"
#include "store/owner_totals.h"
#include "store/users.h"

#include <string.h>

#define LIMIT_MAX 1000000000000

bool users_list(const char *search, const char *cursor, UserPage *page, Problem *problem)
{
    g_autofree char *prefix = search && *search ? user_name_fold(search) : g_strdup("");

    *page = (UserPage){.users = g_array_new(FALSE, FALSE, sizeof(UserSummary))};
    if (!prefix)
        return true;
    g_autoptr(GArray) accounts =
        user_rows_page(prefix, cursor ? cursor : "", USER_PAGE_SIZE + 1, problem);
    if (!accounts)
        return false;

    for (guint i = 0; i < MIN(accounts->len, USER_PAGE_SIZE); i++) {
        const Account *account = &g_array_index(accounts, Account, i);
        OwnerTotals totals;
        if (!owner_totals_read(account->user.id, NULL, &totals, problem))
            return false;
        const UserSummary summary = {account->user, *account->password_hash, totals.links};
        g_array_append_val(page->users, summary);
    }
    if (accounts->len > USER_PAGE_SIZE)
        page->next_cursor =
            user_name_fold(g_array_index(accounts, Account, USER_PAGE_SIZE - 1).user.name);
    return true;
}

void user_page_clear(UserPage *page)
{
    g_clear_pointer(&page->users, g_array_unref);
    g_clear_pointer(&page->next_cursor, g_free);
}

typedef enum {
    STANDING_ADMIN,
    STANDING_SUSPENDED,
    STANDING_BANNED,
} Standing;

typedef struct {
    UserId id;
    Standing standing;
    bool value;
} StandingChange;

static bool is_active_admin(const User *user)
{
    return user->is_admin && user_is_active(user);
}

static bool check_not_last_admin(const User *user, Problem *problem)
{
    bool has_other;
    return user_rows_have_other_admin(user->id, &has_other, problem) &&
           (has_other ||
            problem_set(problem, PROBLEM_INVALID,
                        "the account %s is the last admin; make another admin first", user->name));
}

/* Policy changes run one at a time, so two admins cannot each count on the other to remain. */
static bool change_standing(void *context, Problem *problem)
{
    const StandingChange *change = context;
    User user;

    if (!user_find_by_id(change->id, &user, problem))
        return false;
    const bool was_active_admin = is_active_admin(&user);
    bool *const flags[] = {[STANDING_ADMIN] = &user.is_admin,
                           [STANDING_SUSPENDED] = &user.is_suspended,
                           [STANDING_BANNED] = &user.is_banned};
    *flags[change->standing] = change->value;

    if (was_active_admin && !is_active_admin(&user) && !check_not_last_admin(&user, problem))
        return false;
    return user_row_set_standing(&user, problem) &&
           (user_is_active(&user) || user_row_log_out(user.id, problem));
}

bool user_set_admin(UserId id, bool is_admin, Problem *problem)
{
    return policy_change(change_standing, &(StandingChange){id, STANDING_ADMIN, is_admin}, problem);
}

bool user_set_suspended(UserId id, bool is_suspended, Problem *problem)
{
    return policy_change(change_standing, &(StandingChange){id, STANDING_SUSPENDED, is_suspended},
                         problem);
}

bool user_set_banned(UserId id, bool is_banned, Problem *problem)
{
    return policy_change(change_standing, &(StandingChange){id, STANDING_BANNED, is_banned},
                         problem);
}

static bool parse_limit(const char *text, const char *field, int64_t *limit, Problem *problem)
{
    if (!text)
        return true;
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    if (*trimmed == '\0' || strcmp(trimmed, "default") == 0) {
        *limit = LIMIT_FROM_SETTINGS;
        return true;
    }
    return g_ascii_string_to_signed(trimmed, 10, 0, LIMIT_MAX, limit, NULL) ||
           problem_invalid(problem, field,
                           "must be a whole number up to a trillion, 0 for no limit, or default");
}

bool user_set_limits(UserId id, const char *links_per_hour, const char *max_links, Problem *problem)
{
    User user;
    return user_find_by_id(id, &user, problem) &&
           parse_limit(links_per_hour, "links_per_hour", &user.links_per_hour, problem) &&
           parse_limit(max_links, "max_links", &user.max_links, problem) &&
           user_row_set_limits(&user, problem);
}

bool user_hand_over_links(UserId from, UserId to, Problem *problem)
{
    User heir;

    if (from == to)
        return problem_set(problem, PROBLEM_INVALID, "the links are that account's already");
    return link_find_heir(to, &heir, problem) && links_hand_over(from, to, problem);
}

static bool delete_rows(void *context, Problem *problem)
{
    const StandingChange *suspension = context;
    return change_standing(context, problem) && user_row_delete(suspension->id, problem);
}

/* The account goes last, so that a deletion that was cut short can be found and run again. Until
 * then it is suspended, and makes no more links. */
bool user_delete(UserId id, Problem *problem)
{
    StandingChange suspension = {id, STANDING_SUSPENDED, true};
    return policy_change(change_standing, &suspension, problem) && links_erase_owner(id, problem) &&
           policy_change(delete_rows, &suspension, problem);
}
