/* The codes that were drawn for imported rows which had none. Arrays hold ImportedRow. */
#pragma once

#include "model/user.h"
#include "support/secrets.h"

typedef struct {
    Digest digest;
    char *key;
} ImportedRow;

/* Sets the key of each row that is known; the caller frees those. */
bool imported_rows_read(UserId owner_id, GArray *rows, Problem *problem);
/* Inside the transaction that stores the links. */
bool imported_rows_add(UserId owner_id, const GArray *rows, Problem *problem);
