/* linklet purge */
#include "cli/command.h"

#include "links/purge.h"
#include "support/settings.h"

#include <inttypes.h>
#include <stdio.h>

bool command_purge(int argc, char **argv, Problem *problem)
{
    g_autofree char *older_than = NULL;
    const GOptionEntry options[] = {
        {"older-than", 0, 0, G_OPTION_ARG_STRING, &older_than,
         "erase what ended this long ago, such as 90d (default: links.purge_after)", "DURATION"},
        G_OPTION_ENTRY_NULL,
    };
    GTimeSpan age = settings->links.purge_after;
    int64_t count = 0;

    if (!command_parse(&argc, &argv, "purge [--older-than DURATION]", options, 0, 0, problem) ||
        (older_than && !duration_parse(older_than, "--older-than", &age, problem)))
        return false;
    if (!older_than && !age)
        return problem_set(problem, PROBLEM_INVALID,
                           "purging is off: pass --older-than 90d, or set links.purge_after");

    const bool is_done = links_purge(g_get_real_time() - age, &count, problem);
    printf("Purged %" PRId64 " %s.\n", count, count == 1 ? "link" : "links");
    return is_done;
}
