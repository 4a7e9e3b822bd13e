/* The `reports` table. Its reports have no `link` and no `owner_name`. */
#pragma once

#include "model/report.h"

/* `reason` is one line. */
bool report_row_add(const char *key, const char *reason, Problem *problem);
/* Of Report, by id. */
GPtrArray *report_rows_page(int64_t after_id, int limit, Problem *problem);
bool report_row_delete(int64_t id, Problem *problem);
