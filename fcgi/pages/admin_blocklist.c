/* The admins' page for the hosts that no link may lead to. */
#include "abuse/blocklist.h"
#include "pages/admin.h"
#include "pages/form.h"
#include "pages/handlers.h"
#include "pages/layout.h"
#include "pages/parts.h"
#include "pages/times.h"

#define BLOCKLIST_PATH "/-/admin/blocklist"

static void write_remove_button(Page *page, const char *path, const char *field, const char *value)
{
    form_begin(page, path, "inline");
    html(page,
         "<button class=\"small\" name=\"%s\" value=\"%s\" aria-label=\"Remove %s\">Remove</button>"
         "</form>",
         field, value, value);
}

static void write_hosts(Page *page, const GArray *rules)
{
    html(page, "<section class=\"card\"><h2>Hosts</h2>");
    form_begin(page, BLOCKLIST_PATH, "fields");
    form_input(page, (Input){.name = "host",
                             .label = "Host name or URL",
                             .placeholder = "spam.example",
                             .is_required = true});
    html(page, "<button class=\"primary\">Block</button>"
               "<button name=\"allow\" value=\"on\">Allow</button></form>"
               "<p class=\"hint\">Blocking covers sub-domains, and stops existing links too. "
               "Allowing makes an exception to a list or to a blocked parent domain.</p>"
               "<ul class=\"links\">");
    const HostRule *rule = NULL;
    for (guint i = 0; i < rules->len; i++) {
        rule = &g_array_index(rules, HostRule, i);
        html(page, "<li><div class=\"about\"><strong class=\"long\">%s</strong> ", rule->host);
        write_badge(page, rule->is_allowed ? "good" : "bad",
                    rule->is_allowed ? "Allowed" : "Blocked");
        html(page, "</div><span class=\"date\">%s</span>", time_date(page, rule->created_at));
        write_remove_button(page, BLOCKLIST_PATH "/remove", "rule", rule->host);
        html(page, "</li>");
    }
    html(page, "</ul>");
    if (!rule)
        write_empty(page, "No hosts here", "Block one above, or load a list.");
    write_pager(page, BLOCKLIST_PATH,
                rule && rules->len == BLOCKLIST_PAGE_SIZE ? rule->host : NULL);
    html(page, "</section>");
}

static void write_lists(Page *page, const GArray *lists)
{
    html(page, "<section class=\"card\"><h2>Lists</h2>");
    form_begin_upload(page, BLOCKLIST_PATH "/load");
    form_input(page, (Input){.name = "name",
                             .label = "Name",
                             .placeholder = "malware",
                             .hint = "Loading a name again replaces its list.",
                             .is_required = true});
    form_input(page, (Input){.name = "file",
                             .label = "File",
                             .type = "file",
                             .hint = "A hosts file, or one host a line.",
                             .is_required = true});
    html(page, "<p><button>Load list</button></p></form><ul class=\"links\">");
    for (guint i = 0; i < lists->len; i++) {
        const HostList *list = &g_array_index(lists, HostList, i);
        html(page,
             "<li><div class=\"about\"><strong class=\"long\">%s</strong>"
             "<p class=\"hint\">%s, loaded %s</p></div>",
             list->name, text_count(page->request, list->hosts, "host"),
             time_date(page, list->loaded_at));
        write_remove_button(page, BLOCKLIST_PATH "/unload", "list", list->name);
        html(page, "</li>");
    }
    html(page, "</ul></section>");
}

static bool show_blocklist(Request *request, const Problem *refusal, Problem *problem)
{
    g_autoptr(GArray) rules = blocklist_rules(request_text(request, "cursor"), problem);
    g_autoptr(GArray) lists = rules ? blocklist_lists(problem) : NULL;
    if (!lists)
        return false;
    Page page = admin_page_begin(request, ADMIN_BLOCKLIST, refusal);
    html(&page, "<div class=\"with-side top-aligned\">");
    write_hosts(&page, rules);
    write_lists(&page, lists);
    html(&page, "</div>");
    return page_end(&page);
}

bool page_blocklist(Request *request, Problem *problem)
{
    return show_blocklist(request, NULL, problem);
}

bool page_block_host(Request *request, Problem *problem)
{
    Problem refusal = {0};
    bool is_allowed = form_is_ticked(request, "allow");
    if (!(is_allowed ? blocklist_allow : blocklist_add)(form_text(request, "host"), &refusal))
        return show_blocklist(request, &refusal, problem);
    return page_done(request, BLOCKLIST_PATH,
                     is_allowed ? "The host is allowed." : "The host is blocked.");
}

bool page_unblock_host(Request *request, Problem *problem)
{
    return blocklist_remove(form_text(request, "rule"), problem) &&
           page_done(request, BLOCKLIST_PATH, "The host is removed.");
}

static bool load_upload(const Request *request, HostsFileReport *report, Problem *problem)
{
    const Field *upload = form_file(request, "file");
    if (!upload || !upload->length)
        return problem_invalid(problem, "file", "choose a file that has hosts in it");
    FILE *file = fmemopen(upload->value, upload->length, "r");
    if (!file)
        return problem_set(problem, PROBLEM_INTERNAL, "the file could not be opened");
    bool is_loaded = blocklist_load(form_text(request, "name"), file, report, problem);
    (void)fclose(file);
    return is_loaded;
}

bool page_load_host_list(Request *request, Problem *problem)
{
    HostsFileReport report = {0};
    Problem refusal = {0};
    if (!load_upload(request, &report, &refusal))
        return show_blocklist(request, &refusal, problem);
    const char *loaded =
        text_format(request, "Loaded %s.", text_count(request, report.hosts, "host"));
    if (!report.skipped_lines)
        return page_done(request, BLOCKLIST_PATH, loaded);
    return page_done_in_part(request, BLOCKLIST_PATH,
                             text_format(request, "%s Skipped %s, starting with %s", loaded,
                                         text_count(request, report.skipped_lines, "line"),
                                         report.examples[0]));
}

bool page_unload_host_list(Request *request, Problem *problem)
{
    return blocklist_unload(form_text(request, "list"), problem) &&
           page_done(request, BLOCKLIST_PATH, "The list is removed.");
}
