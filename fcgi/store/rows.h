/* The values that go into a statement, and the rows that come out. */
#pragma once

#include "support/problem.h"

typedef enum {
    DB_END,
    DB_NULL,
    DB_NUMBER,
    DB_TEXT,
    DB_BYTES,
} DbType;

/* Borrows its bytes. */
typedef struct {
    DbType type;
    int64_t number;
    const void *bytes;
    size_t length;
} DbValue;

DbValue db_number(int64_t number);
/* 0 is bound as NULL. */
DbValue db_number_or_null(int64_t number);
/* A NULL pointer is bound as NULL. */
DbValue db_text(const char *text);
DbValue db_bytes(const void *bytes, size_t length);
/* A statement's parameters. Pass NULL for none. */
#define DB_ARGS(...) ((const DbValue[]){__VA_ARGS__, {.type = DB_END}})

/* A whole result, held in memory. Call db_next() before reading the first row. */
typedef struct DbRows DbRows;
bool db_next(DbRows *rows);
size_t db_row_count(const DbRows *rows);
/* The rows that a write matched; an upsert counts 2 for a row that it changed. */
uint64_t db_affected(const DbRows *rows);
int64_t db_insert_id(const DbRows *rows);
/* NULL reads as 0. */
int64_t db_get_number(const DbRows *rows, unsigned column);
/* Ends in a NUL and lives as long as `rows`. NULL for NULL. */
const char *db_get_text(const DbRows *rows, unsigned column);
size_t db_get_length(const DbRows *rows, unsigned column);
void db_rows_free(DbRows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DbRows, db_rows_free)

/* For connection.c, which builds results. */
DbRows *db_rows_new(void);
void db_rows_add_cell(DbRows *rows, DbValue value);
void db_rows_end_statement(DbRows *rows, unsigned columns, uint64_t affected, int64_t insert_id);
/* Adds the result of a statement of the same shape. */
void db_rows_append(DbRows *rows, const DbRows *more);
