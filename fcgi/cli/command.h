/* What the subcommands share. Each is a file with one function of this type. */
#pragma once

#include "model/user.h"

/* argv[0] is the subcommand's name, and the settings are loaded. On false the problem is printed
 * and the exit status is 1. */
typedef bool Command(int argc, char **argv, Problem *problem);

Command command_serve, command_migrate, command_check, command_setup, command_user, command_key,
    command_link, command_import, command_export, command_purge, command_domain, command_blocklist;

typedef struct {
    const char *name;
    Command *run;
    const char *summary;
} Subcommand;

/* Runs the row that argv[1] names, or lists them all. The table ends with an empty row. */
bool command_dispatch(const Subcommand *table, int argc, char **argv, Problem *problem);
void command_list(const Subcommand *table);
bool command_is_help(const char *argument);
/* Removes the options from argv, answers --help, and requires from `least` to `most` operands,
 * which are left from argv[1] on. `usage` is like "user add NAME"; `options` may be NULL. */
bool command_parse(int *argc, char ***argv, const char *usage, const GOptionEntry *options,
                   int least, int most, Problem *problem);
/* The first line of standard input or, on a terminal, an answer typed without echo. */
char *command_read_secret(const char *prompt, Problem *problem);
/* Whether standard input is a listening socket, as spawn-fcgi and mod_fcgid make it. */
bool command_has_listener(void);
/* The settings file: from --config, $LINKLET_CONFIG or the default. */
const char *command_config_path(void);
