#include "abuse/allowance.h"

#include "abuse/throttle.h"
#include "store/owner_totals.h"
#include "support/settings.h"

#include <inttypes.h>

static const char ACCOUNT_PURPOSE[] = "links";

static int64_t limit_in_force(const User *owner, int64_t own_limit, int64_t setting)
{
    if (owner->is_admin)
        return 0;
    return own_limit == LIMIT_FROM_SETTINGS ? setting : own_limit;
}

int64_t allowance_links_per_hour(const User *owner)
{
    return limit_in_force(owner, owner->links_per_hour, settings->limits.links_per_hour);
}

int64_t allowance_max_links(const User *owner)
{
    return limit_in_force(owner, owner->max_links, settings->limits.max_links);
}

static bool take_for_visitor(const char *client_address, int64_t wanted, int64_t *granted,
                             Problem *refusal, Problem *problem)
{
    const int64_t rate = settings->limits.anonymous_links_per_hour;

    if (!settings->limits.anonymous) {
        *granted = 0;
        problem_set(refusal, PROBLEM_UNAUTHENTICATED, "making links needs an account");
        return true;
    }
    if (rate == 0)
        return true;

    g_autofree char *network = throttle_network(client_address);
    g_autofree char *cause =
        g_strdup_printf("the limit without an account is %" PRId64 " links an hour", rate);
    const Throttle throttle = {"anonymous links", network, rate, G_TIME_SPAN_HOUR, cause};
    return throttle_take_some(&throttle, wanted, granted, refusal, problem);
}

static bool take_for_account(const User *owner, int64_t rate, int64_t wanted, int64_t *granted,
                             Problem *refusal, Problem *problem)
{
    const int64_t quota = allowance_max_links(owner);
    if (rate == 0 && quota == 0)
        return true;

    /* Counted even without a rate, since its lock makes racing creates read the total in turn. */
    g_autofree char *id = g_strdup_printf("%" PRId64, owner->id);
    g_autofree char *cause =
        g_strdup_printf("this account's limit is %" PRId64 " links an hour", rate);
    const Throttle throttle = {ACCOUNT_PURPOSE, id, rate ? rate : INT64_MAX, G_TIME_SPAN_HOUR,
                               cause};
    if (!throttle_take_some(&throttle, wanted, granted, refusal, problem))
        return false;
    if (quota == 0)
        return true;

    OwnerTotals totals;
    if (!owner_totals_read(owner->id, NULL, &totals, problem))
        return false;
    const int64_t room = MAX(quota - totals.links, 0);
    if (room < *granted) {
        throttle_give_back_some(throttle.purpose, id, *granted - room);
        *granted = room;
        problem_set(refusal, PROBLEM_FORBIDDEN,
                    "this account has reached its quota of %" PRId64
                    " links; delete some, or ask an admin for more",
                    quota);
    }
    return true;
}

bool allowance_take(const User *owner, const char *client_address, int64_t wanted, int64_t *granted,
                    Problem *refusal, Problem *problem)
{
    *granted = wanted;
    if (wanted == 0)
        return true;
    if (owner->id == OWNER_ANONYMOUS)
        return take_for_visitor(client_address, wanted, granted, refusal, problem);
    return take_for_account(owner, allowance_links_per_hour(owner), wanted, granted, refusal,
                            problem);
}

bool allowance_check_room(const User *owner, Problem *problem)
{
    int64_t granted = 1;

    if (allowance_max_links(owner) == 0)
        return true;
    if (!take_for_account(owner, 0, 1, &granted, problem, problem) || !granted)
        return false;
    g_autofree char *id = g_strdup_printf("%" PRId64, owner->id);
    throttle_give_back(ACCOUNT_PURPOSE, id);
    return true;
}
