/* Named values from a query string, a form or a multipart body, in the order sent. */
#pragma once

#include "support/problem.h"

typedef struct {
    char *name;
    char *value; /* UTF-8 without NUL, unless this is a file */
    size_t length;
    char *file_name; /* NULL unless this is a file */
} Field;

typedef struct {
    Field *items;
    size_t count;
} Fields;

bool fields_parse_urlencoded(Fields *fields, const char *text, size_t length, Problem *problem);
bool fields_parse_multipart(Fields *fields, const char *content_type, const char *body,
                            size_t length, Problem *problem);
/* The last field of that name, or NULL. */
const Field *fields_find(const Fields *fields, const char *name);
/* Its text, or NULL if it is absent or a file. */
const char *fields_get(const Fields *fields, const char *name);
void fields_clear(Fields *fields);

/* One cookie's value from a Cookie header, or NULL. The caller frees it. */
char *cookie_find(const char *header, const char *name);
