/* "My links", and the admins' list of everybody's. */
#include "pages/link_list.h"

#include "accounts/users.h"
#include "links/list.h"
#include "pages/admin.h"
#include "pages/form.h"
#include "pages/handlers.h"
#include "pages/layout.h"
#include "pages/link_rows.h"
#include "pages/parts.h"
#include "pages/paths.h"
#include "pages/tags.h"

#include <string.h>

const LinkList own_links = {"/-/links", false};
const LinkList all_links = {"/-/admin/links", true};

static const char *const filters[] = {"q", "tag", "state", "sort", "user", NULL};

static const Choice sorts[] = {
    [LINK_SORT_NEWEST] = {"", "Newest"},
    [LINK_SORT_MOST_CLICKS] = {"clicks", "Most clicks"},
    [LINK_SORT_OLDEST] = {"oldest", "Oldest"},
    [LINK_SORT_FEWEST_CLICKS] = {"fewest", "Fewest clicks"},
    {0},
};

static const Choice states[] = {
    {"", "Any"},
    {"active", "Active"},
    {"scheduled", "Scheduled"},
    {"ended", "Ended"},
    {"disabled", "Disabled"},
    {"banned", "Banned"},
    {"deleted", "Deleted"},
    {0},
};

const char *link_list_current_path(Request *request, const LinkList *list)
{
    return path_with(request, path_keeping(request, list->path, filters), "cursor",
                     fields_get(&request->query, "cursor"));
}

const char *link_owner_name(Request *request, UserId owner_id, Problem *problem)
{
    User owner;
    if (owner_id == OWNER_ANONYMOUS)
        return "(anonymous)";
    if (user_find_by_id(owner_id, &owner, problem))
        return request_keep(request, g_strdup(owner.name));
    return problem->kind == PROBLEM_NOT_FOUND ? "(deleted account)" : NULL;
}

static bool read_owner(Request *request, UserId *owner_id, Problem *problem)
{
    User owner = {.id = OWNER_ANY};
    bool is_read =
        !*request_text(request, "user") || form_account(request, "user", &owner, problem);
    *owner_id = owner.id;
    return is_read;
}

static bool read_query(Request *request, const LinkList *list, LinkQuery *query, Problem *problem)
{
    *query = (LinkQuery){.owner_id = request->user.id,
                         .search = request_text(request, "q"),
                         .tag = request_text(request, "tag"),
                         .state = request_text(request, "state"),
                         .cursor = request_text(request, "cursor")};
    if (list->is_of_all_owners && !read_owner(request, &query->owner_id, problem))
        return false;
    for (query->sort = 0; sorts[query->sort].value; query->sort++)
        if (strcmp(sorts[query->sort].value, request_text(request, "sort")) == 0)
            return true;
    return problem_invalid(problem, "sort", "choose one from the list");
}

static bool read_owner_names(Request *request, const GPtrArray *links, GHashTable *names,
                             Problem *problem)
{
    for (guint i = 0; i < links->len; i++) {
        Link *link = links->pdata[i];
        if (g_hash_table_contains(names, &link->owner_id))
            continue;
        const char *name = link_owner_name(request, link->owner_id, problem);
        if (!name)
            return false;
        g_hash_table_insert(names, &link->owner_id, (char *)name);
    }
    return true;
}

static void write_filter(Page *page, Input input)
{
    input.value = request_text(page->request, input.name);
    form_input(page, input);
}

static void write_filters(Page *page, const LinkList *list)
{
    html(page, "<form class=\"fields screen\" role=\"search\" action=\"%s\">",
         href(page->request, list->path));
    write_filter(page, (Input){.name = "q",
                               .label = "Search",
                               .type = "search",
                               .placeholder = "Code, destination or title"});
    if (list->is_of_all_owners)
        write_filter(page, (Input){.name = "user", .label = "Owner", .placeholder = "Any"});
    write_filter(page, (Input){.name = "tag",
                               .label = "Tag",
                               .placeholder = "Any",
                               .suggestions = TAG_SUGGESTIONS});
    write_filter(page, (Input){.name = "state", .label = "State", .choices = states});
    /* Only one owner's links are indexed in the other orders. */
    if (!list->is_of_all_owners || *request_text(page->request, "user"))
        write_filter(page, (Input){.name = "sort", .label = "Sort by", .choices = sorts});
    html(page, "<button>Apply</button></form>");
}

static void write_undo(Page *page, const char *path)
{
    Request *request = page->request;
    const char **keys = form_values(request, &request->query, "undo");
    if (!*keys)
        return;
    form_begin(page, path, "notice heading");
    for (const char **key = keys; *key; key++)
        form_hidden(page, "key", *key);
    html(page,
         "<span role=\"status\">Deleted %s.</span>"
         "<button class=\"small\" name=\"action\" value=\"restore\">Undo</button></form>",
         text_count(request, g_strv_length((char **)keys), "link"));
}

static void write_action(Page *page, const char *action, const char *label)
{
    html(page, "<button class=\"small%s\" name=\"action\" value=\"%s\">%s</button>",
         strcmp(action, "delete") == 0 ? " danger" : "", action, label);
}

static void begin_action_field(Page *page, const char *name, const char *label)
{
    html(page,
         "<span class=\"row\" data-own-button><input name=\"%s\" value=\"%s\" aria-label=\"%s\" "
         "placeholder=\"%s\" autocomplete=\"off\" autocapitalize=\"none\">",
         name, form_text(page->request, name), label, label);
}

static void write_actions(Page *page, bool are_deleted)
{
    html(page, "<div class=\"row bulk screen\" role=\"group\" aria-label=\"Selected links\">"
               "<span class=\"row\"><input type=\"checkbox\" aria-label=\"Select all\" "
               "data-select-all hidden><span class=\"hint\">With selected:</span></span>");
    if (are_deleted) {
        write_action(page, "restore", "Restore");
    } else {
        begin_action_field(page, "tags", "Tag");
        write_action(page, "tag", "Add");
        write_action(page, "untag", "Remove");
        html(page, "</span>");
        begin_action_field(page, "new_owner", "New owner");
        write_action(page, "move", "Move");
        html(page, "</span>");
        write_action(page, "delete", "Delete");
    }
    html(page, "</div>");
    form_error(page, "key");
    form_error(page, "tags");
    form_error(page, "new_owner");
}

static void write_no_links(Page *page, const LinkList *list, const LinkPage *found)
{
    bool is_filtered = strcmp(link_list_current_path(page->request, list), list->path) != 0;
    if (found->next_cursor)
        write_empty(page, "No match so far", "There are more links to look through.");
    else if (is_filtered)
        write_empty(page, "No links match", "Try fewer words, or another tag or state.");
    else
        write_empty(page, "No links yet", "Shorten one, or import those that you have elsewhere.");
}

static void write_heading(Page *page, const LinkQuery *query, const LinkPage *found)
{
    Request *request = page->request;
    html(page, "<div class=\"heading\"><h1>My links");
    if (found->links && found->total != LINK_TOTAL_UNKNOWN)
        html(page, " <span class=\"count\">%s</span>", text_number(request, found->total));
    html(page, "</h1><div class=\"row\">");
    if (*query->tag)
        html(page, "<a class=\"button\" href=\"%s\">Campaign report</a>",
             href(request, path_with(request, "/-/overview", "tag", query->tag)));
    html(page, "<a class=\"button primary\" href=\"%s\">Shorten a link</a></div></div>",
         href(request, "/"));
}

bool link_list_show(Request *request, const LinkList *list, const Problem *refusal,
                    Problem *problem)
{
    LinkQuery query;
    g_auto(LinkPage) found = {0};
    g_autoptr(GHashTable) owner_names =
        list->is_of_all_owners ? g_hash_table_new(g_int64_hash, g_int64_equal) : NULL;
    Problem bad_filter = {0};
    bool is_listed =
        read_query(request, list, &query, &bad_filter) && links_list(&query, &found, &bad_filter);
    if (!is_listed && bad_filter.kind != PROBLEM_INVALID) {
        *problem = bad_filter;
        return false;
    }
    if (is_listed && owner_names && !read_owner_names(request, found.links, owner_names, problem))
        return false;
    g_auto(GStrv) tags = tags_read(request, problem);
    if (!tags)
        return false;

    const Problem *shown = is_listed ? refusal : &bad_filter;
    Page page =
        list->is_of_all_owners
            ? admin_page_begin(request, ADMIN_LINKS, shown)
            : page_begin(request,
                         (Layout){.title = "My links", .section = SECTION_LINKS, .refusal = shown});
    const char *path = link_list_current_path(request, list);
    if (!list->is_of_all_owners)
        write_heading(&page, &query, &found);
    write_undo(&page, path);
    write_filters(&page, list);
    tags_write_suggestions(&page, tags);
    if (!is_listed)
        return page_end(&page);

    form_begin(&page, path, "card");
    if (found.links->len) {
        write_actions(&page, strcmp(query.state, "deleted") == 0);
        link_rows_write(&page, found.links, &(LinkRowStyle){list->path, true, owner_names});
    } else {
        write_no_links(&page, list, &found);
    }
    html(&page, "</form>");
    write_pager(&page, path_keeping(request, list->path, filters), found.next_cursor);
    return page_end(&page);
}

bool page_links(Request *request, Problem *problem)
{
    return link_list_show(request, &own_links, NULL, problem);
}

bool page_all_links(Request *request, Problem *problem)
{
    return link_list_show(request, &all_links, NULL, problem);
}
