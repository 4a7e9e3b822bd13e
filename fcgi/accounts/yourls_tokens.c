#include "accounts/yourls_tokens.h"

#include "abuse/throttle.h"
#include "accounts/users.h"
#include "accounts/yourls_signature.h"
#include "store/yourls_tokens.h"

#include <sodium.h>
#include <string.h>

#define FAILURES "YOURLS signature"
#define WINDOW (15 * G_TIME_SPAN_MINUTE)

enum {
    FAILURES_A_WINDOW = 100,
    NONCE_BYTES = crypto_secretbox_NONCEBYTES,
    SEAL_BYTES = NONCE_BYTES + crypto_secretbox_MACBYTES,
};

/* A key for each owner, so that a row copied to another account opens nothing. */
static Digest sealing_key(UserId owner_id)
{
    const int64_t id = GINT64_TO_LE(owner_id);
    return digest_keyed("YOURLS token seal", &id, sizeof id);
}

static Digest lookup_digest(const char *token)
{
    return digest_keyed("YOURLS token", token, strlen(token));
}

static SealedToken seal(UserId owner_id, const char *token)
{
    const Digest key = sealing_key(owner_id);
    SealedToken sealed = {.owner_id = owner_id, .length = SEAL_BYTES + strlen(token)};

    g_assert(sealed.length <= sizeof sealed.bytes);
    randombytes_buf(sealed.bytes, NONCE_BYTES);
    crypto_secretbox_easy(sealed.bytes + NONCE_BYTES, (const uint8_t *)token, strlen(token),
                          sealed.bytes, key.bytes);
    return sealed;
}

/* NULL if site.secret has changed. */
static char *unseal(const SealedToken *sealed)
{
    const Digest key = sealing_key(sealed->owner_id);
    char token[SEALED_TOKEN_MAX_BYTES] = "";

    if (sealed->length <= SEAL_BYTES ||
        crypto_secretbox_open_easy((uint8_t *)token, sealed->bytes + NONCE_BYTES,
                                   sealed->length - NONCE_BYTES, sealed->bytes, key.bytes) != 0)
        return NULL;
    return g_strdup(token);
}

bool yourls_tokens_store(UserId owner_id, const char *yourls_name, const char *cookie_key,
                         Problem *problem)
{
    if (*cookie_key == '\0')
        return problem_invalid(problem, "cookie key", "is empty, so anybody could derive tokens");
    if (strlen(yourls_name) > USER_NAME_MAX_BYTES)
        return problem_invalid(problem, "name", "is longer than %d bytes", USER_NAME_MAX_BYTES);

    for (YourlsFormula formula = 0; formula < YOURLS_FORMULA_COUNT; formula++) {
        g_autofree char *token = yourls_token_derive(formula, yourls_name, cookie_key);
        const Digest digest = lookup_digest(token);
        const SealedToken sealed = seal(owner_id, token);
        if (!yourls_token_row_save(&sealed, yourls_name, formula, &digest, problem))
            return false;
    }
    return true;
}

/* No name travels with a signature, so a time-limited one is held against every token. */
static bool find_signer(const YourlsSignature *signature, UserId *signer, Problem *problem)
{
    const Digest digest = lookup_digest(signature->signature);
    const Timestamp now = g_get_real_time();
    g_autoptr(GArray) candidates =
        yourls_token_rows_read(yourls_signature_is_timed(signature) ? NULL : &digest, problem);

    *signer = 0;
    for (guint i = 0; candidates && i < candidates->len && !*signer; i++) {
        const SealedToken *sealed = &g_array_index(candidates, SealedToken, i);
        g_autofree char *token = unseal(sealed);
        if (token && yourls_signature_matches(signature, token, now))
            *signer = sealed->owner_id;
    }
    return candidates != NULL;
}

bool yourls_tokens_authenticate(const YourlsSignature *signature, const char *client_address,
                                User *user, Problem *problem)
{
    g_autofree char *network = throttle_network(client_address);
    UserId signer = 0;
    User owner;

    /* Only failures write, since a client signs every request. */
    if (!throttle_check(FAILURES, network, FAILURES_A_WINDOW, problem))
        return false;
    if (signature->signature && !find_signer(signature, &signer, problem))
        return false;
    if (signer && !user_find_by_id(signer, &owner, problem))
        return false;
    if (signer && user_is_active(&owner)) {
        *user = owner;
        return true;
    }
    return throttle_take(FAILURES, network, FAILURES_A_WINDOW, WINDOW, problem) &&
           problem_set(problem, PROBLEM_UNAUTHENTICATED, "the signature is wrong or has expired");
}

bool yourls_tokens_present(UserId owner_id, bool *are_present, Problem *problem)
{
    return yourls_token_rows_exist(owner_id, are_present, problem);
}

bool yourls_tokens_revoke(UserId owner_id, Problem *problem)
{
    return yourls_token_rows_revoke(owner_id, problem);
}
