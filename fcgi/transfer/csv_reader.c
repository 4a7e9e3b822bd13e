#include "transfer/csv_reader.h"

#include <csv.h>

typedef struct {
    CsvReader *reader;
    bool has_ended;
} RowParse;

CsvReader csv_reader_start(FILE *file)
{
    return (CsvReader){.lines = line_reader_start(file, CSV_ROW_MAX_BYTES),
                       .delimiter = ',',
                       .cells = g_ptr_array_new_with_free_func(g_free)};
}

static void take_cell(void *bytes, size_t length, void *context)
{
    CsvReader *reader = ((RowParse *)context)->reader;
    if (reader->cells->len == CSV_MAX_COLUMNS)
        return;

    const bool is_text = g_utf8_validate_len(bytes, length, NULL);
    char *cell = is_text ? g_strndup(bytes, length) : g_utf8_make_valid(bytes, (gssize)length);
    if (!is_text)
        reader->fault = CSV_ROW_NOT_UTF8;
    g_ptr_array_add(reader->cells, g_strstrip(cell));
}

static void end_row(int terminator G_GNUC_UNUSED, void *context)
{
    ((RowParse *)context)->has_ended = true;
}

/* Reads the row that starts with the line in hand. A strict row may go on over further lines. */
static bool parse_row(CsvReader *reader, bool is_strict)
{
    LineReader *lines = &reader->lines;
    RowParse row = {.reader = reader};
    struct csv_parser parser;
    bool is_sound = true;

    g_ptr_array_set_size(reader->cells, 0);
    reader->fault = CSV_ROW_SOUND;
    csv_init(&parser, CSV_REPALL_NL | CSV_APPEND_NULL | (is_strict ? CSV_STRICT : 0));
    csv_set_delim(&parser, reader->delimiter);
    csv_set_blk_size(&parser, MAX(lines->text->len, 512));
    do {
        GString *text = lines->text;
        if (text->len == 0 ||
            !(text->str[text->len - 1] == '\n' || text->str[text->len - 1] == '\r'))
            g_string_append_c(text, '\n');
        is_sound = lines->next.offset - reader->start.offset <= CSV_ROW_MAX_BYTES &&
                   csv_parse(&parser, text->str, text->len, take_cell, end_row, &row) == text->len;
    } while (is_sound && !row.has_ended && is_strict && line_reader_next(lines));
    csv_free(&parser);
    return is_sound && row.has_ended;
}

static bool is_blank(const CsvReader *reader)
{
    for (guint i = 0; i < reader->cells->len; i++) {
        if (*csv_reader_cell(reader, (int)i))
            return false;
    }
    return reader->fault == CSV_ROW_SOUND;
}

bool csv_reader_next(CsvReader *reader)
{
    do {
        reader->start = reader->lines.next;
        if (!line_reader_next(&reader->lines))
            return false;
        if (parse_row(reader, true))
            continue;
        /* People type 12" in a cell, so a stray quote is forgiven. But only within one line: a
         * quote that is never closed would swallow the rows after it. */
        line_reader_seek(&reader->lines, reader->start);
        line_reader_next(&reader->lines);
        if (!parse_row(reader, false))
            reader->fault = reader->lines.is_too_long ? CSV_ROW_TOO_LONG : CSV_ROW_BAD_QUOTE;
    } while (is_blank(reader));
    return true;
}

const char *csv_reader_cell(const CsvReader *reader, int column)
{
    return column >= 0 && (guint)column < reader->cells->len ? reader->cells->pdata[column] : "";
}

void csv_reader_clear(CsvReader *reader)
{
    line_reader_clear(&reader->lines);
    g_clear_pointer(&reader->cells, g_ptr_array_unref);
}
