#include "accounts/yourls_signature.h"

#include "support/secrets.h"

#include <string.h>

enum {
    SHORT_TOKEN_LENGTH = 10,
    LONG_TOKEN_LENGTH = 32,
    SIGNATURE_LIFE_SECONDS = 43200,
};

/* PHP knows more, but some of those are checksums short enough to guess. */
static const struct {
    const char *name;
    GChecksumType type;
} hashes[] = {
    {"md5", G_CHECKSUM_MD5},       {"sha1", G_CHECKSUM_SHA1},     {"sha256", G_CHECKSUM_SHA256},
    {"sha384", G_CHECKSUM_SHA384}, {"sha512", G_CHECKSUM_SHA512},
};

static char *hash_joined(GChecksumType type, const char *first, const char *second)
{
    g_autofree char *text = g_strconcat(first, second, NULL);
    return g_compute_checksum_for_string(type, text, -1);
}

char *yourls_token_derive(YourlsFormula formula, const char *name, const char *cookie_key)
{
    g_autofree char *message = g_strconcat(formula == YOURLS_LATER ? "api:" : "", name, NULL);
    g_autofree char *hash =
        formula == YOURLS_UP_TO_1_8
            ? hash_joined(G_CHECKSUM_MD5, name, cookie_key)
            : g_compute_hmac_for_string(G_CHECKSUM_SHA256, (const guchar *)cookie_key,
                                        strlen(cookie_key), message, -1);
    return g_strndup(hash, formula == YOURLS_LATER ? LONG_TOKEN_LENGTH : SHORT_TOKEN_LENGTH);
}

bool yourls_signature_is_timed(const YourlsSignature *signature)
{
    return signature->timestamp != NULL;
}

static bool find_hash(const YourlsSignature *signature, GChecksumType *type)
{
    for (size_t i = 0; i < G_N_ELEMENTS(hashes); i++) {
        *type = hashes[i].type;
        if (signature->hash && *signature->hash
                ? g_ascii_strcasecmp(signature->hash, hashes[i].name) == 0
                : (gssize)strlen(signature->signature) == 2 * g_checksum_type_get_length(*type))
            return true;
    }
    return false;
}

/* Some clients send a fraction of a second. */
static bool is_recent(const char *timestamp, Timestamp now)
{
    char *end;
    const double age = (double)now / G_USEC_PER_SEC - g_ascii_strtod(timestamp, &end);
    return *end == '\0' && ABS(age) < SIGNATURE_LIFE_SECONDS;
}

bool yourls_signature_matches(const YourlsSignature *signature, const char *token, Timestamp now)
{
    GChecksumType type;

    if (!yourls_signature_is_timed(signature))
        return secret_equal(signature->signature, token);
    if (!is_recent(signature->timestamp, now) || !find_hash(signature, &type))
        return false;
    g_autofree char *time_first = hash_joined(type, signature->timestamp, token);
    g_autofree char *token_first = hash_joined(type, token, signature->timestamp);
    return secret_equal(signature->signature, time_first) ||
           secret_equal(signature->signature, token_first);
}
