#include "cli/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void command_list(const Subcommand *table)
{
    for (const Subcommand *row = table; row->name; row++)
        printf("  %-12s %s\n", row->name, row->summary);
}

bool command_dispatch(const Subcommand *table, int argc, char **argv, Problem *problem)
{
    const char *name = argc > 1 ? argv[1] : "";
    g_autoptr(GString) names = g_string_new(NULL);

    for (const Subcommand *row = table; row->name; row++) {
        if (strcmp(row->name, name) == 0)
            return row->run(argc - 1, argv + 1, problem);
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", row->name);
    }
    if (command_is_help(name)) {
        printf("Usage: linklet %s COMMAND [--help]\n\n", argv[0]);
        command_list(table);
        return true;
    }
    return problem_set(problem, PROBLEM_INVALID, "%s%s%s; choose from %s",
                       *name ? "unknown command \"" : "a command is missing", name,
                       *name ? "\"" : "", names->str);
}

bool command_is_help(const char *argument)
{
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

bool command_parse(int *argc, char ***argv, const char *usage, const GOptionEntry *options,
                   int least, int most, Problem *problem)
{
    g_autoptr(GOptionContext) context = g_option_context_new(usage);
    g_autoptr(GError) error = NULL;

    if (options)
        g_option_context_add_main_entries(context, options, NULL);
    if (!g_option_context_parse(context, argc, argv, &error))
        return problem_set(problem, PROBLEM_INVALID, "%s; usage: linklet %s", error->message,
                           usage);

    /* GLib leaves the "--" in place when an operand starts with a hyphen, as an alias may. */
    for (int i = 1; i < *argc; i++) {
        if (strcmp((*argv)[i], "--") == 0) {
            memmove(*argv + i, *argv + i + 1, (--*argc - i + 1) * sizeof **argv);
            break;
        }
    }
    for (int i = 1; i < *argc; i++) {
        if (!g_utf8_validate((*argv)[i], -1, NULL) && !g_file_test((*argv)[i], G_FILE_TEST_EXISTS))
            return problem_set(problem, PROBLEM_INVALID, "%s is not valid UTF-8", (*argv)[i]);
    }
    return (*argc > least && *argc - 1 <= most) ||
           problem_set(problem, PROBLEM_INVALID, "usage: linklet %s", usage);
}

char *command_read_secret(const char *prompt, Problem *problem)
{
    char *line = NULL;
    size_t size = 0;

    if (isatty(STDIN_FILENO))
        line = g_strdup(getpass(prompt));
    else if (getline(&line, &size, stdin) < 0)
        g_clear_pointer(&line, free);
    if (!line) {
        problem_set(problem, PROBLEM_INVALID, "standard input is empty: no password was given");
        return NULL;
    }
    line[strcspn(line, "\r\n")] = '\0';
    return line;
}
