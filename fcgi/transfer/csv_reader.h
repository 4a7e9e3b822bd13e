/* Splitting a CSV file into rows, in such a way that a broken row costs only its own line. */
#pragma once

#include "transfer/line_reader.h"

enum {
    CSV_ROW_MAX_BYTES = 4 * 1024 * 1024,
    CSV_MAX_COLUMNS = 1000, /* cells beyond these are dropped */
};

typedef enum {
    CSV_ROW_SOUND,
    CSV_ROW_NOT_UTF8,
    CSV_ROW_BAD_QUOTE,
    CSV_ROW_TOO_LONG,
} CsvFault;

typedef struct {
    LineReader lines;
    char delimiter;

    /* The last row. Its cells are valid UTF-8 even if it has a fault. */
    LinePosition start;
    CsvFault fault;
    GPtrArray *cells;
} CsvReader;

CsvReader csv_reader_start(FILE *file);
/* Passes over rows whose cells are all empty. False at the end. */
bool csv_reader_next(CsvReader *reader);
/* "" for a column that the row does not reach, or a negative one. */
const char *csv_reader_cell(const CsvReader *reader, int column);
void csv_reader_clear(CsvReader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CsvReader, csv_reader_clear)
