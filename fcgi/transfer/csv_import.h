/* Importing links from CSV, as other shorteners export it and as people type it. */
#pragma once

#include "model/link.h"
#include "transfer/import.h"

#include <stdio.h>

enum {
    CSV_PREVIEW_LINKS = 10,
};

/* Each settles something that a file may leave open; NULL or "" is the default. A bad value is a
 * problem in the field of that name. Messages about an upload call them "Encoding", "Date order",
 * "Time zone", "Delimiter", "Domain" and "Columns", so label the form's fields that way. */
typedef struct {
    const char *encoding;   /* an iconv name: windows-1252, utf-16, ...; by default UTF-8 */
    const char *date_order; /* dmy or mdy; by default the file's other dates must show it */
    const char *time_zone;  /* of dates that name none; by default the owner's */
    const char *delimiter;  /* one character, or "tab"; by default the header shows it */
    const char *domain;     /* puts every link on this domain; by default each row's own */
    /* Like "url=Landing page, code=3, clicks=": a field's heading, its column's number, or
     * nothing to leave it out. The fields are url, code, short_url, custom_url, domain, title,
     * tags, created_at, expires_at and clicks. */
    const char *columns;
} CsvOptions;

/* How a file was read. Start from all zeroes; what was not reached stays NULL. */
typedef struct {
    GStrv headings;   /* one for each column */
    GStrv fields;     /* the field that each column gives, or "" */
    GPtrArray *links; /* the first that were or would be imported; a NULL key is yet to be drawn */
} CsvPreview;

void csv_preview_clear(CsvPreview *preview);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CsvPreview, csv_preview_clear)

/* Bad rows go to the report. False if the file cannot be read at all or MySQL fails; the report
 * then covers what was done. Running it again makes no duplicates. `file` must be seekable, and
 * `preview` may be NULL. */
bool csv_import(const Import *import, FILE *file, const CsvOptions *options, CsvPreview *preview,
                Problem *problem);
bool csv_import_bytes(const Import *import, const char *bytes, size_t length,
                      const CsvOptions *options, CsvPreview *preview, Problem *problem);
