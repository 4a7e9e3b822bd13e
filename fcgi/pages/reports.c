/* Reporting an abusive link, and the admins' queue of such reports. */
#include "abuse/reports.h"
#include "pages/admin.h"
#include "pages/form.h"
#include "pages/handlers.h"
#include "pages/layout.h"
#include "pages/parts.h"
#include "pages/paths.h"
#include "pages/times.h"
#include "server/client.h"
#include "server/response.h"

#include <inttypes.h>
#include <string.h>

#define QUEUE_PATH "/-/admin/reports"

static const struct {
    const char *name;
    const char *label;
    const char *notice;
} decisions[] = {
    [REPORT_DISMISS] = {"dismiss", "Dismiss", "The report is dismissed."},
    [REPORT_BAN_LINK] = {"ban-link", "Ban link", "The link is banned."},
    [REPORT_BAN_OWNER] = {"ban-owner", "Ban owner", "The owner is banned, with all their links."},
};

static bool show_report_form(Request *request, const Problem *refusal)
{
    const char *link = request_text(request, "link");
    Page page = page_begin(request, (Layout){.title = "Report a link", .refusal = refusal});
    html(&page, "<h1>Report a link</h1><p>Tell the people who run this site about a short link "
                "that leads to phishing, malware, spam or other abuse.</p>");
    form_begin(&page, "/-/report", "stack");
    form_input(&page, (Input){.name = "link",
                              .label = "The short link",
                              .input_mode = "url",
                              .value = link,
                              .is_required = true,
                              .has_focus = !*link});
    form_input(&page, (Input){.name = "reason",
                              .label = "What is wrong with it?",
                              .type = "textarea",
                              .is_required = true,
                              .has_focus = *link});
    html(&page, "<button class=\"primary\">Send report</button></form>");
    return page_end(&page);
}

bool page_report_form(Request *request, G_GNUC_UNUSED Problem *problem)
{
    if (!*request_text(request, "sent"))
        return show_report_form(request, NULL);
    Page page = page_begin(request, (Layout){.title = "Report sent"});
    html(&page, "<h1>Thank you</h1><p>Your report is with the site's admins.</p>");
    return page_end(&page);
}

bool page_send_report(Request *request, G_GNUC_UNUSED Problem *problem)
{
    Problem refusal = {0};
    if (!report_submit(form_text(request, "link"), form_text(request, "reason"),
                       client_address(request), &refusal))
        return show_report_form(request, &refusal);
    return response_see_other(request, "/-/report?sent=1");
}

static void write_verdicts(Page *page, const Report *report)
{
    form_begin(page, text_format(page->request, QUEUE_PATH "/%" PRId64, report->id), "row");
    for (ReportDecision decision = 0; decision < G_N_ELEMENTS(decisions); decision++) {
        if ((decision != REPORT_DISMISS && !report->link) ||
            (decision == REPORT_BAN_OWNER && !report->owner_name))
            continue;
        html(page, "<button class=\"small%s\" name=\"verdict\" value=\"%s\">%s</button>",
             decision == REPORT_DISMISS ? "" : " danger", decisions[decision].name,
             decisions[decision].label);
    }
    html(page, "</form>");
}

/* The destination is plain text, since it may be dangerous to open. */
static void write_report(Page *page, const Report *report)
{
    Request *request = page->request;
    html(page,
         "<section class=\"card\"><div class=\"heading\"><h2 class=\"row\">"
         "<a class=\"short\" href=\"%s\">%s</a> ",
         href(request, path_of_link(request, report->key, "")), short_label(request, report->key));
    if (report->link)
        write_link_badges(page, report->link);
    html(page, "</h2>");
    write_verdicts(page, report);
    html(page, "</div><dl class=\"facts\">");
    if (report->link) {
        write_fact(page, "Destination", text_excerpt(request, report->link->url, 600));
        write_fact(page, "Title", report->link->title);
    }
    write_fact(page, "Owner", report->owner_name ? report->owner_name : "No account");
    write_fact(page, "Reports",
               text_format(request, "%s since %s", text_number(request, report->count),
                           time_moment(page, report->first_at)));
    html(page, "</dl><pre dir=\"auto\">%s</pre></section>", report->reasons);
}

bool page_report_queue(Request *request, Problem *problem)
{
    g_auto(ReportPage) found = {0};
    if (!reports_list(request_text(request, "cursor"), &found, problem))
        return false;
    Page page = admin_page_begin(request, ADMIN_REPORTS, NULL);
    for (guint i = 0; i < found.reports->len; i++)
        write_report(&page, found.reports->pdata[i]);
    if (!found.reports->len) {
        html(&page, "<div class=\"card\">");
        write_empty(&page, "Nothing is waiting", "Visitors' reports of abuse show here.");
        html(&page, "</div>");
    }
    write_pager(&page, QUEUE_PATH, found.next_cursor);
    return page_end(&page);
}

bool page_decide_report(Request *request, Problem *problem)
{
    int64_t id = 0;
    if (!form_id_in_path(request, &id, problem))
        return false;
    for (ReportDecision decision = 0; decision < G_N_ELEMENTS(decisions); decision++)
        if (strcmp(decisions[decision].name, form_text(request, "verdict")) == 0)
            return report_decide(id, decision, problem) &&
                   page_done(request, QUEUE_PATH, decisions[decision].notice);
    return problem_invalid(problem, "verdict", "is not one that this page offers");
}
