/* Statistics as pages show them, and as CSV. */
#include "pages/stats_view.h"

#include "pages/chart.h"
#include "pages/country_names.h"
#include "pages/form.h"
#include "pages/parts.h"
#include "pages/paths.h"
#include "pages/times.h"
#include "support/byte_order_mark.h"
#include "transfer/csv_cell.h"

#include <inttypes.h>
#include <string.h>

enum {
    DEFAULT_DAYS = 30,
    SHARES_UNFOLDED = 6,
};

static const struct {
    const char *name; /* of `range` in the query */
    const char *label;
    int days;
} presets[] = {
    {"7", "7 days", 7},     {"", "30 days", DEFAULT_DAYS}, {"90", "90 days", 90},
    {"365", "1 year", 365}, {"all", "All time", 0},
};

static const char *const range_fields[] = {"range", "from", "to", NULL};

static const char *const breakdown_titles[STATS_BREAKDOWN_COUNT] = {
    [STATS_REFERRERS] = "Referrers", [STATS_COUNTRIES] = "Countries", [STATS_BROWSERS] = "Browsers",
    [STATS_SYSTEMS] = "Systems",     [STATS_DEVICES] = "Devices",
};

StatsQuery stats_view_query(const Request *request)
{
    StatsQuery query = {.from = request_text(request, "from"),
                        .to = request_text(request, "to"),
                        .time_zone = request->user.time_zone,
                        .default_days = DEFAULT_DAYS};
    for (size_t i = 0; i < G_N_ELEMENTS(presets); i++)
        if (strcmp(presets[i].name, request_text(request, "range")) == 0)
            query.default_days = presets[i].days;
    return query;
}

/* A change of range keeps the reader at the statistics, which a phone has far down the page. */
static const char *at_statistics(Request *request, const char *path)
{
    return text_format(request, "%s#clicks", path);
}

void stats_view_begin_range(Page *page, const StatsView *view)
{
    Request *request = page->request;
    bool is_preset = !*request_text(request, "from") && !*request_text(request, "to");
    html(page, "<div class=\"heading range screen\" id=\"clicks\">"
               "<nav class=\"tabs\" aria-label=\"Date range\">");
    for (size_t i = 0; i < G_N_ELEMENTS(presets); i++)
        write_tab(page,
                  at_statistics(request, path_with(request, view->path, "range", presets[i].name)),
                  presets[i].label,
                  is_preset && strcmp(presets[i].name, request_text(request, "range")) == 0);
    html(page, "</nav><form class=\"fields even\" action=\"%s\">",
         href(request, at_statistics(request, view->path)));
}

void stats_view_end_range(Page *page, const StatsView *view)
{
    const Stats *stats = view->stats;
    form_input(page, (Input){.name = "from",
                             .label = "From",
                             .type = "date",
                             .value = stats ? stats->from : request_text(page->request, "from")});
    form_input(page, (Input){.name = "to",
                             .label = "To",
                             .type = "date",
                             .value = stats ? stats->to : request_text(page->request, "to")});
    html(page, "<button>Show</button></form></div>");
}

void stats_view_write_figures(Page *page, const Stats *stats)
{
    write_figure(page, "Clicks in range", text_number(page->request, stats->clicks));
    write_figure(page, "Bots in range", text_number(page->request, stats->bot_clicks));
}

void stats_view_write_chart(Page *page, const StatsView *view)
{
    Request *request = page->request;
    const Stats *stats = view->stats;
    const char *path = path_keeping(request, view->path, range_fields);
    bool is_by_hour = strcmp(request_text(request, "by"), "hour") == 0;
    html(page,
         "<section class=\"card\"><div class=\"heading\"><div><h2>Clicks over time</h2>"
         "<p class=\"hint\">%s%s – %s, %s</p></div>"
         "<div class=\"row screen\"><nav class=\"tabs\" aria-label=\"Detail\">",
         is_by_hour ? "The last hours of " : "", time_day_label(request, stats->from),
         time_day_label(request, stats->to), request->user.time_zone);
    write_tab(page, at_statistics(request, path), "By day", !is_by_hour);
    write_tab(page, at_statistics(request, path_with(request, path, "by", "hour")),
              text_format(request, "Last %d hours", STATS_RECENT_HOURS), is_by_hour);
    html(page, "</nav><a class=\"button small\" href=\"%s\">Download CSV</a></div></div>",
         href(request, path_keeping(request, view->csv_path, range_fields)));
    chart_write(page, is_by_hour ? &stats->hours : &stats->days, is_by_hour);
    html(page, "</section>");
}

static void write_shares(Page *page, const StatsList *list, StatsBreakdown breakdown, size_t start,
                         size_t end)
{
    int64_t sum = 0;
    for (size_t i = 0; i < list->count; i++)
        sum += list->rows[i].clicks;

    html(page, "<ol class=\"shares\">");
    for (const StatsRow *row = list->rows + start; row < list->rows + end; row++) {
        double share = 100.0 * (double)row->clicks / (double)MAX(sum, 1);
        const char *name = breakdown == STATS_COUNTRIES ? country_name(row->name) : row->name;
        html(page,
             "<li><span class=\"clip\" title=\"%s\">%s</span> <span class=\"number\">%s</span> "
             "<span class=\"number muted\">%.0f%%</span><svg aria-hidden=\"true\">"
             "<rect class=\"bar\" width=\"%.1f%%\" height=\"100%%\"/></svg></li>",
             name, name, text_number(page->request, row->clicks), share, share);
    }
    html(page, "</ol>");
}

void stats_view_write_breakdowns(Page *page, const Stats *stats)
{
    if (stats->clicks == 0)
        return;
    html(page, "<div class=\"columns\">");
    for (StatsBreakdown breakdown = 0; breakdown < STATS_BREAKDOWN_COUNT; breakdown++) {
        const StatsList *list = &stats->breakdowns[breakdown];
        html(page, "<section class=\"card\"><h2>%s</h2>", breakdown_titles[breakdown]);
        if (list->count)
            write_shares(page, list, breakdown, 0, MIN(list->count, SHARES_UNFOLDED));
        else
            html(page, "<p class=\"muted\">Not recorded for these clicks.</p>");
        if (list->count > SHARES_UNFOLDED) {
            begin_fold(page, text_format(page->request, "%zu more", list->count - SHARES_UNFOLDED),
                       "", false);
            write_shares(page, list, breakdown, SHARES_UNFOLDED, list->count);
            end_fold(page);
        }
        html(page, "</section>");
    }
    html(page, "</div>");
}

static void append_row(GString *out, const char *section, const char *name, const StatsRow *row,
                       bool has_bots)
{
    g_string_append_printf(out, "%s,", section);
    csv_cell_append(out, name);
    g_string_append_printf(out, ",%" PRId64 ",", row->clicks);
    if (has_bots)
        g_string_append_printf(out, "%" PRId64, row->bot_clicks);
    g_string_append(out, "\r\n");
}

static void append_list(GString *out, const char *section, const StatsList *list, bool has_bots)
{
    for (size_t i = 0; i < list->count; i++)
        append_row(out, section, list->rows[i].name, &list->rows[i], has_bots);
}

bool stats_view_send_csv(Request *request, const Stats *stats, const char *subject)
{
    GString *out =
        start_download(request, "text/csv; charset=utf-8",
                       text_format(request, "%s-%s-%s.csv", subject, stats->from, stats->to));
    /* Excel reads UTF-8 only after a byte order mark. */
    g_string_append(out, BYTE_ORDER_MARK "section,name,clicks,bot_clicks\r\n");
    append_list(out, "days", &stats->days, true);
    append_list(out, "hours", &stats->hours, true);
    for (StatsBreakdown breakdown = 0; breakdown < STATS_BREAKDOWN_COUNT; breakdown++)
        append_list(out, stats_breakdown_name(breakdown), &stats->breakdowns[breakdown], false);
    for (size_t i = 0; i < stats->top_links.count; i++) {
        const StatsRow *row = &stats->top_links.rows[i];
        append_row(out, "links", short_url(request, row->name), row, false);
    }
    return true;
}
