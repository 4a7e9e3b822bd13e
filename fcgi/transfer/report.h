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
} ImportVerdict;

/* Its text is valid UTF-8 without control characters. */
typedef struct {
    ImportVerdict verdict;
    char *place;  /* "line 7", "line 7 (spring)", "spring", or "" for the whole import */
    char *reason; /* for VERDICT_IMPORTED, the code that a row without one was given */
} ImportNote;

/* Start from all zeroes. */
typedef struct {
    int64_t counts[VERDICT_COUNT];
    /* The first notes of each verdict, or NULL for none. A plain success has no note. */
    GPtrArray *notes[VERDICT_COUNT];

    /* Optional. `on_note` hears every note, kept or not. */
    void (*on_note)(const ImportNote *note, void *context);
    void (*on_progress)(const char *stage, int64_t done, int64_t total, void *context);
    void *context;
} ImportReport;

/* Counts a row. `line` may be 0, and `code` and `reason` NULL. */
void report_add(ImportReport *report, ImportVerdict verdict, int64_t line, const char *code,
                const char *reason);
void report_warn(ImportReport *report, int64_t line, const char *code, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
void report_progress(const ImportReport *report, const char *stage, int64_t done, int64_t total);
/* "imported", "updated", "skipped", "refused" or "warning". */
const char *verdict_name(ImportVerdict verdict);
void report_clear(ImportReport *report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ImportReport, report_clear)
