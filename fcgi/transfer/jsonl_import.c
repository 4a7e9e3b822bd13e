#include "transfer/jsonl_import.h"

#include "clicks/archive.h"
#include "transfer/intake.h"
#include "transfer/line_reader.h"
#include "transfer/link_record.h"

#include <string.h>

static json_object *parse_line(const LineReader *reader, Problem *problem)
{
    if (reader->is_too_long) {
        problem_set(problem, PROBLEM_TOO_LARGE, "the line is longer than 64 MB");
        return NULL;
    }
    g_autoptr(json_object) record = json_parse(reader->text->str, reader->text->len, problem);
    if (record && !json_object_is_type(record, json_type_object)) {
        problem_set(problem, PROBLEM_INVALID, "each line must be one JSON object");
        return NULL;
    }
    return g_steal_pointer(&record);
}

static bool import_line(const Import *import, Intake *intake, const LineReader *reader,
                        Problem *problem)
{
    const int64_t line = reader->next.line;
    Problem refusal;
    g_autoptr(json_object) record = parse_line(reader, &refusal);
    if (!record)
        return intake_refuse(intake, line, NULL, &refusal, problem);

    g_autofree char *code = g_strdup(json_get_text(record, "code"));
    g_autoptr(json_object) history = json_object_get(json_object_object_get(record, "history"));
    json_object_object_del(record, "history");
    g_autoptr(Link) link = link_record_read(import, record, line, &refusal);
    if (!link || !click_history_check(history, &refusal))
        return intake_refuse(intake, line, code, &refusal, problem);
    return intake_add(intake,
                      (IntakeRow){.line = line,
                                  .link = g_steal_pointer(&link),
                                  .history = g_steal_pointer(&history)},
                      problem);
}

/* A file of another kind gets one message, and not one for each line. */
static bool check_first_line(const GString *text, Problem *problem)
{
    /* JSON never has a raw NUL, and UTF-16 has one in every line. */
    if (strlen(text->str) < text->len)
        return problem_invalid(problem, "encoding",
                               "the file is not UTF-8 text; set --encoding to the encoding that it "
                               "was saved in, such as utf-16");
    return text->str[0] != '[' ||
           problem_invalid(problem, "file",
                           "is a JSON array; jq -c '.[]' turns it into JSON Lines");
}

bool jsonl_import(const Import *import, FILE *file, Problem *problem)
{
    g_auto(LineReader) reader = line_reader_start(file, JSONL_LINE_MAX_BYTES);
    g_autoptr(Intake) intake = intake_new(import, NULL);

    /* An owner without links exports as one, but so does an export that failed. */
    if (reader.size == 0)
        report_warn(import->report, 0, NULL, "the file is empty");
    while (line_reader_next(&reader)) {
        if (reader.next.line == 1 && !check_first_line(reader.text, problem))
            return false;
        if (strspn(reader.text->str, " \t\r\n") < reader.text->len &&
            !import_line(import, intake, &reader, problem))
            return false;
        report_progress(import->report, "links", reader.next.offset, reader.size);
    }
    return intake_finish(intake, problem) && line_reader_check(&reader, problem);
}
