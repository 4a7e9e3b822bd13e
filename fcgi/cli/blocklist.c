/* linklet blocklist: the hosts that no link may lead to. */
#include "cli/command.h"

#include "abuse/blocklist.h"
#include "abuse/policy.h"
#include "abuse/typed_host.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

static bool for_each_operand(int argc, char **argv, const char *usage,
                             bool (*act)(const char *, Problem *), Problem *problem)
{
    if (!command_parse(&argc, &argv, usage, NULL, 1, INT_MAX, problem))
        return false;
    for (int i = 1; i < argc; i++)
        if (!act(argv[i], problem))
            return false;
    return true;
}

static bool run_add(int argc, char **argv, Problem *problem)
{
    return for_each_operand(argc, argv, "blocklist add HOST...", blocklist_add, problem);
}

static bool run_allow(int argc, char **argv, Problem *problem)
{
    return for_each_operand(argc, argv, "blocklist allow HOST...", blocklist_allow, problem);
}

static bool run_remove(int argc, char **argv, Problem *problem)
{
    return for_each_operand(argc, argv, "blocklist remove HOST...", blocklist_remove, problem);
}

static bool run_unload(int argc, char **argv, Problem *problem)
{
    return for_each_operand(argc, argv, "blocklist unload NAME...", blocklist_unload, problem);
}

static bool print_verdict(const char *text, Problem *problem)
{
    g_autofree char *host = typed_host_parse(text, problem);
    if (!host || !policy_refresh(problem))
        return false;

    g_autofree char *url = g_uri_join(G_URI_FLAGS_NONE, "https", NULL, host, -1, "", NULL, NULL);
    g_autofree char *list = policy_find_block(url);
    if (list && *list)
        printf("%s is blocked by the list %s\n", host, list);
    else
        printf("%s is %s\n", host, list ? "blocked" : "not blocked");
    return true;
}

static bool run_check(int argc, char **argv, Problem *problem)
{
    return for_each_operand(argc, argv, "blocklist check HOST...", print_verdict, problem);
}

static void print_report(const char *name, const HostsFileReport *report)
{
    printf("%s: %" PRId64 " hosts loaded, %" PRId64 " lines skipped\n", name, report->hosts,
           report->skipped_lines);
    for (int i = 0; i < MIN(report->skipped_lines, HOSTS_FILE_EXAMPLES); i++)
        fprintf(stderr, "%s\n", report->examples[i]);
}

static bool run_load(int argc, char **argv, Problem *problem)
{
    g_autofree char *name = NULL;
    const GOptionEntry options[] = {
        {"name", 0, 0, G_OPTION_ARG_FILENAME, &name,
         "The list to make or replace; by default the file's name", "NAME"},
        {0},
    };
    HostsFileReport report;

    if (!command_parse(&argc, &argv, "blocklist load FILE", options, 1, 1, problem))
        return false;
    const bool is_piped = strcmp(argv[1], "-") == 0;
    if (!name)
        name = g_strcanon(g_path_get_basename(is_piped ? "stdin" : argv[1]),
                          BLOCKLIST_NAME_CHARACTERS, '_');
    FILE *file = is_piped ? stdin : fopen(argv[1], "re");
    if (!file)
        return problem_invalid(problem, "file", "cannot open %s: %s", argv[1], g_strerror(errno));

    const bool is_loaded = blocklist_load(name, file, &report, problem);
    fclose(file);
    if (is_loaded)
        print_report(name, &report);
    return is_loaded;
}

static bool print_rules(Problem *problem)
{
    HostRule rule = {0};

    for (;;) {
        g_autoptr(GArray) rules = blocklist_rules(rule.host, problem);
        if (!rules || rules->len == 0)
            return rules != NULL;
        for (guint i = 0; i < rules->len; i++) {
            rule = g_array_index(rules, HostRule, i);
            printf("%s\t%s\t1\n", rule.is_allowed ? "allowed" : "blocked", rule.host);
        }
    }
}

static bool run_list(int argc, char **argv, Problem *problem)
{
    if (!command_parse(&argc, &argv, "blocklist list", NULL, 0, 0, problem))
        return false;
    g_autoptr(GArray) lists = blocklist_lists(problem);
    if (!lists)
        return false;

    puts("KIND\tNAME\tHOSTS");
    for (guint i = 0; i < lists->len; i++) {
        const HostList *list = &g_array_index(lists, HostList, i);
        printf("list\t%s\t%" PRId64 "\n", list->name, list->hosts);
    }
    return print_rules(problem);
}

bool command_blocklist(int argc, char **argv, Problem *problem)
{
    static const Subcommand subcommands[] = {
        {"add", run_add, "Block hosts and their sub-domains"},
        {"allow", run_allow, "Make exceptions for hosts that a list or a parent domain blocks"},
        {"remove", run_remove, "Undo add or allow"},
        {"load", run_load, "Make or replace a list from a hosts file; - is standard input"},
        {"unload", run_unload, "Remove a list"},
        {"list", run_list, "Show the lists and the single hosts"},
        {"check", run_check, "Say whether hosts are blocked, and by what"},
        {0},
    };
    return command_dispatch(subcommands, argc, argv, problem);
}
