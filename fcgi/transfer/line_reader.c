#include "transfer/line_reader.h"

#include "support/byte_order_mark.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

enum {
    CHUNK_BYTES = 16 * 1024,
};

LineReader line_reader_start(FILE *file, size_t max_bytes)
{
    LineReader reader = {.file = file, .max_bytes = max_bytes, .text = g_string_new(NULL)};
    fseeko(file, 0, SEEK_END);
    reader.size = ftello(file);
    line_reader_seek(&reader, (LinePosition){0});
    return reader;
}

static bool ends_line(FILE *file, int byte)
{
    return byte == '\n' || (byte == '\r' && ungetc(getc_unlocked(file), file) != '\n');
}

bool line_reader_next(LineReader *reader)
{
    size_t length = 0;

    g_string_truncate(reader->text, 0);
    for (int byte = 0; (byte = getc_unlocked(reader->file)) != EOF;) {
        if (++length <= reader->max_bytes)
            g_string_append_c(reader->text, (char)byte);
        if (ends_line(reader->file, byte))
            break;
    }
    /* On any line, since files get joined together. */
    if (g_str_has_prefix(reader->text->str, BYTE_ORDER_MARK))
        g_string_erase(reader->text, 0, strlen(BYTE_ORDER_MARK));
    reader->is_too_long = length > reader->max_bytes;
    reader->next.offset += (int64_t)length;
    reader->next.line += length > 0;
    return length > 0;
}

static bool check_read(FILE *file, Problem *problem)
{
    return !ferror(file) || problem_set(problem, PROBLEM_INTERNAL, "the file could not be read");
}

bool line_reader_check(const LineReader *reader, Problem *problem)
{
    return check_read(reader->file, problem);
}

void line_reader_seek(LineReader *reader, LinePosition position)
{
    fseeko(reader->file, position.offset, SEEK_SET);
    reader->next = position;
}

void line_reader_clear(LineReader *reader)
{
    if (reader->text)
        g_string_free(g_steal_pointer(&reader->text), TRUE);
}

static bool copy_chunks(FILE *file, FILE *copy, const char *encoding, GIConv converter,
                        Problem *problem)
{
    char chunk[CHUNK_BYTES];
    size_t held = 0; /* the start of a character that the last chunk cut short */
    int64_t offset = 0;

    for (size_t got = 0; (got = fread(chunk + held, 1, sizeof chunk - held, file)) > 0;) {
        gsize used = held + got;
        gsize length = used;
        g_autofree char *converted =
            encoding ? g_convert_with_iconv(chunk, (gssize)used, converter, &used, &length, NULL)
                     : NULL;
        offset += (int64_t)used;
        held = held + got - used;
        if (encoding && !converted)
            break;
        fwrite(encoding ? converted : chunk, 1, length, copy);
        memmove(chunk, chunk + used, held);
    }
    return held == 0 || problem_invalid(problem, "encoding", "the file is not %s at byte %" PRId64,
                                        encoding, offset + 1);
}

FILE *text_file_copy(FILE *file, const char *encoding, Problem *problem)
{
    GIConv converter = encoding ? g_iconv_open("UTF-8", encoding) : NULL;
    if ((intptr_t)converter == -1) {
        problem_invalid(problem, "encoding", "%s is unknown; try windows-1252 or utf-16", encoding);
        return NULL;
    }

    g_autoptr(FILE) copy = tmpfile();
    const bool is_copied = copy && copy_chunks(file, copy, encoding, converter, problem);
    if (converter)
        g_iconv_close(converter);
    if (!copy || fflush(copy) != 0 || ferror(copy)) {
        problem_set(problem, PROBLEM_UNAVAILABLE, "cannot write a temporary file: %s",
                    g_strerror(errno));
        return NULL;
    }
    return is_copied && check_read(file, problem) ? g_steal_pointer(&copy) : NULL;
}
