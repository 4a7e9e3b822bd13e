/* The strategies that need no storage: random, and a keyed hash of the owner and the destination.
 */
#include "links/codes/code_strategy.h"

#include "support/secrets.h"
#include "support/settings.h"

#include <sodium.h>
#include <string.h>

static const char *const alphabets[] = {
    [CODE_ALPHABET_BASE62] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz",
    [CODE_ALPHABET_READABLE] = "23456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnpqrstuvwxyz",
};

const char *code_alphabet(void)
{
    return alphabets[settings->links.code_alphabet];
}

/* With 32 bits behind each character, none is likelier than another by more than 1 in 10^7. */
static char *spell(const uint32_t *noise, int length)
{
    const char *alphabet = code_alphabet();
    const uint32_t radix = strlen(alphabet);
    char *code = g_malloc0(length + 1);
    for (int i = 0; i < length; i++)
        code[i] = alphabet[GUINT32_FROM_LE(noise[i]) % radix];
    return code;
}

char *code_random(int length)
{
    uint32_t noise[CODE_MAX_LENGTH];
    randombytes_buf(noise, length * sizeof *noise);
    return spell(noise, length);
}

char *code_from_random(const CodeRequest *request, Problem *problem G_GNUC_UNUSED)
{
    return code_random(request->length);
}

/* After a collision the code is random. A chain of hashes would make the thousandth link to one
 * destination walk past the 999 before it. */
char *code_from_hash(const CodeRequest *request, Problem *problem G_GNUC_UNUSED)
{
    if (request->attempt > 0)
        return code_random(request->length);
    g_autofree char *subject =
        g_strdup_printf("%" G_GINT64_FORMAT " %s", request->owner_id, request->url);
    const Digest seed = digest_keyed("code hash", subject, strlen(subject));
    uint32_t noise[CODE_MAX_LENGTH];
    randombytes_buf_deterministic(noise, request->length * sizeof *noise, seed.bytes);
    return spell(noise, request->length);
}
