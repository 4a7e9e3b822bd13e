/* Finding a CSV file's header and delimiter, and the field that each column gives. */
#pragma once

#include "transfer/csv_import.h"
#include "transfer/csv_reader.h"

enum {
    CSV_NO_COLUMN = -1,
    CSV_HEADER_SEARCH_ROWS = 30,
};

/* In the order in which they choose their columns. */
typedef enum {
    CSV_URL,
    CSV_SHORT_URL,
    CSV_CUSTOM_URL,
    CSV_CODE,
    CSV_DOMAIN,
    CSV_TITLE,
    CSV_TAGS,
    CSV_CREATED_AT,
    CSV_EXPIRES_AT,
    CSV_CLICKS,
    CSV_BOT_CLICKS,
    CSV_LAST_CLICKED_AT,
    CSV_IGNORE_CASE,
    CSV_CONTROLS,
    CSV_FIELD_COUNT,
} CsvField;

typedef struct {
    int of_field[CSV_FIELD_COUNT]; /* from 0, or CSV_NO_COLUMN */
    GStrv headings;                /* all "" in a file without a header */
    LinePosition first_row;
} CsvColumns;

/* Leaves `reader` at the first row of links, with the delimiter set. `columns` starts zeroed. */
bool csv_columns_find(const Import *import, CsvReader *reader, const CsvOptions *options,
                      CsvColumns *columns, Problem *problem);
/* The name of the field that a column gives, or "". */
const char *csv_column_use(const CsvColumns *columns, int column);
const char *csv_field_name(CsvField field);
void csv_columns_clear(CsvColumns *columns);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CsvColumns, csv_columns_clear)
