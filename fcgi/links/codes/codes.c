/* Chooses the strategy and the length of a new code. */
#include "links/codes/codes.h"

#include "links/codes/code_strategy.h"
#include "support/settings.h"

#include <stdatomic.h>

enum {
    /* So many collisions in a row first happen when about a tenth of the shortest codes are gone.
     */
    COLLISIONS_PER_GROWTH = 8,
};

static CodeStrategy *const strategies[] = {
    [CODE_STRATEGY_RANDOM] = code_from_random,
    [CODE_STRATEGY_COUNTER] = code_from_counter,
    [CODE_STRATEGY_HASH] = code_from_hash,
    [CODE_STRATEGY_POOL] = code_from_pool,
};

static const char *const reserved_codes[] = {
    "links", "robots.txt", "favicon.ico", "yourls-api.php", ".", "..",
};

/* What this process has had to add to links.code_length. It is not stored: a process that starts
 * in a crowded space learns it again from its first few inserts. */
static atomic_int growth;

bool code_is_reserved(const char *code)
{
    for (size_t i = 0; i < G_N_ELEMENTS(reserved_codes); i++)
        if (g_ascii_strcasecmp(code, reserved_codes[i]) == 0)
            return true;
    return false;
}

/* Growth follows from one link's attempts and is not added up, or the thousand links of a batch
 * that meet the same crowd would each add a character. */
static int usual_length(int attempt)
{
    const int needed = attempt / COLLISIONS_PER_GROWTH;
    int known = atomic_load(&growth);
    while (known < needed && !atomic_compare_exchange_weak(&growth, &known, needed))
        continue;
    return MIN((int)settings->links.code_length + MAX(known, needed), CODE_MAX_LENGTH);
}

char *code_generate(UserId owner_id, const char *url, int length, int attempt, Problem *problem)
{
    const int shortest = (int)settings->links.code_length;
    if (length != 0 && (length < shortest || length > CODE_MAX_LENGTH)) {
        problem_invalid(problem, "length", "must be from %d to %d", shortest, CODE_MAX_LENGTH);
        return NULL;
    }
    /* Whoever asks for a longer code wants one that cannot be guessed. */
    if (length > shortest)
        return code_random(MIN(length + attempt / COLLISIONS_PER_GROWTH, CODE_MAX_LENGTH));

    CodeRequest request = {owner_id, url, usual_length(attempt), attempt};
    for (;; request.attempt++) {
        char *code = strategies[settings->links.code_strategy](&request, problem);
        if (!code || !code_is_reserved(code))
            return code;
        g_free(code);
    }
}

bool codes_prepare(Problem *problem)
{
    return settings->links.code_strategy != CODE_STRATEGY_POOL ||
           code_pool_fill(usual_length(0), problem);
}
