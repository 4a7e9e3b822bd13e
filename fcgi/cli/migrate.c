/* linklet migrate */
#include "cli/command.h"

#include "store/migrations.h"

#include <inttypes.h>
#include <stdio.h>

bool command_migrate(int argc, char **argv, Problem *problem)
{
    int64_t former = 0;

    if (!command_parse(&argc, &argv, "migrate", NULL, 0, 0, problem) ||
        !migrations_apply(&former, problem))
        return false;
    if (former == schema_latest_version())
        printf("The schema is up to date, at version %" PRId64 ".\n", former);
    else
        printf("Migrated the schema from version %" PRId64 " to %" PRId64 ".\n", former,
               schema_latest_version());
    return true;
}
