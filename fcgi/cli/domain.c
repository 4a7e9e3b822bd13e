/* linklet domain: the extra domains. */
#include "cli/command.h"

#include "abuse/domains.h"
#include "abuse/policy.h"
#include "abuse/typed_host.h"

#include <stdio.h>

typedef bool DomainSaver(const char *host, const DomainFields *fields, Problem *problem);

static bool save(int argc, char **argv, const char *usage, DomainSaver *saver, Problem *problem)
{
    g_autofree char *users = NULL;
    g_autofree char *home = NULL;
    g_autofree char *not_found = NULL;
    const GOptionEntry options[] = {
        {"users", 0, 0, G_OPTION_ARG_FILENAME, &users,
         "Who may use it besides admins: names separated by commas, or * for all", "NAMES"},
        {"home", 0, 0, G_OPTION_ARG_FILENAME, &home, "Where its / leads", "URL"},
        {"not-found", 0, 0, G_OPTION_ARG_FILENAME, &not_found, "Where unknown codes lead", "URL"},
        {0},
    };

    return command_parse(&argc, &argv, usage, options, 1, 1, problem) && policy_refresh(problem) &&
           saver(argv[1], &(DomainFields){users, home, not_found}, problem);
}

static bool run_add(int argc, char **argv, Problem *problem)
{
    return save(argc, argv, "domain add HOST", domain_add, problem);
}

static bool run_edit(int argc, char **argv, Problem *problem)
{
    return save(argc, argv, "domain edit HOST", domain_edit, problem);
}

static bool run_remove(int argc, char **argv, Problem *problem)
{
    if (!command_parse(&argc, &argv, "domain remove HOST", NULL, 1, 1, problem) ||
        !domain_remove(argv[1], problem))
        return false;
    g_autofree char *host = typed_host_parse(argv[1], problem);
    if (policy_has_domain(host))
        printf("%s takes no new links. Those that it has go on redirecting.\n", host);
    return true;
}

static const char *or_dash(const char *text)
{
    return *text ? text : "-";
}

static bool run_list(int argc, char **argv, Problem *problem)
{
    if (!command_parse(&argc, &argv, "domain list", NULL, 0, 0, problem))
        return false;
    g_autoptr(GPtrArray) domains = domains_list(problem);
    if (!domains)
        return false;

    puts("HOST\tUSERS\tHOME\tNOT FOUND");
    for (guint i = 0; i < domains->len; i++) {
        const Domain *domain = domains->pdata[i];
        g_autofree char *users = domain_users_text(domain);
        printf("%s\t%s\t%s\t%s\n", domain->host, or_dash(users), or_dash(domain->home_url),
               or_dash(domain->not_found_url));
    }
    return true;
}

bool command_domain(int argc, char **argv, Problem *problem)
{
    static const Subcommand subcommands[] = {
        {"add", run_add, "Add an extra domain"},
        {"edit", run_edit, "Change its users or redirects; an empty value clears one"},
        {"remove", run_remove, "Remove it; links that it has go on redirecting"},
        {"list", run_list, "List the extra domains"},
        {0},
    };
    return command_dispatch(subcommands, argc, argv, problem);
}
