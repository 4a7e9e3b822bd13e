/* linklet link: the API's link operations for the operator. Links are printed as the API's JSON. */
#include "cli/command.h"

#include "accounts/users.h"
#include "links/change.h"
#include "links/create.h"
#include "links/fields.h"
#include "links/list.h"

#include <stdio.h>
#include <string.h>

/* Each is the API's field of that name, with hyphens. The first ones apply only to a new link. */
static const struct {
    const char *name;
    const char *placeholder; /* NULL for a switch */
    const char *help;
} FIELD_OPTIONS[] = {
    {"alias", "ALIAS", "the code to use"},
    {"length", "N", "a longer generated code"},
    {"reuse", NULL, "give the owner's existing link to this URL, if there is one"},
    {"url", "URL", "the destination"},
    {"title", "TEXT", "its title"},
    {"tags", "A,B", "its tags"},
    {"starts-at", "TIME", "when it starts, in RFC 3339"},
    {"expires-at", "TIME", "when it ends"},
    {"max-clicks", "N", "end it after this many clicks"},
    {"fallback-url", "URL", "where it leads once it has ended"},
    {"disabled", NULL, "switch it off; --disabled=false switches it on"},
    {"password", "TEXT", "ask visitors for this; - reads it from standard input"},
    {"viewers", "NAME,NAME", "make it private to these accounts"},
    {"forward-query", NULL, "pass the visitor's query on"},
    {"redirect-status", "STATUS", "301, 302, 307 or 308"},
    {"rules", "JSON", "routing rules, as in the API"},
};

typedef struct {
    json_object *fields;
    char *domain;
    char *owner;
    char *key; /* from the first operand */
} Arguments;

static void arguments_clear(Arguments *arguments)
{
    json_object_put(arguments->fields);
    g_free(arguments->domain);
    g_free(arguments->owner);
    g_free(arguments->key);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, arguments_clear)

/* GLib gives the callbacks of plain options no context. */
static json_object *fields_being_read;

static gboolean read_field(const char *option, const char *text, void *unused G_GNUC_UNUSED,
                           GError **error)
{
    g_autofree char *name = g_strdelimit(g_strdup(option + strlen("--")), "-", '_');
    g_autofree char *secret = NULL;
    Problem problem = {0};

    if (strcmp(name, "password") == 0 && strcmp(text, "-") == 0)
        text = secret = command_read_secret("Password for visitors: ", &problem);
    if (problem.kind == PROBLEM_NONE &&
        link_fields_add_text(fields_being_read, name, text, &problem))
        return TRUE;
    g_set_error_literal(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, problem.detail);
    return FALSE;
}

typedef enum {
    WITHOUT_FIELDS = G_N_ELEMENTS(FIELD_OPTIONS),
    WITH_EDIT_FIELDS = 3,
    WITH_ALL_FIELDS = 0,
} FirstField;

/* A switch may stand alone. With an optional value GLib would take the next operand for it.
 * Returns the strings that it put into `argv`. */
static GPtrArray *spell_out_switches(int argc, char **argv, const GOptionEntry *options)
{
    GPtrArray *spelled = g_ptr_array_new_with_free_func(g_free);

    for (int arg = 1; arg < argc && strcmp(argv[arg], "--") != 0; arg++) {
        if (!g_str_has_prefix(argv[arg], "--"))
            continue;
        const GOptionEntry *option = options;
        while (option->long_name && strcmp(argv[arg] + 2, option->long_name) != 0)
            option++;
        if (option->arg_description)
            arg++; /* its value */
        else if (option->long_name)
            g_ptr_array_add(spelled, argv[arg] = g_strconcat(argv[arg], "=true", NULL));
    }
    return spelled;
}

/* Requires one operand, which stays in argv[1]. */
static bool read_arguments(int argc, char **argv, const char *usage, FirstField first,
                           Arguments *arguments, Problem *problem)
{
    GOptionEntry options[G_N_ELEMENTS(FIELD_OPTIONS) + 3] = {
        {"owner", 0, 0, G_OPTION_ARG_STRING, &arguments->owner, "the owner's name", "NAME"},
        {"domain", 0, 0, G_OPTION_ARG_STRING, &arguments->domain, "an extra domain", "HOST"},
    };
    for (size_t i = first; i < G_N_ELEMENTS(FIELD_OPTIONS); i++) {
        options[2 + i - first] = (GOptionEntry){
            .long_name = FIELD_OPTIONS[i].name,
            .arg = G_OPTION_ARG_CALLBACK,
            .arg_data = read_field,
            .description = FIELD_OPTIONS[i].help,
            .arg_description = FIELD_OPTIONS[i].placeholder,
        };
    }
    G_GNUC_UNUSED g_autoptr(GPtrArray) spelled = spell_out_switches(argc, argv, options);
    arguments->fields = fields_being_read = json_object_new_object();
    if (!command_parse(&argc, &argv, usage, options, 1, 1, problem))
        return false;

    g_autofree char *domain = link_domain_canonical(arguments->domain);
    arguments->key = link_key_new(domain, argv[1]);
    return true;
}

static bool find_owner(const char *name, User *owner, Problem *problem)
{
    return name ? user_find_by_name(name, owner, problem)
                : problem_invalid(problem, "--owner", "is required");
}

/* With --owner, another owner's link is not found. */
static bool find_scope(const Arguments *arguments, UserId *scope, Problem *problem)
{
    User owner = {.id = OWNER_ANY};
    const bool is_found = !arguments->owner || find_owner(arguments->owner, &owner, problem);
    *scope = owner.id;
    return is_found;
}

/* Takes over the link. */
static bool print_link(Link *link)
{
    if (!link)
        return false;
    g_autoptr(json_object) object = link_to_json(link);
    puts(json_text(object));
    link_free(link);
    return true;
}

static bool add(int argc, char **argv, Problem *problem)
{
    g_auto(Arguments) arguments = {0};
    User owner;

    if (!read_arguments(argc, argv, "link add URL --owner NAME", WITH_ALL_FIELDS, &arguments,
                        problem) ||
        !find_owner(arguments.owner, &owner, problem))
        return false;
    json_put_text(arguments.fields, "url", argv[1]);
    json_put_text(arguments.fields, "domain", arguments.domain);
    return print_link(link_create(&owner, "", arguments.fields, NULL, problem));
}

static bool show(int argc, char **argv, Problem *problem)
{
    g_auto(Arguments) arguments = {0};
    UserId scope = OWNER_ANY;

    return read_arguments(argc, argv, "link show CODE", WITHOUT_FIELDS, &arguments, problem) &&
           find_scope(&arguments, &scope, problem) &&
           print_link(link_get(scope, arguments.key, problem));
}

static bool edit(int argc, char **argv, Problem *problem)
{
    g_auto(Arguments) arguments = {0};
    UserId scope = OWNER_ANY;

    return read_arguments(argc, argv, "link edit CODE, where an empty value clears a field",
                          WITH_EDIT_FIELDS, &arguments, problem) &&
           find_scope(&arguments, &scope, problem) &&
           print_link(link_edit(scope, arguments.key, arguments.fields, problem));
}

/* The commands that take a code and print nothing. */
static bool act(int argc, char **argv, Problem *problem)
{
    g_autofree char *usage = g_strdup_printf("link %s CODE", argv[0]);
    const char *action = argv[0];
    g_auto(Arguments) arguments = {0};
    UserId scope = OWNER_ANY;

    if (!read_arguments(argc, argv, usage, WITHOUT_FIELDS, &arguments, problem) ||
        !find_scope(&arguments, &scope, problem))
        return false;
    if (strcmp(action, "delete") == 0)
        return link_delete(scope, arguments.key, problem);
    if (strcmp(action, "restore") == 0)
        return link_restore(scope, arguments.key, problem);
    if (strcmp(action, "reset") == 0)
        return link_reset_stats(scope, arguments.key, problem);
    if (strcmp(action, "move") == 0)
        return scope != OWNER_ANY ? link_move(OWNER_ANY, arguments.key, scope, problem)
                                  : problem_invalid(problem, "--owner", "must name the new owner");
    g_autoptr(Link) link = link_get_even_deleted(scope, arguments.key, problem);
    return link && link_set_banned(link->key, strcmp(action, "ban") == 0, problem);
}

static bool print_pages(LinkQuery query, int limit, Problem *problem)
{
    g_autofree char *cursor = NULL;

    do {
        g_auto(LinkPage) page = {0};
        query.cursor = cursor;
        query.limit = MIN(limit, LINK_PAGE_MAX);
        if (!links_list(&query, &page, problem))
            return false;
        for (guint i = 0; i < page.links->len; i++, limit--)
            print_link(g_steal_pointer(&page.links->pdata[i]));
        g_free(cursor);
        cursor = g_steal_pointer(&page.next_cursor);
    } while (cursor && limit > 0);
    return true;
}

static bool list(int argc, char **argv, Problem *problem)
{
    g_auto(Arguments) arguments = {0};
    g_autofree char *search = NULL;
    g_autofree char *tag = NULL;
    g_autofree char *state = NULL;
    g_autofree char *sort = NULL;
    int limit = INT_MAX;
    const GOptionEntry options[] = {
        {"owner", 0, 0, G_OPTION_ARG_STRING, &arguments.owner, "whose; default: all", "NAME"},
        {"search", 0, 0, G_OPTION_ARG_STRING, &search, "the starts of words", "TEXT"},
        {"tag", 0, 0, G_OPTION_ARG_STRING, &tag, "only with this tag", "TAG"},
        {"state", 0, 0, G_OPTION_ARG_STRING, &state, "such as active, ended or deleted", "STATE"},
        {"domain", 0, 0, G_OPTION_ARG_STRING, &arguments.domain, "only on this host", "HOST"},
        {"sort", 0, 0, G_OPTION_ARG_STRING, &sort, "created, or with --owner clicks", "ORDER"},
        {"limit", 0, 0, G_OPTION_ARG_INT, &limit, "at most this many", "N"},
        G_OPTION_ENTRY_NULL,
    };
    LinkQuery query = {0};

    if (!command_parse(&argc, &argv, "link list", options, 0, 0, problem) ||
        !find_scope(&arguments, &query.owner_id, problem) ||
        !link_sort_parse(sort, &query.sort, problem))
        return false;
    if (limit < 1)
        return problem_invalid(problem, "--limit", "must be 1 or more");
    if (query.owner_id == OWNER_ANY && query.sort != LINK_SORT_NEWEST)
        return problem_invalid(problem, "--sort", "clicks needs --owner");
    query.search = search;
    query.tag = tag;
    query.state = state;
    query.domain = arguments.domain;
    return print_pages(query, limit, problem);
}

bool command_link(int argc, char **argv, Problem *problem)
{
    static const Subcommand commands[] = {
        {"add", add, "make a link"},
        {"show", show, "print a link"},
        {"list", list, "print links, one a line"},
        {"edit", edit, "change a link"},
        {"delete", act, "delete a link; its code stays reserved"},
        {"restore", act, "undo a delete"},
        {"reset", act, "erase a link's clicks"},
        {"move", act, "give a link to the account that --owner names"},
        {"ban", act, "stop a link in a way that its owner cannot undo"},
        {"unban", act, "lift a ban"},
        {0},
    };
    return command_dispatch(commands, argc, argv, problem);
}
