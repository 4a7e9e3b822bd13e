/* Statistics as a link's page and the overview both show them, and as CSV. */
#pragma once

#include "clicks/stats.h"
#include "pages/html.h"

typedef struct {
    const Stats *stats; /* NULL if the range was refused */
    const char *path;   /* the page, and its CSV, without a range */
    const char *csv_path;
} StatsView;

/* The range that the request asks for, in the reader's zone. */
StatsQuery stats_view_query(const Request *request);

/* The form that picks the range. Between the two go the fields that name the page's subject. */
void stats_view_begin_range(Page *page, const StatsView *view);
void stats_view_end_range(Page *page, const StatsView *view);
/* Within a <dl class="figures">. */
void stats_view_write_figures(Page *page, const Stats *stats);
void stats_view_write_chart(Page *page, const StatsView *view);
void stats_view_write_breakdowns(Page *page, const Stats *stats);

/* `subject` goes into the file's name. Returns true. */
bool stats_view_send_csv(Request *request, const Stats *stats, const char *subject);
