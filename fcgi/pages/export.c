/* The export download, sent as it is read. */
#include "transfer/export.h"
#include "pages/handlers.h"
#include "pages/parts.h"
#include "server/response.h"

enum {
    FLUSH_BYTES = 64 * 1024,
};

static bool send_part(const char *bytes, size_t length, void *context, Problem *problem)
{
    Request *request = context;
    g_string_append_len(request->reply_body, bytes, (gssize)length);
    return request->reply_body->len < FLUSH_BYTES || response_flush(request) ||
           problem_set(problem, PROBLEM_INVALID, "the download was cancelled");
}

bool page_export(Request *request, Problem *problem)
{
    Export export = {.owner_id = request->user.id, .write = send_part, .context = request};
    const char *format = fields_get(&request->query, "format");
    if (format && !export_format_parse(format, &export.format, problem))
        return false;
    if (export.format == EXPORT_CSV)
        start_download(request, "text/csv; charset=utf-8", "links.csv");
    else
        start_download(request, "application/jsonl", "links.jsonl");
    return request->method == HTTP_HEAD || export_links(&export, problem);
}
