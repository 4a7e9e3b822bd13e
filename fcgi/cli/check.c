/* linklet check: tests all that a worker needs, and says what to fix. */
#include "cli/command.h"

#include "clicks/agent.h"
#include "clicks/country.h"
#include "links/lookup/changes_board.h"
#include "server/client.h"
#include "store/db_watch.h"
#include "store/memcached.h"

#include <stdio.h>

static bool check_mysql(Problem *problem)
{
    return db_watch_primary(problem) &&
           (db_is_writable() ||
            problem_set(problem, PROBLEM_UNAVAILABLE, "the server is read-only"));
}

static const struct {
    const char *subject;
    bool (*test)(Problem *problem);
    const char *advice;
} CHECKS[] = {
    {"settings", client_load_proxies, "Correct the setting."},
    {"state folder", changes_board_open,
     "Make it, and give it to the user that the workers run as."},
    {"user agent rules", agents_load, "Install uap-core, or set clicks.user_agent_rules."},
    {"country database", countries_load, "Correct or empty clicks.country_database."},
    {"MySQL and schema", check_mysql, "See that MySQL runs, and the settings under [mysql]."},
    {"MySQL replicas", db_watch_replica, "Start one, or empty mysql.replicas."},
    {"Memcached", cache_probe, "Start it, or correct memcached.servers; empty runs without."},
};

bool command_check(int argc, char **argv, Problem *problem)
{
    g_autoptr(GString) failed = g_string_new(NULL);

    if (!command_parse(&argc, &argv, "check", NULL, 0, 0, problem))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(CHECKS); i++) {
        if (CHECKS[i].test(problem)) {
            printf("ok      %s\n", CHECKS[i].subject);
            continue;
        }
        printf("FAILED  %s: %s\n        %s\n", CHECKS[i].subject, problem->detail,
               CHECKS[i].advice);
        g_string_append_printf(failed, "%s%s", failed->len ? ", " : "", CHECKS[i].subject);
    }
    (void)fflush(stdout);
    return failed->len == 0 || problem_set(problem, PROBLEM_UNAVAILABLE, "to fix: %s", failed->str);
}
