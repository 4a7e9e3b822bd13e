/* How many links someone may make: a rate and a quota for an account, a rate for an address. */
#pragma once

#include "model/user.h"

/* Grants up to `wanted` links; `refusal` says why when it is fewer. False only for an outage.
 * Call it inside the transaction that stores the links and their owner totals, once for all that an
 * account wants in it: it locks that account's count until the commit, which keeps the quota exact.
 * It costs two statements, and none for an admin or an account without limits. */
bool allowance_take(const User *owner, const char *client_address, int64_t wanted, int64_t *granted,
                    Problem *refusal, Problem *problem);

/* Whether the quota has room for one link that comes back, under the same lock. It uses none of
 * the rate. */
bool allowance_check_room(const User *owner, Problem *problem);

/* The limits in force for an account; 0 is none. */
int64_t allowance_links_per_hour(const User *owner);
int64_t allowance_max_links(const User *owner);
