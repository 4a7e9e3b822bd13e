/* How YOURLS derives its API tokens and time-limited signatures. No I/O. */
#pragma once

#include "accounts/yourls_tokens.h"

typedef enum {
    YOURLS_UP_TO_1_8,
    YOURLS_UP_TO_1_10_4,
    YOURLS_LATER,
    YOURLS_FORMULA_COUNT,
} YourlsFormula;

/* The caller frees it. */
char *yourls_token_derive(YourlsFormula formula, const char *name, const char *cookie_key);
/* Whether `token` made this signature, plain or time-limited, and it is valid at `now`. */
bool yourls_signature_matches(const YourlsSignature *signature, const char *token, Timestamp now);
/* Whether it is time-limited, as opposed to the plain token. */
bool yourls_signature_is_timed(const YourlsSignature *signature);
