/* The API tokens that an owner had in YOURLS, so that their clients need no change. A time-limited
 * signature can only be checked against the token itself, so they are kept encrypted under
 * site.secret. They give full access, and none while the account is suspended or banned. */
#pragma once

#include "model/user.h"

/* Derives the token of each YOURLS version. `yourls_name` is spelled exactly as it was there.
 * Running it again does not bring revoked tokens back, unless the cookie key has changed. */
bool yourls_tokens_store(UserId owner_id, const char *yourls_name, const char *cookie_key,
                         Problem *problem);

/* The request's parameters; NULL where one is absent. */
typedef struct {
    const char *signature;
    const char *timestamp; /* makes it a time-limited signature */
    const char *hash;      /* md5, sha1, sha256, sha384 or sha512; else its length decides */
} YourlsSignature;

/* PROBLEM_UNAUTHENTICATED, or PROBLEM_TOO_MANY after many failures from that address. It does not
 * know Linklet's own keys: try key_authenticate() first. */
bool yourls_tokens_authenticate(const YourlsSignature *signature, const char *client_address,
                                User *user, Problem *problem);

bool yourls_tokens_present(UserId owner_id, bool *are_present, Problem *problem);
bool yourls_tokens_revoke(UserId owner_id, Problem *problem);
