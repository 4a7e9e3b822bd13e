/* Clicks over time as SVG bars. */
#include "pages/chart.h"

#include "pages/parts.h"
#include "pages/times.h"

enum {
    MAX_BARS = 120,
    DAYS_IN_WEEK = 7,
};

typedef struct {
    const char *first; /* the label of its first period */
    const char *label;
    int64_t clicks;
    int64_t bot_clicks;
} Bar;

typedef struct {
    Bar bars[MAX_BARS];
    size_t count;
    size_t periods_per_bar;
    int64_t peak;
    const char *last; /* the label of the last period */
} Chart;

static void fill(Chart *chart, Request *request, const StatsList *periods, bool are_hours)
{
    const char *(*label_of)(Request *, const char *) = are_hours ? time_hour_label : time_day_label;
    size_t step = (periods->count + MAX_BARS - 1) / MAX_BARS;
    /* Whole weeks, or some bars would hold more weekends than others. */
    if (step > 1)
        step = (step + DAYS_IN_WEEK - 1) / DAYS_IN_WEEK * DAYS_IN_WEEK;
    chart->periods_per_bar = step;

    for (size_t start = 0; start < periods->count; start += step) {
        size_t end = MIN(start + step, periods->count);
        Bar *bar = &chart->bars[chart->count++];
        for (size_t i = start; i < end; i++) {
            bar->clicks += periods->rows[i].clicks;
            bar->bot_clicks += periods->rows[i].bot_clicks;
        }
        bar->label = chart->last = bar->first = label_of(request, periods->rows[start].name);
        if (end - start > 1) {
            chart->last = label_of(request, periods->rows[end - 1].name);
            bar->label = text_format(request, "%s – %s", bar->first, chart->last);
        }
        chart->peak = MAX(chart->peak, bar->clicks);
    }
}

/* A round number at or above the peak, whose half is whole too. */
static int64_t top_of_scale(int64_t peak)
{
    static const int64_t steps[] = {2, 4, 6, 8, 10, 12, 16};
    for (int64_t unit = 1; unit < G_MAXINT64 / 100; unit *= 10)
        for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
            if (steps[i] * unit >= peak)
                return steps[i] * unit;
    return peak;
}

static void write_bars(Page *page, const Chart *chart, int64_t top)
{
    Request *request = page->request;
    double width = 100.0 / (double)chart->count;
    double bar_width = MIN(width * 0.72, 8.0);
    for (size_t i = 0; i < chart->count; i++) {
        const Bar *bar = &chart->bars[i];
        double left = width * (double)i;
        html(page,
             "<g><title>%s: %s, %s</title>"
             "<rect class=\"slot\" x=\"%.2f%%\" width=\"%.2f%%\" height=\"100%%\"/>",
             bar->label, text_count(request, bar->clicks, "click"),
             text_count(request, bar->bot_clicks, "bot"), left, width);
        /* One click among thousands still shows. */
        double height = MAX(100.0 * (double)bar->clicks / (double)top, 1.0);
        if (bar->clicks > 0)
            html(page,
                 "<rect class=\"bar\" x=\"%.2f%%\" y=\"%.2f%%\" width=\"%.2f%%\" "
                 "height=\"%.2f%%\" rx=\"2\"/>",
                 left + (width - bar_width) / 2, 100 - height, bar_width, height);
        html(page, "</g>");
    }
}

static void write_table(Page *page, const Chart *chart)
{
    begin_fold(page, "Show the numbers", "", false);
    html(page, "<table><thead><tr><th>When</th><th class=\"number\">Clicks</th>"
               "<th class=\"number\">Bots</th></tr></thead><tbody>");
    for (size_t i = chart->count; i-- > 0;)
        html(page, "<tr><td>%s</td><td class=\"number\">%s</td><td class=\"number\">%s</td></tr>",
             chart->bars[i].label, text_number(page->request, chart->bars[i].clicks),
             text_number(page->request, chart->bars[i].bot_clicks));
    html(page, "</tbody></table>");
    end_fold(page);
}

void chart_write(Page *page, const StatsList *periods, bool are_hours)
{
    Request *request = page->request;
    if (periods->count == 0) {
        write_empty(page, "Nothing to show", "This range has not begun yet.");
        return;
    }
    Chart chart = {0};
    fill(&chart, request, periods, are_hours);
    int64_t top = top_of_scale(chart.peak);

    html(page,
         "<div class=\"chart\"><div class=\"scale\" aria-hidden=\"true\">"
         "<span>%s</span><span>%s</span><span>0</span></div>"
         "<svg role=\"img\" aria-label=\"Clicks from %s to %s. The highest bar has %s.\">",
         text_number(request, top), text_number(request, top / 2), chart.bars[0].first, chart.last,
         text_count(request, chart.peak, "click"));
    for (int level = 0; level <= 100; level += 50)
        html(page, "<line x2=\"100%%\" y1=\"%d%%\" y2=\"%d%%\"/>", level, level);
    write_bars(page, &chart, top);
    html(page, "</svg><div class=\"dates\" aria-hidden=\"true\"><span>%s</span>",
         chart.bars[0].first);
    if (chart.count > 4)
        html(page, "<span>%s</span>", chart.bars[chart.count / 2].first);
    if (periods->count > 1)
        html(page, "<span>%s</span>", chart.last);
    html(page, "</div></div>");
    if (chart.periods_per_bar > 1)
        html(page, "<p class=\"hint\">Each bar is %s.</p>",
             text_count(request, (int64_t)(chart.periods_per_bar / DAYS_IN_WEEK), "week"));
    write_table(page, &chart);
}
