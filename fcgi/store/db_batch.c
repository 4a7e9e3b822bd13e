/* Statements over many rows, as declared in db.h. */
#include "store/db.h"

enum {
    /* MariaDB plans a longer IN list as a join, and a packet may be as small as 4 MB. */
    MAX_ROWS = 500,
    MAX_VALUES = 2000,
    MAX_BYTES = 1024 * 1024,
    ANY_NUMBER_OF_ROWS = 64,
    /* The server tests each row that it finds against every alternative. */
    MAX_ALTERNATIVES = 32,
};

struct DbBatch {
    char *head;
    char *row;
    char *tail;
    const char *joint;
    size_t max_rows;
    GArray *values; /* DbValue: the head's, then each row's */
    GStringChunk *copies;
    size_t head_width;
    size_t row_width;
};

DbBatch *db_batch_new(const char *head, const char *row, const char *tail)
{
    DbBatch *batch = g_new0(DbBatch, 1);
    batch->head = g_strdup(head);
    batch->row = g_strdup(row);
    batch->tail = g_strdup(tail);
    batch->joint = ",";
    batch->max_rows = MAX_ROWS;
    batch->values = g_array_new(FALSE, FALSE, sizeof(DbValue));
    batch->copies = g_string_chunk_new(4096);
    return batch;
}

DbBatch *db_batch_new_any(const char *head, const char *row, const char *tail)
{
    DbBatch *batch = db_batch_new(head, row, tail);
    batch->joint = " OR ";
    batch->max_rows = MAX_ALTERNATIVES;
    return batch;
}

static size_t copy_values(DbBatch *batch, const DbValue *args)
{
    size_t count = 0;
    while (args[count].type != DB_END)
        count++;

    const guint first = batch->values->len;
    g_array_append_vals(batch->values, args, count);
    DbValue *values = &g_array_index(batch->values, DbValue, first);
    for (DbValue *value = values; value < values + count; value++) {
        if (value->bytes)
            value->bytes =
                g_string_chunk_insert_len(batch->copies, value->bytes, (gssize)value->length);
    }
    return count;
}

void db_batch_bind_head(DbBatch *batch, const DbValue *args)
{
    g_assert(batch->values->len == 0);
    batch->head_width = copy_values(batch, args);
}

void db_batch_add(DbBatch *batch, const DbValue *args)
{
    batch->row_width = copy_values(batch, args);
}

/* Each number of rows is a statement to prepare and keep, so long ones come in few lengths. */
static size_t rows_of_a_part(const DbBatch *batch, size_t first)
{
    const size_t rows_left = (batch->values->len - first) / batch->row_width;
    const size_t most = MIN(batch->max_rows, MAX_VALUES / batch->row_width);

    if (rows_left >= most || rows_left <= ANY_NUMBER_OF_ROWS)
        return MIN(rows_left, most);
    return (size_t)1 << (g_bit_storage(rows_left) - 1);
}

/* Runs as many rows from `*next` on as fit one statement, and moves `*next` past them. */
static DbRows *run_part(const DbBatch *batch, size_t *next, Problem *problem)
{
    const DbValue *values = (const DbValue *)batch->values->data;
    g_autoptr(GString) sql = g_string_new(batch->head);
    g_autoptr(GArray) args = g_array_new(TRUE, FALSE, sizeof(DbValue)); /* zeroes are DB_END */
    const size_t first = *next;
    const size_t most = rows_of_a_part(batch, first);
    size_t bytes = 0;

    for (size_t rows = 0; rows < most && bytes < MAX_BYTES; rows++) {
        g_string_append(sql, rows ? batch->joint : "");
        g_string_append(sql, batch->row);
        for (size_t i = 0; i < batch->row_width; i++)
            bytes += values[(*next)++].length;
    }
    g_string_append(sql, batch->tail);
    g_array_append_vals(args, values, batch->head_width);
    g_array_append_vals(args, values + first, *next - first);
    return db_query(sql->str, (const DbValue *)args->data, problem);
}

DbRows *db_batch_query(DbBatch *batch, Problem *problem)
{
    g_autoptr(DbRows) all = NULL;

    for (size_t next = batch->head_width; next < batch->values->len;) {
        g_autoptr(DbRows) part = run_part(batch, &next, problem);
        if (!part)
            return NULL;
        if (all)
            db_rows_append(all, part);
        else
            all = g_steal_pointer(&part);
    }
    return all ? g_steal_pointer(&all) : db_rows_new();
}

bool db_batch_execute(DbBatch *batch, Problem *problem)
{
    g_autoptr(DbRows) rows = db_batch_query(batch, problem);
    return rows != NULL;
}

void db_batch_free(DbBatch *batch)
{
    if (!batch)
        return;
    g_free(batch->head);
    g_free(batch->row);
    g_free(batch->tail);
    g_array_unref(batch->values);
    g_string_chunk_free(batch->copies);
    g_free(batch);
}
