/* Chooses the servers that the pool uses. A worker runs these several times a second, which is
 * how it fails over, and how a frozen server costs a request a second instead of a timeout. */
#pragma once

#include "support/problem.h"

/* Must succeed before db.h works. The problem says what to fix. */
bool db_watch_primary(Problem *problem);
bool db_watch_replica(Problem *problem);

/* Whether the last look found a schema that only a later release understands. */
bool db_schema_is_newer(void);
/* Whether the last look found a server that accepts writes. */
bool db_is_writable(void);
