/* Reading the bans, domains and blocklist that every worker keeps at hand. */
#pragma once

#include "support/problem.h"

/* A value that differs after every change. */
bool policy_stamp_read(int64_t *stamp, Problem *problem);
/* Call it in every transaction that changes the policy. Others then wait here for that one. */
bool policy_stamp_renew(Problem *problem);

/* The whole policy as lines of tab-separated columns, which is also how a host saves it:
 *     ban     USER_ID
 *     domain  HOST  IS_FOR_ALL  IS_RETIRED  HOME_URL  NOT_FOUND_URL
 *     grant   HOST  USER_ID
 *     rule    HOST  IS_ALLOWED
 *     list    NAME  HOSTS  LOADED_AT
 *     stamp   STAMP
 * `stamp` was read beforehand. It comes last, to show that a saved copy is whole. No column can
 * hold a control character. The caller frees it. */
char *policy_text_read(int64_t stamp, Problem *problem);
