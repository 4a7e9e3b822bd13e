/* Uploading a CSV file: first a preview, then the import. */
#include "abuse/policy.h"
#include "pages/field_labels.h"
#include "pages/form.h"
#include "pages/handlers.h"
#include "pages/layout.h"
#include "pages/parts.h"
#include "pages/paths.h"
#include "pages/times.h"
#include "transfer/csv_import.h"

enum {
    /* Workers keep no uploads, so a previewed file travels back in the form, up to this size. */
    CARRIED_MAX_BYTES = 4 * 1024 * 1024,
};

typedef struct {
    const char *name; /* NULL if there is none */
    const char *bytes;
    size_t length;
} Upload;

static const char *const option_fields[] = {"encoding", "date_order", "time_zone", "delimiter",
                                            "domain",   "columns",    NULL};

static Upload read_upload(Request *request)
{
    const Field *file = form_file(request, "file");
    if (file)
        return (Upload){request_keep(request, g_utf8_make_valid(file->file_name, -1)), file->value,
                        file->length};
    Upload upload = {0};
    if (*form_text(request, "carried")) {
        upload.name = form_text(request, "carried_name");
        upload.bytes =
            request_keep(request, g_base64_decode(form_text(request, "carried"), &upload.length));
    }
    return upload;
}

static void write_options(Page *page, bool is_open)
{
    static const Choice encodings[] = {
        {"", "UTF-8"},
        {"windows-1252", "Western (windows-1252)"},
        {"windows-1250", "Central European (windows-1250)"},
        {"windows-1251", "Cyrillic (windows-1251)"},
        {"macintosh", "Mac Roman"},
        {"utf-16", "UTF-16"},
        {"cp932", "Japanese (Shift JIS)"},
        {"gb18030", "Chinese, simplified (GB18030)"},
        {"big5", "Chinese, traditional (Big5)"},
        {"cp949", "Korean (EUC-KR)"},
        {0},
    };
    static const Choice orders[] = {
        {"", "As the file shows"}, {"dmy", "Day first"}, {"mdy", "Month first"}, {0}};
    static const Choice delimiters[] = {
        {"", "As the file shows"},
        {",", "Comma"},
        {";", "Semicolon"},
        {"tab", "Tab"},
        {"|", "Bar"},
        {0},
    };
    Request *request = page->request;
    begin_fold(page, "Options", "for a file that is read wrongly", is_open);
    html(page, "<div class=\"pairs\">");
    form_input(page, (Input){.name = "encoding", .label = "Encoding", .choices = encodings});
    form_input(page, (Input){.name = "delimiter", .label = "Delimiter", .choices = delimiters});
    form_input(page, (Input){.name = "date_order", .label = "Date order", .choices = orders});
    form_input(
        page,
        (Input){.name = "time_zone", .label = "Time zone", .placeholder = request->user.time_zone});
    html(page, "</div>");
    g_auto(GStrv) hosts = policy_usable_domains(&request->user);
    if (*hosts)
        form_input(page, (Input){.name = "domain",
                                 .label = "Domain",
                                 .choices = form_choices(request, &(Choice){"", "Each row's own"},
                                                         hosts)});
    form_input(page, (Input){.name = "columns",
                             .label = "Columns",
                             .placeholder = "url=Landing page, code=3",
                             .hint = "A heading or a column's number for any of url, code, "
                                     "short_url, custom_url, domain, title, tags, created_at, "
                                     "expires_at and clicks."});
    form_input(page, (Input){.name = "ignore_case",
                             .label = "Let codes work in any letter case, where they do not clash",
                             .type = "checkbox"});
    end_fold(page);
}

static bool uses_options(const Request *request)
{
    for (const char *const *name = option_fields; *name; name++)
        if (*form_text(request, *name))
            return true;
    return form_is_ticked(request, "ignore_case");
}

/* `to_import` is how many links a preview has just found. */
static void write_form(Page *page, const Upload *upload, int64_t to_import, bool shows_options)
{
    Request *request = page->request;
    bool is_carried = upload->name && upload->length > 0 && upload->length <= CARRIED_MAX_BYTES;
    const char *hint = "An export of Bitly, Dub, Shlink or Linklet, or a spreadsheet with a "
                       "column of destinations. No link of yours is overwritten.";
    html(page, "<section class=\"card\"><h2>Import</h2>");
    form_begin_upload(page, "/-/import");
    if (is_carried) {
        g_autofree char *encoded = g_base64_encode((const guchar *)upload->bytes, upload->length);
        form_hidden(page, "carried", encoded);
        form_hidden(page, "carried_name", upload->name);
        hint = text_format(request, "Leave this empty to go on with %s.", upload->name);
    } else if (upload->name && upload->length > 0) {
        hint = text_format(request, "%s is large, so choose it once more.", upload->name);
    }
    form_input(page, (Input){.name = "file",
                             .label = is_carried ? "Another CSV file" : "CSV file",
                             .type = "file",
                             .accept = ".csv,.tsv,.txt,text/csv",
                             .hint = hint,
                             .is_required = !is_carried});
    write_options(page, shows_options || uses_options(request));
    html(page, "<div class=\"row\"><button");
    html_attribute(page, "class", to_import ? NULL : "primary");
    html(page, ">%s</button>", upload->name ? "Preview again" : "Preview");
    if (to_import)
        html(page, "<button class=\"primary\" name=\"commit\" value=\"on\">Import %s</button>",
             text_count(request, to_import, "link"));
    html(page, "</div></form></section>");
}

static void write_export(Page *page)
{
    html(page,
         "<section class=\"card\"><h2>Export</h2><ul class=\"links\">"
         "<li><p class=\"about\">CSV, for a spreadsheet or another shortener.</p>"
         "<a class=\"button small\" href=\"%s\">Download CSV</a></li>"
         "<li><p class=\"about\">JSON Lines, with every setting and all click history.</p>"
         "<a class=\"button small\" href=\"%s\">Download JSON Lines</a></li></ul></section>",
         href(page->request, "/-/export?format=csv"),
         href(page->request, "/-/export?format=jsonl"));
}

static void write_notes(Page *page, const ImportReport *report, ImportVerdict verdict,
                        const char *title)
{
    const GPtrArray *notes = report->notes[verdict];
    if (!notes || !notes->len)
        return;
    bool is_cut = notes->len == REPORT_NOTES_KEPT && report->counts[verdict] > notes->len;
    begin_fold(page, title,
               text_format(page->request, "%s%u", is_cut ? "the first " : "", notes->len),
               verdict == VERDICT_REFUSED || verdict == VERDICT_WARNING);
    html(page, "<dl class=\"facts notes\">");
    for (guint i = 0; i < notes->len; i++) {
        const ImportNote *note = notes->pdata[i];
        write_fact(page, *note->place ? note->place : "the file",
                   with_field_labels(page->request, note->reason));
    }
    html(page, "</dl>");
    end_fold(page);
}

static void write_preview(Page *page, const CsvPreview *preview)
{
    Request *request = page->request;
    html(page, "<p class=\"row\">");
    for (size_t i = 0; preview->headings && preview->fields && preview->headings[i]; i++) {
        const char *field = preview->fields[i];
        write_badge(page, *field ? "good" : "plain",
                    text_format(request, "%s → %s", text_excerpt(request, preview->headings[i], 40),
                                *field ? field_label(field) : "left out"));
    }
    html(page, "</p><ul class=\"links\">");
    for (guint i = 0; preview->links && i < preview->links->len; i++) {
        const Link *link = preview->links->pdata[i];
        html(page,
             "<li><div class=\"about\"><div class=\"row\"><strong class=\"long\">%s</strong> ",
             link->key ? short_label(request, link->key) : "A new code");
        for (char **tag = link->tags; *tag; tag++)
            write_badge(page, "plain", *tag);
        html(page,
             "</div><span class=\"clip muted\"><bdi class=\"title\">%s</bdi> %s</span></div>"
             "<span class=\"date\">%s</span> <span class=\"number\">%s</span></li>",
             link->title, text_excerpt(request, link->url, 160), time_date(page, link->created_at),
             text_count(request, link->totals.clicks, "click"));
    }
    html(page, "</ul>");
}

static void write_outcome(Page *page, const Import *import, const CsvPreview *preview)
{
    Request *request = page->request;
    const ImportReport *report = import->report;
    html(page, "<dl class=\"figures\">");
    write_figure(page, import->dry_run ? "To import" : "Imported",
                 text_number(request, report->counts[VERDICT_IMPORTED]));
    write_figure(page, "Here already", text_number(request, report->counts[VERDICT_SKIPPED]));
    write_figure(page, "Refused", text_number(request, report->counts[VERDICT_REFUSED]));
    html(page, "</dl><section class=\"card\"><h2>%s</h2>",
         import->dry_run ? "Preview: nothing is imported yet" : "What was imported");
    write_preview(page, preview);
    write_notes(page, report, VERDICT_REFUSED, "Refused rows");
    write_notes(page, report, VERDICT_WARNING, "Warnings");
    write_notes(page, report, VERDICT_SKIPPED, "Rows that are here already");
    if (!import->dry_run) {
        write_notes(page, report, VERDICT_IMPORTED, "New codes");
        html(page, "<p><a class=\"button primary\" href=\"%s\">Go to my links</a></p>",
             href(request, "/-/links"));
    }
    html(page, "</section>");
}

static Page begin(Request *request, const Problem *refusal)
{
    Page page = page_begin(request, (Layout){.title = "Import and export",
                                             .section = SECTION_TRANSFER,
                                             .refusal = refusal,
                                             .is_narrow = true});
    html(&page, "<h1>Import and export</h1>");
    page.content_at = page.out->len;
    return page;
}

bool page_import_form(Request *request, G_GNUC_UNUSED Problem *problem)
{
    Page page = begin(request, NULL);
    write_form(&page, &(Upload){0}, 0, false);
    write_export(&page);
    return page_end(&page);
}

bool page_import(Request *request, G_GNUC_UNUSED Problem *problem)
{
    const Upload upload = read_upload(request);
    g_auto(ImportReport) report = {0};
    g_auto(CsvPreview) preview = {0};
    const Import import = {.owner = request->user,
                           .dry_run = !form_is_ticked(request, "commit"),
                           .ignore_case = form_is_ticked(request, "ignore_case"),
                           .is_upload = true,
                           .report = &report};
    const CsvOptions options = {.encoding = form_text(request, "encoding"),
                                .date_order = form_text(request, "date_order"),
                                .time_zone = form_text(request, "time_zone"),
                                .delimiter = form_text(request, "delimiter"),
                                .domain = form_text(request, "domain"),
                                .columns = form_text(request, "columns")};
    Problem refusal = {0};
    bool is_read = upload.name ? csv_import_bytes(&import, upload.bytes, upload.length, &options,
                                                  &preview, &refusal)
                               : problem_invalid(&refusal, "file", "choose a file first");

    Page page = begin(request, is_read ? NULL : &refusal);
    if (is_read || report.counts[VERDICT_IMPORTED] > 0)
        write_outcome(&page, &import, &preview);
    if (!is_read || import.dry_run)
        write_form(&page, &upload, is_read ? report.counts[VERDICT_IMPORTED] : 0,
                   !is_read || report.counts[VERDICT_REFUSED] > 0);
    return page_end(&page);
}
