/* The schema's version, and the numbered files of sql/ that raise it. */
#pragma once

#include "store/connection.h"

int64_t schema_latest_version(void);
/* An empty database has version 0. */
bool schema_read_state(DbConnection *connection, int64_t *version, bool *is_read_only,
                       Problem *problem);
/* Says what to do about a version that is not this binary's. */
bool schema_check_version(int64_t version, Problem *problem);

/* Brings the database in the settings up to date, and gives the version that it had. It can be
 * killed and run again. */
bool migrations_apply(int64_t *former_version, Problem *problem);
