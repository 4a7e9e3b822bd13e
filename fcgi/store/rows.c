#include "store/rows.h"

#include <inttypes.h>
#include <string.h>

struct DbRows {
    GArray *cells; /* DbValue, row after row */
    GStringChunk *texts;
    unsigned columns;
    size_t rows_read;
    uint64_t affected;
    int64_t insert_id;
};

DbValue db_number(int64_t number)
{
    return (DbValue){.type = DB_NUMBER, .number = number};
}

DbValue db_number_or_null(int64_t number)
{
    return (DbValue){.type = number ? DB_NUMBER : DB_NULL, .number = number};
}

DbValue db_text(const char *text)
{
    return (DbValue){
        .type = text ? DB_TEXT : DB_NULL, .bytes = text, .length = text ? strlen(text) : 0};
}

DbValue db_bytes(const void *bytes, size_t length)
{
    return (DbValue){.type = bytes ? DB_BYTES : DB_NULL, .bytes = bytes, .length = length};
}

DbRows *db_rows_new(void)
{
    DbRows *rows = g_new0(DbRows, 1);
    rows->cells = g_array_new(FALSE, FALSE, sizeof(DbValue));
    rows->texts = g_string_chunk_new(4096);
    return rows;
}

void db_rows_add_cell(DbRows *rows, DbValue value)
{
    if (value.bytes)
        value.bytes = g_string_chunk_insert_len(rows->texts, value.bytes, (gssize)value.length);
    g_array_append_val(rows->cells, value);
}

void db_rows_end_statement(DbRows *rows, unsigned columns, uint64_t affected, int64_t insert_id)
{
    rows->columns = columns;
    rows->affected += affected;
    rows->insert_id = insert_id;
}

void db_rows_append(DbRows *rows, const DbRows *more)
{
    for (guint i = 0; i < more->cells->len; i++)
        db_rows_add_cell(rows, g_array_index(more->cells, DbValue, i));
    db_rows_end_statement(rows, more->columns, more->affected, more->insert_id);
}

bool db_next(DbRows *rows)
{
    if (rows->rows_read == db_row_count(rows))
        return false;
    rows->rows_read++;
    return true;
}

size_t db_row_count(const DbRows *rows)
{
    return rows->columns ? rows->cells->len / rows->columns : 0;
}

uint64_t db_affected(const DbRows *rows)
{
    return rows->affected;
}

int64_t db_insert_id(const DbRows *rows)
{
    return rows->insert_id;
}

static const DbValue *cell_at(const DbRows *rows, unsigned column)
{
    g_assert(rows->rows_read > 0 && column < rows->columns);
    return &g_array_index(rows->cells, DbValue, (rows->rows_read - 1) * rows->columns + column);
}

int64_t db_get_number(const DbRows *rows, unsigned column)
{
    const DbValue *cell = cell_at(rows, column);
    /* A SUM arrives as a decimal, in text. */
    return cell->bytes ? g_ascii_strtoll(cell->bytes, NULL, 10) : cell->number;
}

const char *db_get_text(const DbRows *rows, unsigned column)
{
    const DbValue *cell = cell_at(rows, column);
    char digits[24];

    if (cell->type != DB_NUMBER)
        return cell->bytes;
    g_snprintf(digits, sizeof digits, "%" PRId64, cell->number);
    return g_string_chunk_insert(rows->texts, digits);
}

size_t db_get_length(const DbRows *rows, unsigned column)
{
    return cell_at(rows, column)->length;
}

void db_rows_free(DbRows *rows)
{
    if (!rows)
        return;
    g_array_unref(rows->cells);
    g_string_chunk_free(rows->texts);
    g_free(rows);
}
