/* Writing out an owner's links, oldest first, in constant memory. */
#pragma once

#include "model/user.h"

typedef enum {
    EXPORT_CSV,   /* text/csv; charset=utf-8 */
    EXPORT_JSONL, /* application/jsonl; has the analytics too */
} ExportFormat;

/* Takes the next part of the file. False, with a problem, stops the export. */
typedef bool ExportWriter(const char *bytes, size_t length, void *context, Problem *problem);

typedef struct {
    UserId owner_id;
    ExportFormat format;
    bool with_deleted; /* JSON Lines only: so that their codes stay reserved after a restore */
    ExportWriter *write;
    void *context;
} Export;

/* "csv" or "jsonl". */
bool export_format_parse(const char *name, ExportFormat *format, Problem *problem);
/* Nothing is written until the first links have been read, so an outage can still get a whole
 * error page. */
bool export_links(const Export *export, Problem *problem);
