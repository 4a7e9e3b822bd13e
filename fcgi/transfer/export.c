#include "transfer/export.h"

#include "clicks/archive.h"
#include "links/list.h"
#include "support/byte_order_mark.h"
#include "transfer/csv_cell.h"
#include "transfer/csv_values.h"
#include "transfer/link_record.h"

#include <inttypes.h>

enum {
    PAGE_LINKS = 500,
    FLUSH_BYTES = 64 * 1024,
};

/* Excel reads UTF-8 only after a byte order mark. */
static const char CSV_HEADER[] =
    BYTE_ORDER_MARK "short_url,code,domain,url,title,tags,created_at,expires_at,clicks,bot_clicks,"
                    "last_clicked_at,ignore_case,controls\r\n";

bool export_format_parse(const char *name, ExportFormat *format, Problem *problem)
{
    *format = g_ascii_strcasecmp(name, "jsonl") == 0 ? EXPORT_JSONL : EXPORT_CSV;
    return *format == EXPORT_JSONL || g_ascii_strcasecmp(name, "csv") == 0 ||
           problem_invalid(problem, "format", "must be csv or jsonl");
}

static void append_text(GString *out, const char *text)
{
    csv_cell_append(out, text);
    g_string_append_c(out, ',');
}

static void append_time(GString *out, Timestamp moment)
{
    g_autofree char *text = moment ? timestamp_format(moment) : NULL;
    append_text(out, text);
}

static void append_row(GString *out, const Link *link)
{
    g_autofree char *short_url = link_key_short_url(link->key);
    g_autofree char *domain = link_key_domain(link->key);
    g_autofree char *tags = csv_tags_write(link->tags);
    /* Without these, a link with a password would come back open to all. */
    g_autoptr(json_object) controls = json_object_new_object();

    link_record_put_controls(controls, link);
    append_text(out, short_url);
    append_text(out, link_key_code(link->key));
    append_text(out, domain);
    append_text(out, link->url);
    append_text(out, link->title);
    append_text(out, tags);
    append_time(out, link->created_at);
    append_time(out, link->expires_at);
    g_string_append_printf(out, "%" PRId64 ",%" PRId64 ",", link->totals.clicks,
                           link->totals.bot_clicks);
    append_time(out, link->totals.last_clicked_at);
    g_string_append(out, link->kind == LINK_ALIAS ? "true," : "false,");
    csv_cell_append(out, json_object_object_length(controls) ? json_text(controls) : NULL);
    g_string_append(out, "\r\n");
}

static bool append_line(GString *out, const GPtrArray *links, guint index, ClickExport *clicks,
                        Problem *problem)
{
    json_object *history = click_export_history(clicks, index, problem);
    if (!history)
        return false;

    g_autoptr(json_object) record = link_record_write(links->pdata[index]);
    json_object_object_add(record, "history", history);
    g_string_append(out, json_text(record));
    g_string_append_c(out, '\n');
    return true;
}

static bool flush(const Export *export, GString *out, Problem *problem)
{
    const bool is_written = export->write(out->str, out->len, export->context, problem);
    g_string_truncate(out, 0);
    return is_written;
}

static bool write_page(const Export *export, const GPtrArray *links, GString *out, Problem *problem)
{
    g_autoptr(ClickExport) clicks = NULL;
    if (export->format == EXPORT_JSONL && !(clicks = click_export_new(links, problem)))
        return false;

    for (guint i = 0; i < links->len; i++) {
        if (!clicks)
            append_row(out, links->pdata[i]);
        else if (!append_line(out, links, i, clicks, problem))
            return false;
        if (out->len >= FLUSH_BYTES && !flush(export, out, problem))
            return false;
    }
    return true;
}

static bool write_links(const Export *export, const char *state, GString *out, Problem *problem)
{
    g_autofree char *cursor = NULL;

    do {
        const LinkQuery query = {.owner_id = export->owner_id,
                                 .state = state,
                                 .sort = LINK_SORT_OLDEST,
                                 .limit = PAGE_LINKS,
                                 .cursor = cursor};
        g_auto(LinkPage) page = {0};
        if (!links_list(&query, &page, problem) || !write_page(export, page.links, out, problem))
            return false;
        g_free(cursor);
        cursor = g_steal_pointer(&page.next_cursor);
    } while (cursor);
    return true;
}

bool export_links(const Export *export, Problem *problem)
{
    g_autoptr(GString) out = g_string_new(export->format == EXPORT_CSV ? CSV_HEADER : "");

    if (export->with_deleted && export->format != EXPORT_JSONL)
        return problem_invalid(problem, "format", "only jsonl can hold deleted links");
    return write_links(export, NULL, out, problem) &&
           (!export->with_deleted ||
            write_links(export, link_state_name(LINK_DELETED), out, problem)) &&
           flush(export, out, problem);
}
