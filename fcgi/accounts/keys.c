#include "accounts/keys.h"

#include "accounts/users.h"
#include "store/api_keys.h"
#include "support/secrets.h"

/* Lets secret scanners know a key, and keeps it from starting with a dash. */
#define KEY_PREFIX "llk_"

static bool check_name(const char *name, Problem *problem)
{
    if (!g_utf8_validate(name, -1, NULL))
        return problem_invalid(problem, "name", "is not valid UTF-8");
    if (*name == '\0')
        return problem_invalid(problem, "name", "is required");
    if (g_utf8_strlen(name, -1) > KEY_NAME_MAX_CHARACTERS)
        return problem_invalid(problem, "name", "is longer than %d characters",
                               KEY_NAME_MAX_CHARACTERS);
    for (const char *at = name; *at; at = g_utf8_next_char(at))
        if (g_unichar_iscntrl(g_utf8_get_char(at)))
            return problem_invalid(problem, "name", "may not hold control characters");
    return true;
}

static bool check_room(UserId owner_id, Problem *problem)
{
    g_autoptr(GArray) keys = key_rows_list(owner_id, problem);
    return keys &&
           (keys->len < KEYS_MAX_PER_OWNER ||
            problem_invalid(problem, "name", "an account may have %d keys; revoke one first",
                            KEYS_MAX_PER_OWNER));
}

char *key_create(UserId owner_id, const char *name, bool can_write, Problem *problem)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(name));
    g_autofree char *token = secret_token();
    g_autofree char *key = g_strconcat(KEY_PREFIX, token, NULL);

    if (!check_name(trimmed, problem) || !check_room(owner_id, problem) ||
        !key_row_insert(owner_id, key, trimmed, can_write, problem))
        return NULL;
    return g_steal_pointer(&key);
}

bool key_authenticate(const char *key, User *user, bool *can_write, Problem *problem)
{
    const Timestamp now = g_get_real_time();
    User owner;
    ApiKey found;

    if (!key_row_find(key, &owner, &found, problem))
        return problem->kind == PROBLEM_NOT_FOUND &&
               problem_set(problem, PROBLEM_UNAUTHENTICATED,
                           "the API key is unknown or has been revoked");
    if (!user_check_active(&owner, problem)) {
        problem->kind = PROBLEM_UNAUTHENTICATED;
        return false;
    }
    if (now - found.last_used_at >= G_TIME_SPAN_MINUTE) {
        Problem ignored; /* A read should still be served while MySQL is read-only. */
        key_row_set_last_used(found.id, now, &ignored);
    }
    *user = owner;
    *can_write = found.can_write;
    return true;
}

GArray *keys_list(UserId owner_id, Problem *problem)
{
    return key_rows_list(owner_id, problem);
}

bool key_revoke(UserId owner_id, int64_t key_id, Problem *problem)
{
    return key_row_delete(owner_id, key_id, problem);
}
