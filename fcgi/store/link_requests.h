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

typedef struct {
    Digest digest;
    char *last_key;
} HeldDestination;

/* An array of HeldDestination that frees its keys. */
GArray *held_destinations_new(void);
/* Makes other requests for these destinations wait for the commit. One that is new is stored with
 * its `last_key`; the others get the one that is stored. */
bool reused_destinations_hold(UserId owner_id, GArray *destinations, Problem *problem);
bool reused_destination_set(UserId owner_id, const Digest *destination, const char *key,
                            Problem *problem);

bool link_requests_erase(UserId owner_id, Problem *problem);
