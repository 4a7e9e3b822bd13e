/* An account, as the rules see whoever is acting. It is a plain value: copy it freely. */
#pragma once

#include "support/timestamp.h"

typedef int64_t UserId;

enum {
    OWNER_ANY = 0,       /* as a scope: every owner's links, for admins and the operator */
    OWNER_ANONYMOUS = 1, /* owns the links made without an account; real ids start above it */
    LIMIT_FROM_SETTINGS = -1,
};

typedef struct {
    UserId id;
    char name[256];
    char time_zone[64]; /* an IANA name */
    bool is_admin;
    bool is_suspended;      /* cannot log in or use keys; their links still redirect */
    bool is_banned;         /* as suspended, and their links stop redirecting */
    int64_t links_per_hour; /* 0 for no limit, or LIMIT_FROM_SETTINGS */
    int64_t max_links;      /* likewise */
    Timestamp created_at;
} User;
