/* Makes Linklet's database, and an account that can use nothing else. */
#pragma once

#include "store/connection.h"

/* Makes what the [mysql] settings name, through an administrator's connection. An account that
 * exists is PROBLEM_TAKEN and is left alone, since another install may depend on it. */
bool provision_database(DbConnection *administrator, Problem *problem);
