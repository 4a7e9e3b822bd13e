#include "store/api_keys.h"

#include "store/db.h"
#include "store/users.h"
#include "support/secrets.h"

#include <string.h>

#define KEY_COLUMNS "k.id, k.name, k.key_start, k.can_write, k.created_at, k.last_used_at"

static ApiKey key_from_row(const DbRows *rows, unsigned first)
{
    ApiKey key = {
        .id = db_get_number(rows, first),
        .can_write = db_get_number(rows, first + 3),
        .created_at = db_get_number(rows, first + 4),
        .last_used_at = db_get_number(rows, first + 5),
    };
    g_strlcpy(key.name, db_get_text(rows, first + 1), sizeof key.name);
    g_strlcpy(key.start, db_get_text(rows, first + 2), sizeof key.start);
    return key;
}

static bool no_such_key(Problem *problem)
{
    return problem_set(problem, PROBLEM_NOT_FOUND, "there is no such key");
}

bool key_row_insert(UserId owner_id, const char *key, const char *name, bool can_write,
                    Problem *problem)
{
    const Digest digest = digest_plain(key, strlen(key));
    g_autofree char *start = g_strndup(key, KEY_START_LENGTH);
    return db_execute("INSERT INTO api_keys (digest, user_id, name, key_start, can_write, "
                      "created_at) VALUES (?, ?, ?, ?, ?, ?)",
                      DB_ARGS(db_bytes(&digest, sizeof digest), db_number(owner_id), db_text(name),
                              db_text(start), db_number(can_write), db_number(g_get_real_time())),
                      problem);
}

bool key_row_find(const char *key, User *owner, ApiKey *found, Problem *problem)
{
    const Digest digest = digest_plain(key, strlen(key));
    g_autoptr(DbRows) rows = db_query("SELECT " USER_COLUMNS ", " KEY_COLUMNS " FROM api_keys k "
                                      "JOIN users u ON u.id = k.user_id WHERE k.digest = ?",
                                      DB_ARGS(db_bytes(&digest, sizeof digest)), problem);
    if (!rows)
        return false;
    if (!db_next(rows))
        return no_such_key(problem);
    *owner = user_from_row(rows);
    *found = key_from_row(rows, USER_COLUMN_COUNT);
    return true;
}

bool key_row_set_last_used(int64_t key_id, Timestamp moment, Problem *problem)
{
    return db_execute("UPDATE api_keys SET last_used_at = ? WHERE id = ?",
                      DB_ARGS(db_number(moment), db_number(key_id)), problem);
}

GArray *key_rows_list(UserId owner_id, Problem *problem)
{
    g_autoptr(DbRows) rows =
        db_query("SELECT " KEY_COLUMNS " FROM api_keys k WHERE k.user_id = ? ORDER BY k.id DESC",
                 DB_ARGS(db_number(owner_id)), problem);
    if (!rows)
        return NULL;

    GArray *keys = g_array_new(FALSE, FALSE, sizeof(ApiKey));
    while (db_next(rows)) {
        const ApiKey key = key_from_row(rows, 0);
        g_array_append_val(keys, key);
    }
    return keys;
}

bool key_row_delete(UserId owner_id, int64_t key_id, Problem *problem)
{
    g_autoptr(DbRows) rows = db_query("DELETE FROM api_keys WHERE id = ? AND user_id = ?",
                                      DB_ARGS(db_number(key_id), db_number(owner_id)), problem);
    return rows && (db_affected(rows) > 0 || no_such_key(problem));
}
