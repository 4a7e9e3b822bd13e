/* Any bytes are refused as a file, or give rows that are each refused or made into sound links.
 * The first byte picks the options. */
#include "links/fields.h"
#include "transfer/csv_rows.h"

#include "target.h"

static void check_row(CsvRows *rows)
{
    g_autofree char *domain = NULL;
    g_autofree char *code = NULL;
    Problem problem = {0};
    g_autoptr(GPtrArray) links = csv_rows_links(rows, &domain, &code, &problem);

    g_assert(links ? links->len > 0 : *problem.detail && g_utf8_validate(problem.detail, -1, NULL));
    for (guint i = 0; links && i < links->len; i++) {
        const Link *link = links->pdata[i];
        g_assert(*link->url && g_utf8_validate(link->url, -1, NULL));
        g_assert(g_utf8_strlen(link->title, -1) <= LINK_TITLE_MAX_CHARACTERS);
        g_assert(link->created_at >= 0 && link->expires_at >= 0 && link->totals.clicks >= 0);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Problem problem = {0};

    use_test_settings();
    if (size < 2)
        return 0;

    g_auto(ImportReport) report = {0};
    const Import import = {.ignore_case = data[0] & 1, .is_upload = data[0] & 2, .report = &report};
    const CsvOptions options = {.date_order = data[0] & 4 ? "mdy" : NULL,
                                .columns = data[0] & 8 ? "url=2,code=1,created_at=when" : NULL};
    g_autoptr(FILE) file = fmemopen((void *)(data + 1), size - 1, "r");
    g_auto(CsvRows) rows = {0};
    int64_t offset = -1;

    if (!csv_rows_open(&rows, &import, file, &options, &problem)) {
        g_assert(problem.kind == PROBLEM_INVALID);
        return 0;
    }
    while (csv_rows_next(&rows)) {
        g_assert(rows.reader.start.offset > offset);
        offset = rows.reader.start.offset;
        check_row(&rows);
    }
    return 0;
}
