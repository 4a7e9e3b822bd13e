#include "abuse/reports.h"

#include "abuse/throttle.h"
#include "accounts/admin.h"
#include "accounts/users.h"
#include "links/change.h"
#include "links/short_url.h"
#include "store/reports.h"

#include <inttypes.h>
#include <string.h>

enum {
    REPORTS_AN_HOUR = 20,
};

/* People paste a link with the preview's + or a sentence's full stop, as they would follow it. */
static Link *find_link(const char *text, Problem *problem)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    g_autofree char *url = g_strconcat(strstr(trimmed, "://") ? "" : "https://", trimmed, NULL);
    g_autofree char *key = short_url_key(url);

    if (!key && link_code_is_possible(trimmed))
        key = g_strdup(trimmed);
    for (int attempt = 0; attempt < 2 && key && *link_key_code(key); attempt++) {
        Link *link = link_get(OWNER_ANY, key, problem);
        if (link || problem->kind != PROBLEM_NOT_FOUND)
            return link;
        char *last = key + strlen(key) - 1;
        if (!strchr("+/.,)", *last))
            break;
        *last = '\0';
    }
    problem_invalid(problem, "link", "is not one of this site's short links");
    return NULL;
}

/* As one line. */
static char *read_reason(const char *text, Problem *problem)
{
    g_autofree char *reason = g_utf8_make_valid(text, -1);

    for (char *at = reason; *at; at++)
        if (g_ascii_iscntrl(*at))
            *at = ' ';
    if (*g_strstrip(reason) == '\0')
        problem_invalid(problem, "reason", "is required");
    else if (g_utf8_strlen(reason, -1) > REPORT_REASON_MAX_CHARACTERS)
        problem_invalid(problem, "reason", "is longer than %d characters",
                        REPORT_REASON_MAX_CHARACTERS);
    else
        return g_steal_pointer(&reason);
    return NULL;
}

bool report_submit(const char *link, const char *reason, const char *client_address,
                   Problem *problem)
{
    g_autofree char *network = throttle_network(client_address);
    g_autofree char *line = read_reason(reason, problem);

    if (!line || !throttle_take("report", network, REPORTS_AN_HOUR, G_TIME_SPAN_HOUR, problem))
        return false;
    g_autoptr(Link) found = find_link(link, problem);
    return found && report_row_add(found->key, line, problem);
}

static bool add_link_and_owner(Report *report, Problem *problem)
{
    User owner;

    report->link = link_get_even_deleted(OWNER_ANY, report->key, problem);
    if (!report->link || !user_find_by_id(report->link->owner_id, &owner, problem))
        return problem->kind == PROBLEM_NOT_FOUND;
    report->owner_name = g_strdup(owner.name);
    return true;
}

bool reports_list(const char *cursor, ReportPage *page, Problem *problem)
{
    int64_t after_id = 0;

    *page = (ReportPage){0};
    if (cursor && *cursor && !g_ascii_string_to_signed(cursor, 10, 0, INT64_MAX, &after_id, NULL))
        return problem_invalid(problem, "cursor", "is not one that this list gave");
    page->reports = report_rows_page(after_id, REPORT_PAGE_SIZE + 1, problem);
    if (!page->reports)
        return false;

    if (page->reports->len > REPORT_PAGE_SIZE) {
        g_ptr_array_set_size(page->reports, REPORT_PAGE_SIZE);
        const Report *last = page->reports->pdata[REPORT_PAGE_SIZE - 1];
        page->next_cursor = g_strdup_printf("%" PRId64, last->id);
    }
    for (guint i = 0; i < page->reports->len; i++)
        if (!add_link_and_owner(page->reports->pdata[i], problem))
            return false;
    return true;
}

void report_page_clear(ReportPage *page)
{
    g_clear_pointer(&page->reports, g_ptr_array_unref);
    g_clear_pointer(&page->next_cursor, g_free);
}

static bool ban_owner(Report *report, Problem *problem)
{
    if (!add_link_and_owner(report, problem))
        return false;
    if (!report->owner_name)
        return problem_set(problem, PROBLEM_INVALID, "the link has no account to ban");
    return user_set_banned(report->link->owner_id, true, problem);
}

bool report_decide(int64_t id, ReportDecision decision, Problem *problem)
{
    g_autoptr(GPtrArray) from_id = report_rows_page(MAX(id, 1) - 1, 1, problem);
    if (!from_id)
        return false;
    Report *report = from_id->len > 0 ? from_id->pdata[0] : NULL;
    if (!report || report->id != id)
        return problem_set(problem, PROBLEM_NOT_FOUND, "that report has been decided already");

    if (decision == REPORT_BAN_OWNER && !ban_owner(report, problem))
        return false;
    if (decision != REPORT_DISMISS && !link_set_banned(report->key, true, problem) &&
        problem->kind != PROBLEM_NOT_FOUND)
        return false;
    return report_row_delete(id, problem);
}
