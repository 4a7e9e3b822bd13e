#include "cli/import_report.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

enum {
    BAR_WIDTH = 30,
    BAR_INTERVAL = 100 * G_TIME_SPAN_MILLISECOND,
    /* A second run skips every row, which must not bury the few that need attention. */
    SKIPPED_SHOWN = 20,
};

void printer_pause(Printer *printer)
{
    if (printer->is_bar_drawn)
        fputs("\r\033[K", stderr);
    printer->is_bar_drawn = false;
}

static void draw_bar(const char *stage, int64_t done, int64_t total, void *context)
{
    Printer *printer = context;
    const int64_t now = g_get_monotonic_time();
    if (now - printer->drawn_at < BAR_INTERVAL && done < total)
        return;

    const int percent = done < total ? (int)(done * 100 / total) : 100;
    g_autofree char *filled = g_strnfill(percent * BAR_WIDTH / 100, '#');
    fflush(stdout);
    fprintf(stderr, "\r%-6s [%-*s] %3d%%", stage, BAR_WIDTH, filled, percent);
    printer->is_bar_drawn = true;
    printer->drawn_at = now;
}

static void print_note(const ImportNote *note, void *context)
{
    Printer *printer = context;
    const bool is_difference =
        printer->reporting == REPORTING_COMPARISON && note->verdict == VERDICT_REFUSED;

    if (++printer->notes[note->verdict] > SKIPPED_SHOWN && note->verdict == VERDICT_SKIPPED &&
        !printer->is_verbose)
        return;
    printer_pause(printer);
    printf("%-8s  %s%s%s\n", is_difference ? "differs" : verdict_name(note->verdict), note->place,
           *note->place ? ": " : "", note->reason);
}

void printer_start(Printer *printer, Reporting reporting, bool is_verbose)
{
    *printer = (Printer){
        .report = {.on_note = print_note,
                   .on_progress = isatty(STDERR_FILENO) ? draw_bar : NULL,
                   .context = printer},
        .reporting = reporting,
        .is_verbose = is_verbose,
    };
}

static void print_sums(const Printer *printer)
{
    const int64_t *counts = printer->report.counts;
    const int64_t unlisted = printer->notes[VERDICT_SKIPPED] - SKIPPED_SHOWN;

    if (unlisted > 0 && !printer->is_verbose)
        printf("skipped   %" PRId64 " more, which --verbose lists\n", unlisted);
    if (printer->reporting == REPORTING_COMPARISON) {
        printf("%" PRId64 " the same, %" PRId64 " different\n", counts[VERDICT_SKIPPED],
               counts[VERDICT_REFUSED]);
        return;
    }
    printf("%s%" PRId64 " imported, ",
           printer->reporting == REPORTING_DRY_RUN ? "Dry run, nothing is stored: " : "",
           counts[VERDICT_IMPORTED]);
    if (counts[VERDICT_UPDATED])
        printf("%" PRId64 " updated, ", counts[VERDICT_UPDATED]);
    printf("%" PRId64 " skipped, %" PRId64 " refused\n", counts[VERDICT_SKIPPED],
           counts[VERDICT_REFUSED]);
}

bool printer_finish(Printer *printer, bool has_finished, Problem *problem)
{
    const int64_t *counts = printer->report.counts;

    printer_pause(printer);
    if (has_finished || counts[VERDICT_IMPORTED] || counts[VERDICT_SKIPPED] ||
        counts[VERDICT_REFUSED])
        print_sums(printer);
    fflush(stdout);
    report_clear(&printer->report);
    if (!has_finished || counts[VERDICT_REFUSED] == 0)
        return has_finished;
    if (printer->reporting == REPORTING_COMPARISON)
        return problem_set(problem, PROBLEM_INVALID, "the two sides differ");
    return problem_set(problem, PROBLEM_INVALID, "not every row %s imported",
                       printer->reporting == REPORTING_DRY_RUN ? "would be" : "was");
}
