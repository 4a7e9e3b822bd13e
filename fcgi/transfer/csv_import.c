#include "transfer/csv_import.h"

#include "transfer/csv_rows.h"
#include "transfer/intake.h"

void csv_preview_clear(CsvPreview *preview)
{
    g_clear_pointer(&preview->headings, g_strfreev);
    g_clear_pointer(&preview->fields, g_strfreev);
    g_clear_pointer(&preview->links, g_ptr_array_unref);
}

static void start_preview(CsvPreview *preview, const CsvColumns *columns)
{
    const guint count = g_strv_length(columns->headings);

    *preview = (CsvPreview){g_new0(char *, count + 1), g_new0(char *, count + 1), link_array_new()};
    for (guint i = 0; i < count; i++) {
        bool was_cut = false;
        preview->headings[i] = *columns->headings[i] ? import_title(columns->headings[i], &was_cut)
                                                     : g_strdup_printf("column %u", i + 1);
        preview->fields[i] = g_strdup(csv_column_use(columns, (int)i));
    }
}

static bool import_row(CsvRows *rows, Intake *intake, Problem *problem)
{
    const int64_t line = rows->reader.start.line + 1;
    g_autofree char *domain = NULL;
    g_autofree char *code = NULL;
    Problem refusal;
    g_autoptr(GPtrArray) links = csv_rows_links(rows, &domain, &code, &refusal);

    if (!links)
        return intake_refuse(intake, line, code, &refusal, problem);
    for (guint i = 0; i < links->len; i++) {
        const IntakeRow row = {
            .line = line, .link = g_steal_pointer(&links->pdata[i]), .domain = g_strdup(domain)};
        if (!intake_add(intake, row, problem))
            return false;
    }
    return true;
}

bool csv_import(const Import *import, FILE *file, const CsvOptions *options, CsvPreview *preview,
                Problem *problem)
{
    g_autoptr(FILE) converted = NULL;
    g_auto(CsvRows) rows = {0};
    const LineReader *lines = &rows.reader.lines;

    if (options->encoding && *options->encoding &&
        !(converted = text_file_copy(file, options->encoding, problem)))
        return false;
    if (!csv_rows_open(&rows, import, converted ? converted : file, options, problem))
        return false;
    if (preview)
        start_preview(preview, &rows.columns);

    g_autoptr(Intake) intake = intake_new(import, preview ? preview->links : NULL);
    while (csv_rows_next(&rows)) {
        if (!import_row(&rows, intake, problem))
            return false;
        report_progress(import->report, "links", lines->next.offset, lines->size);
    }
    return intake_finish(intake, problem) && line_reader_check(lines, problem);
}

bool csv_import_bytes(const Import *import, const char *bytes, size_t length,
                      const CsvOptions *options, CsvPreview *preview, Problem *problem)
{
    g_autoptr(FILE) file = length ? fmemopen((void *)bytes, length, "r") : NULL;
    return file ? csv_import(import, file, options, preview, problem)
                : problem_invalid(problem, "file", "is empty");
}
