#include "support/secrets.h"

#include "support/settings.h"

#include <pthread.h>
#include <sodium.h>
#include <string.h>

enum {
    TOKEN_BYTES = 32,
    HASHES_AT_ONCE = 2,
};

char *secret_token(void)
{
    uint8_t random[TOKEN_BYTES];
    char text[sodium_base64_ENCODED_LEN(TOKEN_BYTES, sodium_base64_VARIANT_URLSAFE_NO_PADDING)];

    randombytes_buf(random, sizeof random);
    return g_strdup(sodium_bin2base64(text, sizeof text, random, sizeof random,
                                      sodium_base64_VARIANT_URLSAFE_NO_PADDING));
}

Digest digest_plain(const void *data, size_t length)
{
    Digest digest;
    crypto_generichash(digest.bytes, DIGEST_BYTES, data, length, NULL, 0);
    return digest;
}

Digest digest_keyed(const char *purpose, const void *data, size_t length)
{
    const char *secret = settings->site.secret;
    crypto_generichash_state state;
    Digest digest;

    /* BLAKE2b is safe with a secret prefix, which unlike its key may have any length. */
    crypto_generichash_init(&state, NULL, 0, DIGEST_BYTES);
    crypto_generichash_update(&state, (const uint8_t *)secret, strlen(secret) + 1);
    crypto_generichash_update(&state, (const uint8_t *)purpose, strlen(purpose) + 1);
    crypto_generichash_update(&state, data, length);
    crypto_generichash_final(&state, digest.bytes, DIGEST_BYTES);
    return digest;
}

bool secret_equal(const char *a, const char *b)
{
    return strlen(a) == strlen(b) && sodium_memcmp(a, b, strlen(a)) == 0;
}

static pthread_mutex_t hashing_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t hash_finished = PTHREAD_COND_INITIALIZER;
static int hashes_running;

static void begin_hashing(void)
{
    pthread_mutex_lock(&hashing_lock);
    while (hashes_running == HASHES_AT_ONCE)
        pthread_cond_wait(&hash_finished, &hashing_lock);
    hashes_running++;
    pthread_mutex_unlock(&hashing_lock);
}

static void end_hashing(void)
{
    pthread_mutex_lock(&hashing_lock);
    hashes_running--;
    pthread_cond_signal(&hash_finished);
    pthread_mutex_unlock(&hashing_lock);
}

char *password_hash(const char *password, Problem *problem)
{
    char hash[crypto_pwhash_STRBYTES];

    begin_hashing();
    const int failed =
        crypto_pwhash_str_alg(hash, password, strlen(password), crypto_pwhash_OPSLIMIT_INTERACTIVE,
                              crypto_pwhash_MEMLIMIT_INTERACTIVE, crypto_pwhash_ALG_ARGON2ID13);
    end_hashing();
    if (failed) {
        problem_set(problem, PROBLEM_UNAVAILABLE, "there is no memory free to hash a password");
        return NULL;
    }
    return g_strdup(hash);
}

bool password_matches(const char *hash, const char *password)
{
    begin_hashing();
    const bool matches = crypto_pwhash_str_verify(hash, password, strlen(password)) == 0;
    end_hashing();
    return matches;
}
