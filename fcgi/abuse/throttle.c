#include "abuse/throttle.h"

#include "store/throttles.h"

#include <arpa/inet.h>
#include <string.h>

enum {
    IPV6_NETWORK_BYTES = 8,
    IPV4_IN_IPV6_OFFSET = 12,
    SECONDS_A_MINUTE = 60,
};

static Digest digest_of(const char *purpose, const char *subject)
{
    g_autofree char *name = g_strconcat("throttle ", purpose, NULL);
    return digest_keyed(name, subject, strlen(subject));
}

static bool refuse_until(Timestamp end, const char *cause, Problem *problem)
{
    const int seconds = MAX((end - g_get_real_time() + G_USEC_PER_SEC - 1) / G_USEC_PER_SEC, 1);
    const int minutes = (seconds + SECONDS_A_MINUTE - 1) / SECONDS_A_MINUTE;

    problem_set(problem, PROBLEM_TOO_MANY, "%s; try again in %d minute%s", cause, minutes,
                minutes == 1 ? "" : "s");
    problem->retry_seconds = seconds;
    return false;
}

bool throttle_take_some(const Throttle *throttle, int64_t wanted, int64_t *granted,
                        Problem *refusal, Problem *problem)
{
    const Digest digest = digest_of(throttle->purpose, throttle->subject);
    Timestamp end;

    if (!throttle_row_add(&digest, wanted, throttle->limit, throttle->window, granted, &end,
                          problem))
        return false;
    if (*granted < wanted)
        refuse_until(end, throttle->cause, refusal);
    return true;
}

static const char TOO_MANY_ATTEMPTS[] = "there have been too many attempts";

bool throttle_take(const char *purpose, const char *subject, int64_t limit, GTimeSpan window,
                   Problem *problem)
{
    const Throttle throttle = {purpose, subject, limit, window, TOO_MANY_ATTEMPTS};
    int64_t granted;
    return throttle_take_some(&throttle, 1, &granted, problem, problem) && granted == 1;
}

void throttle_give_back_some(const char *purpose, const char *subject, int64_t amount)
{
    const Digest digest = digest_of(purpose, subject);
    Problem ignored; /* It has been logged, and the count ends with its window anyway. */
    throttle_row_subtract(&digest, amount, &ignored);
}

void throttle_give_back(const char *purpose, const char *subject)
{
    throttle_give_back_some(purpose, subject, 1);
}

bool throttle_check(const char *purpose, const char *subject, int64_t limit, Problem *problem)
{
    const Digest digest = digest_of(purpose, subject);
    ThrottleCount count;

    return throttle_row_read(&digest, &count, problem) &&
           (count.used < limit || refuse_until(count.expires_at, TOO_MANY_ATTEMPTS, problem));
}

char *throttle_network(const char *address)
{
    struct in6_addr parsed;
    char text[INET6_ADDRSTRLEN];

    if (!address || inet_pton(AF_INET6, address, &parsed) != 1)
        return g_strdup(address ? address : "");
    if (IN6_IS_ADDR_V4MAPPED(&parsed))
        return g_strdup(
            inet_ntop(AF_INET, parsed.s6_addr + IPV4_IN_IPV6_OFFSET, text, sizeof text));
    memset(parsed.s6_addr + IPV6_NETWORK_BYTES, 0, sizeof parsed.s6_addr - IPV6_NETWORK_BYTES);
    return g_strconcat(inet_ntop(AF_INET6, &parsed, text, sizeof text), "/64", NULL);
}
