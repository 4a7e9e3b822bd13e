/* The overview of an owner's links and, for one tag, the campaign report. */
#include "links/change.h"
#include "links/totals.h"
#include "pages/form.h"
#include "pages/handlers.h"
#include "pages/layout.h"
#include "pages/link_rows.h"
#include "pages/parts.h"
#include "pages/paths.h"
#include "pages/stats_view.h"
#include "pages/tags.h"

static bool read_stats(Request *request, Stats *stats, Problem *problem)
{
    StatsQuery query = stats_view_query(request);
    query.with_top_links = true;
    return stats_of_scope(request->user.id, request_text(request, "tag"), &query, stats, problem);
}

/* The top links, each with its clicks in the range in place of its total. */
static GPtrArray *read_top_links(Request *request, const StatsList *top, Problem *problem)
{
    g_autoptr(GPtrArray) links = link_array_new();
    for (size_t i = 0; i < top->count; i++) {
        Link *link = link_get(request->user.id, top->rows[i].name, problem);
        if (!link && problem->kind == PROBLEM_NOT_FOUND)
            continue;
        if (!link)
            return NULL;
        link->totals.clicks = top->rows[i].clicks;
        g_ptr_array_add(links, link);
    }
    return g_steal_pointer(&links);
}

static void write_heading(Page *page, const char *tag)
{
    html(page, "<div class=\"heading\">");
    if (*tag)
        html(page, "<div><p class=\"eyebrow\">Campaign report</p><h1 dir=\"auto\">%s</h1></div>",
             tag);
    else
        html(page, "<h1>Overview</h1>");
    html(page, "<div class=\"row\">");
    if (*tag)
        html(page, "<a class=\"button\" href=\"%s\">Its links</a>",
             href(page->request, path_with(page->request, "/-/links", "tag", tag)));
    html(page, "<button type=\"button\" data-print hidden>Print</button></div></div>");
}

static void write_top_links(Page *page, const GPtrArray *links)
{
    html(page, "<section class=\"card\"><h2>Top links in this range</h2>");
    if (links->len)
        link_rows_write(page, links, &(LinkRowStyle){.list_path = "/-/overview"});
    else
        write_empty(page, "No clicks in this range", "They show here within a minute.");
    html(page, "</section>");
}

bool page_overview(Request *request, Problem *problem)
{
    const char *tag = request_text(request, "tag");
    OwnerTotals totals;
    g_auto(GStrv) tags = tags_read(request, problem);
    if (!tags || !links_totals(request->user.id, tag, &totals, problem))
        return false;
    g_auto(Stats) stats = {0};
    Problem refusal = {0};
    g_autoptr(GPtrArray) top_links = read_stats(request, &stats, &refusal)
                                         ? read_top_links(request, &stats.top_links, &refusal)
                                         : NULL;

    Page page = page_begin(
        request, (Layout){.title = *tag ? text_format(request, "Campaign %s", tag) : "Overview",
                          .section = SECTION_OVERVIEW,
                          .refusal = top_links ? NULL : &refusal});
    const StatsView view = {.stats = top_links ? &stats : NULL,
                            .path = path_with(request, "/-/overview", "tag", tag),
                            .csv_path = path_with(request, "/-/overview.csv", "tag", tag)};
    write_heading(&page, tag);
    stats_view_begin_range(&page, &view);
    form_input(&page, (Input){.name = "tag",
                              .label = "Campaign tag",
                              .value = tag,
                              .placeholder = "All links",
                              .suggestions = TAG_SUGGESTIONS});
    stats_view_end_range(&page, &view);
    tags_write_suggestions(&page, tags);
    if (!top_links)
        return page_end(&page);

    html(&page, "<dl class=\"figures\">");
    stats_view_write_figures(&page, &stats);
    write_figure(&page, "All-time clicks", text_number(request, totals.clicks));
    write_figure(&page, "Links", text_number(request, totals.links));
    html(&page, "</dl>");
    stats_view_write_chart(&page, &view);
    write_top_links(&page, top_links);
    stats_view_write_breakdowns(&page, &stats);
    return page_end(&page);
}

bool page_overview_csv(Request *request, Problem *problem)
{
    const char *tag = request_text(request, "tag");
    g_auto(Stats) stats = {0};
    return read_stats(request, &stats, problem) &&
           stats_view_send_csv(request, &stats, *tag ? tag : "overview");
}
