/* Codes for links that name no alias. Nothing here promises that a code is free: the caller
 * inserts it, and asks again on a duplicate key. */
#pragma once

#include "model/user.h"

enum {
    CODE_MIN_LENGTH = 5,
    CODE_MAX_LENGTH = 64,
    CODE_MAX_ATTEMPTS = 64, /* a caller that gives up sooner may stop a crowded length growing */
};

/* `length` is 0 for links.code_length, and anything shorter than that setting is refused.
 * `attempt` counts this link's collisions from 0. Call it from any thread, outside a transaction.
 * The caller frees the result. */
char *code_generate(UserId owner_id, const char *url, int length, int attempt, Problem *problem);

/* Whether the service itself answers at this path, in any letter case. */
bool code_is_reserved(const char *code);

/* A chore: keeps the pool of ready codes full. It does nothing under the other strategies. */
bool codes_prepare(Problem *problem);
