#include "store/yourls_tokens.h"

#include "store/db.h"

#include <string.h>

#define SELECT_TOKENS "SELECT user_id, sealed FROM yourls_tokens WHERE sealed IS NOT NULL"

bool yourls_token_row_save(const SealedToken *token, const char *yourls_name, int formula,
                           const Digest *digest, Problem *problem)
{
    const DbValue hash = db_bytes(digest, sizeof *digest);
    const DbValue sealed = db_bytes(token->bytes, token->length);
    return db_execute("INSERT INTO yourls_tokens (user_id, yourls_name, formula, digest, sealed) "
                      "VALUES (?, ?, ?, ?, ?) "
                      "ON DUPLICATE KEY UPDATE sealed = IF(digest = ?, sealed, ?), digest = ?",
                      DB_ARGS(db_number(token->owner_id), db_text(yourls_name), db_number(formula),
                              hash, sealed, hash, sealed, hash),
                      problem);
}

GArray *yourls_token_rows_read(const Digest *digest, Problem *problem)
{
    g_autoptr(DbRows) rows = digest ? db_query(SELECT_TOKENS " AND digest = ?",
                                               DB_ARGS(db_bytes(digest, sizeof *digest)), problem)
                                    : db_query(SELECT_TOKENS, NULL, problem);
    if (!rows)
        return NULL;

    GArray *tokens = g_array_new(FALSE, FALSE, sizeof(SealedToken));
    while (db_next(rows)) {
        SealedToken token = {.owner_id = db_get_number(rows, 0),
                             .length = MIN(db_get_length(rows, 1), sizeof token.bytes)};
        memcpy(token.bytes, db_get_text(rows, 1), token.length);
        g_array_append_val(tokens, token);
    }
    return tokens;
}

bool yourls_token_rows_exist(UserId owner_id, bool *exist, Problem *problem)
{
    g_autoptr(DbRows) rows =
        db_query(SELECT_TOKENS " AND user_id = ? LIMIT 1", DB_ARGS(db_number(owner_id)), problem);
    *exist = rows && db_next(rows);
    return rows != NULL;
}

bool yourls_token_rows_revoke(UserId owner_id, Problem *problem)
{
    return db_execute("UPDATE yourls_tokens SET sealed = NULL WHERE user_id = ?",
                      DB_ARGS(db_number(owner_id)), problem);
}
