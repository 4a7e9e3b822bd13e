/* Random tokens, keyed hashes and password hashes. */
#pragma once

#include "support/problem.h"

enum {
    DIGEST_BYTES = 32,
};

typedef struct {
    uint8_t bytes[DIGEST_BYTES];
} Digest;

/* 43 URL-safe characters that hold 256 random bits. The caller frees it. */
char *secret_token(void);
/* Needs no secret, so that what it indexes survives a change of site.secret. */
Digest digest_plain(const void *data, size_t length);
/* Keyed by site.secret. Different purposes give unrelated digests. */
Digest digest_keyed(const char *purpose, const void *data, size_t length);
/* Compares in constant time. */
bool secret_equal(const char *a, const char *b);

/* Argon2id: tens of milliseconds and 64 MB each, so only two run at once in a process. */
char *password_hash(const char *password, Problem *problem);
bool password_matches(const char *hash, const char *password);
