/* Turning the rows of a CSV file into links. It touches no database unless a row names viewers. */
#pragma once

#include "transfer/case_clashes.h"
#include "transfer/csv_columns.h"
#include "transfer/dates.h"

typedef struct {
    const Import *import;
    CsvReader reader;
    CsvColumns columns;
    GTimeZone *zone;
    DateOrder date_order;
    bool is_order_settled; /* by the option, or by a look through the file */
    char *forced_domain;   /* "" for the main one; NULL leaves each row its own */
    GHashTable *foreign_hosts;
    CaseClashes *clashes;
} CsvRows;

/* Checks the options and finds the header. `file` is UTF-8. `rows` starts zeroed, and is cleared
 * by the caller whatever the result. */
bool csv_rows_open(CsvRows *rows, const Import *import, FILE *file, const CsvOptions *options,
                   Problem *problem);
/* False at the end. */
bool csv_rows_next(CsvRows *rows);
/* The row's links: one for each code that it has, or one without a key, whose domain is then in
 * `domain`. After a failure `code` may tell which row it was. The caller frees all three. */
GPtrArray *csv_rows_links(CsvRows *rows, char **domain, char **code, Problem *problem);
void csv_rows_clear(CsvRows *rows);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CsvRows, csv_rows_clear)
