/* The `api_keys` table. It takes the key itself, and stores only its hash and its start. */
#pragma once

#include "model/api_key.h"

bool key_row_insert(UserId owner_id, const char *key, const char *name, bool can_write,
                    Problem *problem);
/* PROBLEM_NOT_FOUND if there is none. */
bool key_row_find(const char *key, User *owner, ApiKey *found, Problem *problem);
bool key_row_set_last_used(int64_t key_id, Timestamp moment, Problem *problem);
/* Of ApiKey, newest first. */
GArray *key_rows_list(UserId owner_id, Problem *problem);
/* PROBLEM_NOT_FOUND unless this owner had it. */
bool key_row_delete(UserId owner_id, int64_t key_id, Problem *problem);
