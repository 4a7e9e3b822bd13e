/* Keeping this process's copy of the policy current. policy.h declares policy_start(),
 * policy_refresh() and policy_is_known(), which are here too. */
#pragma once

#include "abuse/policy_copy.h"
#include "store/db.h"

/* The current copy, or NULL before the first is loaded. It stays until policy_release(). */
const PolicyCopy *policy_hold(void);
void policy_release(void);

/* Runs `body` as a transaction, after any other policy change has ended. When it returns, the
 * processes of this host have the change. */
bool policy_change(DbTransactionBody *body, void *context, Problem *problem);
/* The same, but it runs `body` before it takes its turn, so that a long write holds up no ban. */
bool policy_change_after(DbTransactionBody *body, void *context, Problem *problem);
