/* What is remembered so that a repeated request makes no second link: answers by idempotency key,
 * and the link that "reuse" gave for a destination. */
#pragma once

#include "model/user.h"
#include "support/secrets.h"

typedef struct {
    UserId owner_id;
    Digest key;
    Digest request;
    char *answer; /* the caller's */
} Receipt;

/* Fills `request` and `answer`, or leaves `answer` NULL if the key is unused. */
bool receipt_read(Receipt *receipt, Problem *problem);
/* PROBLEM_TAKEN if another request has used the key meanwhile. */
bool receipt_write(const Receipt *receipt, GTimeSpan lifetime, Problem *problem);
bool receipts_sweep(Problem *problem);

/* Makes other requests for this destination wait for the commit. Gives the link's key, or "". */
char *reused_destination_lock(UserId owner_id, const Digest *destination, Problem *problem);
bool reused_destination_set(UserId owner_id, const Digest *destination, const char *key,
                            Problem *problem);

bool link_requests_erase(UserId owner_id, Problem *problem);
