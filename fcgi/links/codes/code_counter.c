/* The counter strategy: numbers leased from MySQL, put through a keyed permutation. */
#include "links/codes/code_strategy.h"

#include "store/code_leases.h"
#include "support/secrets.h"

#include <sodium.h>
#include <string.h>

enum {
    PERMUTED_MAX_LENGTH = 10, /* 62^10 still fits 64 bits; further characters are random */
    FEISTEL_ROUNDS = 10,
};

static uint64_t power(uint64_t radix, int exponent)
{
    uint64_t result = 1;
    while (exponent-- > 0)
        result *= radix;
    return result;
}

static uint64_t scramble(const Digest *key, uint64_t half, int digits, int round)
{
    const uint64_t input[] = {GUINT64_TO_LE(half), GUINT64_TO_LE(digits * FEISTEL_ROUNDS + round)};
    uint64_t output = 0;
    crypto_shorthash((uint8_t *)&output, (const uint8_t *)input, sizeof input, key->bytes);
    return GUINT64_FROM_LE(output);
}

/* A Feistel network over the two halves of the digits. Each round adds to one half a function of
 * the other, which can be undone, so the whole maps numbers of that many digits one to one. */
static uint64_t permute(uint64_t number, uint64_t radix, int digits)
{
    const Digest key = digest_keyed("code counter", "", 0);
    const uint64_t sizes[] = {power(radix, digits / 2), power(radix, digits - digits / 2)};
    uint64_t halves[] = {number % sizes[0], number / sizes[0]};
    for (int round = 0; round < FEISTEL_ROUNDS; round++) {
        const int side = round % 2;
        const uint64_t step = scramble(&key, halves[1 - side], digits, round) % sizes[side];
        halves[side] = (halves[side] + step) % sizes[side];
    }
    return halves[1] * sizes[0] + halves[0];
}

char *code_of_number(uint64_t number, int length)
{
    const char *alphabet = code_alphabet();
    const uint64_t radix = strlen(alphabet);
    while (length < PERMUTED_MAX_LENGTH && number >= power(radix, length))
        length++;
    const int digits = MIN(length, PERMUTED_MAX_LENGTH);

    char *code = length > digits ? code_random(length) : g_malloc0(length + 1);
    uint64_t permuted = permute(number, radix, digits);
    for (int i = 0; i < digits; i++, permuted /= radix)
        code[i] = alphabet[permuted % radix];
    return code;
}

static GStrv lease_block(int length, Problem *problem)
{
    int64_t first = 0;
    if (!code_counter_lease(CODE_BATCH_SIZE, &first, problem))
        return NULL;
    GStrv codes = g_new0(char *, CODE_BATCH_SIZE + 1);
    for (int i = 0; i < CODE_BATCH_SIZE; i++)
        codes[i] = code_of_number(first + i, length);
    return codes;
}

char *code_from_counter(const CodeRequest *request, Problem *problem)
{
    return code_from_stock(lease_block, request->length, problem);
}
