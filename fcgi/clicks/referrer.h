/* A referrer is kept as its host alone: the rest of the URL can identify a visitor. */
#pragma once

#include <stddef.h>

enum {
    REFERRER_MAX_BYTES = 253,
};

/* The host within `referrer`, without "www.", or NULL and a length of 0 if it has no plain ASCII
 * one. `referrer` may be NULL. */
const char *referrer_find_host(const char *referrer, size_t *length);
