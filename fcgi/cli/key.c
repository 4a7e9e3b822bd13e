/* linklet key: an account's API keys. */
#include "cli/command.h"

#include "accounts/keys.h"
#include "accounts/users.h"
#include "accounts/yourls_tokens.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Stands in for an id, for the tokens that came from YOURLS. */
#define YOURLS_ID "yourls"

static bool run_add(int argc, char **argv, Problem *problem)
{
    g_autofree char *name = NULL;
    gboolean is_read_only = FALSE;
    const GOptionEntry options[] = {
        {"name", 0, 0, G_OPTION_ARG_FILENAME, &name, "What the key is for", "TEXT"},
        {"read-only", 0, 0, G_OPTION_ARG_NONE, &is_read_only, "Let it change nothing", NULL},
        {0},
    };
    User user;

    if (!command_parse(&argc, &argv, "key add USER", options, 1, 1, problem) ||
        !user_find_by_name(argv[1], &user, problem))
        return false;
    g_autofree char *key =
        key_create(user.id, name ? name : "Command line", !is_read_only, problem);
    if (key)
        puts(key);
    return key != NULL;
}

static char *format_moment(Timestamp moment)
{
    return moment ? timestamp_format(moment - moment % G_USEC_PER_SEC) : g_strdup("never");
}

static bool run_list(int argc, char **argv, Problem *problem)
{
    User user;
    bool has_yourls_tokens;

    if (!command_parse(&argc, &argv, "key list USER", NULL, 1, 1, problem) ||
        !user_find_by_name(argv[1], &user, problem) ||
        !yourls_tokens_present(user.id, &has_yourls_tokens, problem))
        return false;
    g_autoptr(GArray) keys = keys_list(user.id, problem);
    if (!keys)
        return false;

    puts("ID\tSTART\tACCESS\tCREATED\tLAST USED\tNAME");
    for (guint i = 0; i < keys->len; i++) {
        const ApiKey *key = &g_array_index(keys, ApiKey, i);
        g_autofree char *created = format_moment(key->created_at);
        g_autofree char *used = format_moment(key->last_used_at);
        printf("%" PRId64 "\t%s\t%s\t%s\t%s\t%s\n", key->id, key->start,
               key->can_write ? "full" : "read-only", created, used, key->name);
    }
    if (has_yourls_tokens)
        puts(YOURLS_ID "\t-\tfull\t-\t-\tTokens from YOURLS");
    return true;
}

static bool run_revoke(int argc, char **argv, Problem *problem)
{
    User user;
    int64_t id;

    if (!command_parse(&argc, &argv, "key revoke USER ID", NULL, 2, 2, problem) ||
        !user_find_by_name(argv[1], &user, problem))
        return false;
    if (strcmp(argv[2], YOURLS_ID) == 0)
        return yourls_tokens_revoke(user.id, problem);
    if (!g_ascii_string_to_signed(argv[2], 10, 1, INT64_MAX, &id, NULL))
        return problem_invalid(problem, "ID", "must be an id from `linklet key list`");
    return key_revoke(user.id, id, problem);
}

bool command_key(int argc, char **argv, Problem *problem)
{
    static const Subcommand subcommands[] = {
        {"add", run_add, "Make a key and print it, this once"},
        {"list", run_list, "List an account's keys"},
        {"revoke", run_revoke, "End a key at once"},
        {0},
    };
    return command_dispatch(subcommands, argc, argv, problem);
}
