/* API keys. MySQL holds only their hashes, and nothing caches them: revoking acts at once. */
#pragma once

#include "model/api_key.h"

enum {
    KEYS_MAX_PER_OWNER = 1000,
};

/* The new key, which cannot be shown again. The field at fault is "name". The caller frees it. */
char *key_create(UserId owner_id, const char *name, bool can_write, Problem *problem);
/* PROBLEM_UNAUTHENTICATED for an unknown key, and for that of a suspended or banned account. */
bool key_authenticate(const char *key, User *user, bool *can_write, Problem *problem);
/* Of ApiKey, newest first. The caller frees it. */
GArray *keys_list(UserId owner_id, Problem *problem);
/* Another owner's key is PROBLEM_NOT_FOUND. */
bool key_revoke(UserId owner_id, int64_t key_id, Problem *problem);
