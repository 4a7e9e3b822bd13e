/* The admins' list of extra domains, and each domain's page. */
#include "abuse/domains.h"
#include "pages/admin.h"
#include "pages/form.h"
#include "pages/handlers.h"
#include "pages/layout.h"
#include "pages/paths.h"
#include "support/settings.h"

#include <string.h>

#define DOMAINS_PATH "/-/admin/domains"

static const char *path_of_domain(Request *request, const Domain *domain, const char *below)
{
    return text_format(request, DOMAINS_PATH "/%s%s", domain->host, below);
}

static DomainFields posted_fields(const Request *request)
{
    return (DomainFields){.users = fields_get(&request->form, "users"),
                          .home_url = fields_get(&request->form, "home_url"),
                          .not_found_url = fields_get(&request->form, "not_found_url")};
}

static void write_fields(Page *page, const DomainFields *fields)
{
    form_input(page, (Input){.name = "users",
                             .label = "Who may use it",
                             .value = fields->users,
                             .hint = "Account names separated by commas, or * for everybody. "
                                     "Admins always may."});
    form_input(page, (Input){.name = "home_url",
                             .label = "Its home page leads to",
                             .input_mode = "url",
                             .value = fields->home_url,
                             .placeholder = "Nowhere"});
    form_input(page, (Input){.name = "not_found_url",
                             .label = "Unknown codes lead to",
                             .input_mode = "url",
                             .value = fields->not_found_url,
                             .placeholder = "The 404 page"});
}

static void write_domain_row(Page *page, const Domain *domain)
{
    Request *request = page->request;
    g_autofree char *users = domain_users_text(domain);
    const char *who = *users ? users : "admins only";
    html(page,
         "<li><div class=\"about\"><a class=\"short\" href=\"%s\">%s</a>"
         "<span class=\"clip muted\">For %s</span></div></li>",
         href(request, path_of_domain(request, domain, "")), domain->host,
         domain->is_for_all ? "everybody" : text_excerpt(request, who, 160));
}

static bool show_domains(Request *request, const Problem *refusal, Problem *problem)
{
    g_autoptr(GPtrArray) domains = domains_list(problem);
    if (!domains)
        return false;

    Page page = admin_page_begin(request, ADMIN_DOMAINS, refusal);
    html(&page,
         "<div class=\"with-side top-aligned\"><div class=\"card\"><p>Each domain has its own "
         "codes. Point its DNS at this server, and add it to the web server's names and "
         "certificate.</p><ul class=\"links\"><li><div class=\"about\"><strong>%s</strong>"
         "<span class=\"clip muted\">The main domain, for everybody</span></div></li>",
         settings->base.host);
    for (guint i = 0; i < domains->len; i++)
        write_domain_row(&page, domains->pdata[i]);
    html(&page, "</ul></div>");
    form_begin(&page, DOMAINS_PATH, "card");
    html(&page, "<h2>Add a domain</h2>");
    form_input(&page, (Input){.name = "host",
                              .label = "Host name",
                              .placeholder = "go.example.org",
                              .is_required = true});
    write_fields(&page, &(DomainFields){.users = "*"});
    html(&page, "<p><button class=\"primary\">Add domain</button></p></form></div>");
    return page_end(&page);
}

static bool write_domain_page(Request *request, const Domain *domain, const Problem *refusal)
{
    g_autofree char *users = domain_users_text(domain);
    Page page = admin_page_begin_below(request, ADMIN_DOMAINS, domain->host, refusal);
    form_begin(&page, path_of_domain(request, domain, ""), "card");
    write_fields(&page, &(DomainFields){users, domain->home_url, domain->not_found_url});
    html(&page, "<p><button class=\"primary\">Save</button></p></form><div class=\"card\">"
                "<p>Removing the domain stops its links. They stay stored, and work again if it "
                "is added back.</p>");
    form_button(&page, path_of_domain(request, domain, "/remove"), "danger", "Remove domain");
    html(&page, "</div>");
    return page_end(&page);
}

static bool show_domain(Request *request, const Problem *refusal, Problem *problem)
{
    g_autoptr(GPtrArray) domains = domains_list(problem);
    if (!domains)
        return false;
    for (guint i = 0; i < domains->len; i++) {
        const Domain *domain = domains->pdata[i];
        if (strcmp(domain->host, request->argument) == 0)
            return write_domain_page(request, domain, refusal);
    }
    return problem_set(problem, PROBLEM_NOT_FOUND, "there is no such domain");
}

bool page_domains(Request *request, Problem *problem)
{
    return show_domains(request, NULL, problem);
}

bool page_add_domain(Request *request, Problem *problem)
{
    Problem refusal = {0};
    const DomainFields fields = posted_fields(request);
    if (!domain_add(form_text(request, "host"), &fields, &refusal))
        return show_domains(request, &refusal, problem);
    return page_done(request, DOMAINS_PATH, "The domain is added.");
}

bool page_domain(Request *request, Problem *problem)
{
    return show_domain(request, NULL, problem);
}

bool page_edit_domain(Request *request, Problem *problem)
{
    Problem refusal = {0};
    const DomainFields fields = posted_fields(request);
    if (!domain_edit(request->argument, &fields, &refusal))
        return show_domain(request, &refusal, problem);
    return page_done(request, DOMAINS_PATH, "Saved.");
}

bool page_remove_domain(Request *request, Problem *problem)
{
    return domain_remove(request->argument, problem) &&
           page_done(request, DOMAINS_PATH, "The domain is removed.");
}
