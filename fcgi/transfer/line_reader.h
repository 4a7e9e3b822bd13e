/* Reading a text file line by line, in bounded memory. */
#pragma once

#include "support/problem.h"

#include <stdio.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

typedef struct {
    int64_t offset;
    int64_t line; /* how many lines come before `offset` */
} LinePosition;

typedef struct {
    FILE *file;
    int64_t size;
    size_t max_bytes;
    LinePosition next;

    GString *text;    /* the last line, with its LF, CRLF or CR, and without a byte order mark */
    bool is_too_long; /* `text` holds only its first `max_bytes` */
} LineReader;

/* Borrows `file`, which must be seekable, and starts at its beginning. */
LineReader line_reader_start(FILE *file, size_t max_bytes);
/* False at the end, which line_reader_check() tells from a read error. */
bool line_reader_next(LineReader *reader);
bool line_reader_check(const LineReader *reader, Problem *problem);
void line_reader_seek(LineReader *reader, LinePosition position);
void line_reader_clear(LineReader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LineReader, line_reader_clear)

/* The rest of `file` in a temporary file that has no name: as it is, or else converted from
 * `encoding` to UTF-8. */
FILE *text_file_copy(FILE *file, const char *encoding, Problem *problem);
