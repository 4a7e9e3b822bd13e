/* The `yourls_tokens` table. Reads leave out the revoked ones. */
#pragma once

#include "model/user.h"
#include "support/secrets.h"

enum {
    SEALED_TOKEN_MAX_BYTES = 100,
};

typedef struct {
    UserId owner_id;
    size_t length;
    uint8_t bytes[SEALED_TOKEN_MAX_BYTES];
} SealedToken;

/* A row that has this digest already stays as it is, revoked or not. */
bool yourls_token_row_save(const SealedToken *token, const char *yourls_name, int formula,
                           const Digest *digest, Problem *problem);
/* Of SealedToken: those with this digest or, if it is NULL, all. */
GArray *yourls_token_rows_read(const Digest *digest, Problem *problem);
bool yourls_token_rows_exist(UserId owner_id, bool *exist, Problem *problem);
bool yourls_token_rows_revoke(UserId owner_id, Problem *problem);
