/* linklet [--config FILE] COMMAND */
#include "cli/command.h"
#include "service/backends.h"
#include "support/log.h"
#include "support/settings.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define VERSION "0.1.0"
#define DEFAULT_CONFIG "/etc/linklet/linklet.conf"

static const Subcommand COMMANDS[] = {
    {"setup", command_setup, "make the database, the settings and the first admin"},
    {"serve", command_serve, "be a FastCGI worker on the socket that is standard input"},
    {"migrate", command_migrate, "create or upgrade the tables"},
    {"check", command_check, "test the settings, MySQL, Memcached and the schema"},
    {"user", command_user, "add and manage accounts"},
    {"key", command_key, "add, list and revoke API keys"},
    {"link", command_link, "add, show, list, edit and delete links"},
    {"domain", command_domain, "manage extra domains"},
    {"blocklist", command_blocklist, "block destination hosts"},
    {"import", command_import, "bring links in from YOURLS, CSV or JSON Lines"},
    {"export", command_export, "write an owner's links to standard output"},
    {"purge", command_purge, "erase links that ended long ago"},
    {0},
};

static void show_help(void)
{
    printf("Usage: linklet [--config FILE] COMMAND [--help]\n\n");
    command_list(COMMANDS);
    printf("\nThe settings are read from FILE, $LINKLET_CONFIG or " DEFAULT_CONFIG ".\n");
}

static char *config_path;

const char *command_config_path(void)
{
    if (config_path)
        return config_path;
    return g_getenv("LINKLET_CONFIG") ? g_getenv("LINKLET_CONFIG") : DEFAULT_CONFIG;
}

/* Removes --config from wherever it stands. */
static bool take_config(int *argc, char ***argv, Problem *problem)
{
    const GOptionEntry options[] = {
        {"config", 0, 0, G_OPTION_ARG_FILENAME, &config_path, NULL, NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_autoptr(GError) error = NULL;

    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_set_ignore_unknown_options(context, TRUE);
    g_option_context_add_main_entries(context, options, NULL);
    return g_option_context_parse(context, argc, argv, &error) ||
           problem_set(problem, PROBLEM_INVALID, "%s", error->message);
}

static bool prepare(Command *run, Problem *problem)
{
    if (run == command_setup) /* which writes the file */
        return true;
    if (run == command_serve)
        log_use_syslog();
    return settings_load(command_config_path(), problem) &&
           (run == command_serve || run == command_migrate || run == command_check ||
            backends_connect(problem));
}

static bool run(int argc, char **argv, Problem *problem)
{
    char *serve[] = {argv[0], "serve", NULL};

    if (!take_config(&argc, &argv, problem))
        return false;
    if (argc == 1 && command_has_listener()) {
        argc = 2;
        argv = serve;
    }
    if (argc == 1 || command_is_help(argv[1]) || strcmp(argv[1], "help") == 0) {
        show_help();
        return true;
    }
    if (strcmp(argv[1], "--version") == 0)
        return printf("linklet " VERSION "\n") > 0;

    /* Help needs no settings. */
    for (const Subcommand *row = COMMANDS; row->name && !command_is_help(argv[argc - 1]); row++) {
        if (strcmp(row->name, argv[1]) == 0 && !prepare(row->run, problem))
            return false;
    }
    return command_dispatch(COMMANDS, argc, argv, problem);
}

int main(int argc, char **argv)
{
    Problem problem = {0};

    /* Arguments are UTF-8 under cron too, where the locale says nothing. */
    (void)setlocale(LC_CTYPE, "C.UTF-8");
    g_set_prgname("linklet");
    bool is_done = run(argc, argv, &problem);
    if (is_done && (fflush(stdout) != 0 || ferror(stdout)))
        is_done = problem_set(&problem, PROBLEM_UNAVAILABLE, "cannot write to standard output");
    if (!is_done)
        log_error("%s", problem.detail);
    return is_done ? EXIT_SUCCESS : EXIT_FAILURE;
}
