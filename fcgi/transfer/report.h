/* What an import did, or in a dry run would do, with each row. */
#pragma once

#include "support/problem.h"

enum {
    REPORT_NOTES_KEPT = 100, /* of each verdict */
};

typedef enum {
    VERDICT_IMPORTED,
    VERDICT_UPDATED, /* it follows an edit or new clicks at its source */
    VERDICT_SKIPPED, /* it is here already */
    VERDICT_REFUSED,
    VERDICT_WARNING, /* said beside one of the others, or of the whole import */
    VERDICT_COUNT,
} Verdict;

/* Its text is valid UTF-8 without control characters. */
typedef struct {
    Verdict verdict;
    char *place;  /* "line 7", "line 7 (spring)", "spring", or "" for the whole import */
    char *reason; /* for VERDICT_IMPORTED, the code that a row without one was given */
} ReportNote;

/* Start from all zeroes. */
typedef struct {
    int64_t counts[VERDICT_COUNT];
    /* The first notes of each verdict, or NULL for none. A plain success has no note. */
    GPtrArray *notes[VERDICT_COUNT];

    /* Optional. `on_note` hears every note, kept or not. */
    void (*on_note)(const ReportNote *note, void *context);
    void (*on_progress)(const char *stage, int64_t done, int64_t total, void *context);
    void *context;
} Report;

/* Counts a row. `line` may be 0, and `code` and `reason` NULL. */
void report_add(Report *report, Verdict verdict, int64_t line, const char *code,
                const char *reason);
void report_warn(Report *report, int64_t line, const char *code, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
void report_progress(const Report *report, const char *stage, int64_t done, int64_t total);
/* "imported", "updated", "skipped", "refused" or "warning". */
const char *verdict_name(Verdict verdict);
void report_clear(Report *report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Report, report_clear)
