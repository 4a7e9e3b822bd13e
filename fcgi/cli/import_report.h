/* An import's progress and report, on the terminal. */
#pragma once

#include "transfer/report.h"

typedef enum {
    REPORTING_IMPORT,
    REPORTING_DRY_RUN,
    REPORTING_COMPARISON,
} Reporting;

typedef struct {
    ImportReport report;
    Reporting reporting;
    bool is_verbose;

    int64_t notes[VERDICT_COUNT];
    bool is_bar_drawn;
    int64_t drawn_at;
} Printer;

/* From here on, notes go to standard output, and a bar to standard error if that is a terminal. */
void printer_start(Printer *printer, Reporting reporting, bool is_verbose);
/* Erases the bar, so that something else can be printed. */
void printer_pause(Printer *printer);
/* Prints the sums, and frees the report. False if the import did not finish, as `problem` says
 * already, or if it refused a row. */
bool printer_finish(Printer *printer, bool has_finished, Problem *problem);
