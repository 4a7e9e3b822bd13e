/* Counting attempts in MySQL, so that a limit holds across hosts and without Memcached. A window
 * opens with its first attempt. The subject is stored only as a keyed hash. */
#pragma once

#include "support/problem.h"

/* Counts one attempt, or gives PROBLEM_TOO_MANY with retry_seconds. */
bool throttle_take(const char *purpose, const char *subject, int64_t limit, GTimeSpan window,
                   Problem *problem);
/* After a success, so that only failures count. */
void throttle_give_back(const char *purpose, const char *subject);
/* Refuses as throttle_take() would, but counts nothing and writes nothing. */
bool throttle_check(const char *purpose, const char *subject, int64_t limit, Problem *problem);
/* The subject for an address: IPv4 as it is, IPv6 by its /64. The caller frees it. */
char *throttle_network(const char *address);

/* For what is counted several at a time. */
typedef struct {
    const char *purpose;
    const char *subject;
    int64_t limit;
    GTimeSpan window;
    const char *cause; /* starts the refusal */
} Throttle;

/* Grants what fits, and fills `refusal` if that is not all. False only for an outage. */
bool throttle_take_some(const Throttle *throttle, int64_t wanted, int64_t *granted,
                        Problem *refusal, Problem *problem);
void throttle_give_back_some(const char *purpose, const char *subject, int64_t amount);
