/* linklet export */
#include "transfer/export.h"

#include "accounts/users.h"
#include "cli/command.h"

#include <errno.h>
#include <stdio.h>

static bool write_out(const char *bytes, size_t length, void *context G_GNUC_UNUSED,
                      Problem *problem)
{
    return (fwrite(bytes, 1, length, stdout) == length && fflush(stdout) == 0) ||
           problem_set(problem, PROBLEM_UNAVAILABLE, "cannot write the export: %s",
                       g_strerror(errno));
}

bool command_export(int argc, char **argv, Problem *problem)
{
    g_autofree char *name = NULL;
    g_autofree char *format = NULL;
    gboolean with_deleted = FALSE;
    const GOptionEntry entries[] = {
        {"owner", 0, 0, G_OPTION_ARG_FILENAME, &name, "Whose links to write (required)", "NAME"},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format,
         "csv (the default), or jsonl, which has the analytics too", "FORMAT"},
        {"with-deleted", 0, 0, G_OPTION_ARG_NONE, &with_deleted,
         "Add deleted links to jsonl, so that their codes stay reserved", NULL},
        {0},
    };
    Export export = {.write = write_out};
    User owner;

    if (!command_parse(&argc, &argv, "export --owner NAME", entries, 0, 0, problem))
        return false;
    if (!name)
        return problem_set(problem, PROBLEM_INVALID, "--owner NAME is required");
    if (!export_format_parse(format ? format : "csv", &export.format, problem) ||
        !user_find_by_name(name, &owner, problem))
        return false;
    export.owner_id = owner.id;
    export.with_deleted = with_deleted;
    return export_links(&export, problem);
}
