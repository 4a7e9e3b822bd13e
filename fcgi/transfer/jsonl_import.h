/* Restoring the JSON Lines of an export, analytics and all. */
#pragma once

#include "transfer/import.h"

#include <stdio.h>

enum {
    JSONL_LINE_MAX_BYTES = 64 * 1024 * 1024,
};

/* As csv_import(). */
bool jsonl_import(const Import *import, FILE *file, Problem *problem);
