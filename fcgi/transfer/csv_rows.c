#include "transfer/csv_rows.h"

#include "abuse/policy.h"
#include "links/destination_host.h"
#include "support/settings.h"
#include "transfer/csv_cell.h"
#include "transfer/csv_values.h"
#include "transfer/link_record.h"

#include <string.h>

enum {
    FOREIGN_HOSTS_NAMED = 20,
    MAX_CODES_A_ROW = 100,
};

static const CsvField date_fields[] = {CSV_CREATED_AT, CSV_EXPIRES_AT, CSV_LAST_CLICKED_AT};

static const char *cell(const CsvRows *rows, CsvField field)
{
    return csv_cell_unguard(csv_reader_cell(&rows->reader, rows->columns.of_field[field]));
}

static bool is_set(const char *option)
{
    return option && *option;
}

static bool is_own_export(const CsvRows *rows)
{
    return rows->columns.of_field[CSV_CONTROLS] != CSV_NO_COLUMN &&
           rows->columns.of_field[CSV_IGNORE_CASE] != CSV_NO_COLUMN;
}

/* Files that were joined together, or printed in pages, have their header more than once. */
bool csv_rows_next(CsvRows *rows)
{
    const int column = rows->columns.of_field[CSV_URL];
    const char *heading = rows->columns.headings[column];

    while (csv_reader_next(&rows->reader)) {
        if (!*heading || strcmp(csv_reader_cell(&rows->reader, column), heading) != 0)
            return true;
    }
    return false;
}

/* The domain for links that were on `host`; NULL for the main one. */
static char *place_host(CsvRows *rows, const char *host)
{
    if (rows->forced_domain)
        return *rows->forced_domain ? g_strdup(rows->forced_domain) : NULL;

    g_autofree char *name = is_set(host) ? host_name_canonical(host, NULL) : NULL;
    if (!name || strcmp(name, settings->base.host) == 0)
        return NULL;
    if (policy_has_domain(name) || is_own_export(rows))
        return g_steal_pointer(&name);
    if (g_hash_table_size(rows->foreign_hosts) < FOREIGN_HOSTS_NAMED &&
        g_hash_table_add(rows->foreign_hosts, import_fingerprint(name)))
        report_warn(rows->import->report, 0, NULL, "%s is not a domain here, so its codes go to %s",
                    name, settings->base.host);
    return NULL;
}

/* A spreadsheet saves the code 007 as 7, and leaves the short URL alone. */
static bool is_same_number(const char *a, const char *b)
{
    char *a_end = NULL;
    char *b_end = NULL;
    return *a && *b && g_ascii_strtod(a, &a_end) == g_ascii_strtod(b, &b_end) && !*a_end && !*b_end;
}

static char *read_code(const CsvRows *rows, char **host)
{
    const char *text = cell(rows, CSV_CODE);
    const bool is_url = strstr(text, "://") && !is_own_export(rows);
    g_autofree char *in_url = csv_short_url_read(is_url ? text : cell(rows, CSV_SHORT_URL), host);

    if (is_url || !*text || is_same_number(text, in_url))
        return g_steal_pointer(&in_url);
    return is_own_export(rows) ? g_strdup(text) : csv_path_read(text);
}

static bool add_key(GPtrArray *keys, const char *domain, const char *code, Problem *problem)
{
    if (!*code)
        return problem_invalid(problem, "code", "the short URL has none");
    if (g_str_has_prefix(code, "-/"))
        return problem_invalid(problem, "code", "may not start with -/");
    if (keys->len == MAX_CODES_A_ROW)
        return problem_invalid(problem, "code", "a row may have at most %d", MAX_CODES_A_ROW);

    g_autofree char *key = link_key_new(domain, code);
    if (!g_ptr_array_find_with_equal_func(keys, key, g_str_equal, NULL))
        g_ptr_array_add(keys, g_steal_pointer(&key));
    return true;
}

static bool read_keys(CsvRows *rows, GPtrArray *keys, char **domain, Problem *problem)
{
    g_autofree char *host = NULL;
    g_autofree char *code = read_code(rows, &host);
    const char *named = cell(rows, CSV_DOMAIN);

    *domain = place_host(rows, *named || is_own_export(rows) ? named : host);
    if ((*code || host) && !add_key(keys, *domain, code, problem))
        return false;

    /* Bitly keeps a link's custom back-halves in the same row. */
    g_auto(GStrv) customs = g_strsplit_set(cell(rows, CSV_CUSTOM_URL), " ,;|\r\n", -1);
    for (char **custom = customs; *custom; custom++) {
        if (!**custom || strcmp(*custom, "-") == 0)
            continue;
        g_autofree char *custom_host = NULL;
        g_autofree char *custom_code = csv_short_url_read(*custom, &custom_host);
        g_autofree char *custom_domain =
            custom_host ? place_host(rows, custom_host) : g_strdup(*domain);
        if (!add_key(keys, custom_domain, custom_code, problem))
            return false;
    }
    return true;
}

/* Reads all the rows, and comes back to the one in hand. */
static void survey(CsvRows *rows, void (*look)(CsvRows *, void *), void *context)
{
    const LinePosition in_hand = rows->reader.start;

    line_reader_seek(&rows->reader.lines, rows->columns.first_row);
    while (csv_rows_next(rows))
        look(rows, context);
    line_reader_seek(&rows->reader.lines, in_hand);
    csv_reader_next(&rows->reader);
}

static void look_at_dates(CsvRows *rows, void *is_shown)
{
    for (size_t i = 0; i < G_N_ELEMENTS(date_fields); i++)
        ((bool *)is_shown)[date_order_shown(cell(rows, date_fields[i]))] = true;
}

static void look_at_keys(CsvRows *rows, void *context G_GNUC_UNUSED)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *domain = NULL;
    Problem reported_later;

    read_keys(rows, keys, &domain, &reported_later);
    for (guint i = 0; i < keys->len; i++)
        case_clashes_add(rows->clashes, keys->pdata[i]);
}

/* One 25/04/2026 shows how to read 03/04/2026, unless another row has 04/25/2026. */
static void settle_date_order(CsvRows *rows)
{
    bool is_shown[DATE_ORDER_MONTH_FIRST + 1] = {0};

    survey(rows, look_at_dates, is_shown);
    rows->is_order_settled = true;
    if (is_shown[DATE_ORDER_DAY_FIRST] != is_shown[DATE_ORDER_MONTH_FIRST])
        rows->date_order =
            is_shown[DATE_ORDER_DAY_FIRST] ? DATE_ORDER_DAY_FIRST : DATE_ORDER_MONTH_FIRST;
}

static bool read_date(CsvRows *rows, CsvField field, Timestamp *moment, Problem *problem)
{
    if (csv_value_is_absent(cell(rows, field)))
        return true;

    DateResult result = date_read(cell(rows, field), rows->date_order, rows->zone, moment);
    if (result == DATE_AMBIGUOUS && !rows->is_order_settled) {
        settle_date_order(rows);
        result = date_read(cell(rows, field), rows->date_order, rows->zone, moment);
    }
    if (result != DATE_AMBIGUOUS)
        return result == DATE_READ ||
               problem_invalid(problem, csv_field_name(field),
                               "“%.60s” is not a date from 1970 on%s; write it like 2026-04-03 or "
                               "2026-04-03 14:30",
                               cell(rows, field),
                               rows->date_order == DATE_ORDER_DAY_FIRST     ? ", day first"
                               : rows->date_order == DATE_ORDER_MONTH_FIRST ? ", month first"
                                                                            : "");

    g_autofree char *option = import_option_name(rows->import, "date_order");
    return problem_invalid(problem, csv_field_name(field),
                           "the date %.60s is ambiguous; set %s to dmy (day first) or mdy (month "
                           "first)",
                           cell(rows, field), option);
}

static bool read_count(const CsvRows *rows, CsvField field, int64_t *count, Problem *problem)
{
    return csv_value_is_absent(cell(rows, field)) ||
           (csv_count_read(cell(rows, field), count) && *count <= LINK_RECORD_MAX_CLICKS) ||
           problem_invalid(problem, csv_field_name(field), "“%.60s” is not a number of clicks",
                           cell(rows, field));
}

static bool check_shape(const CsvRows *rows, Problem *problem)
{
    const CsvReader *reader = &rows->reader;

    if (reader->fault == CSV_ROW_NOT_UTF8) {
        g_autofree char *option = import_option_name(rows->import, "encoding");
        return problem_invalid(
            problem, "encoding",
            "the row is not UTF-8 text; set %s to the encoding that the file was "
            "saved in, such as windows-1252",
            option);
    }
    if (reader->fault != CSV_ROW_SOUND)
        return problem_set(problem, PROBLEM_INVALID, "%s",
                           reader->fault == CSV_ROW_TOO_LONG ? "the row is longer than 4 MB"
                                                             : "a quotation mark is not closed");
    for (guint i = g_strv_length(rows->columns.headings); i < reader->cells->len; i++) {
        if (*csv_reader_cell(reader, (int)i))
            return problem_set(problem, PROBLEM_INVALID,
                               "the row has more cells than the header; put a cell that holds the "
                               "delimiter in quotation marks");
    }
    return true;
}

static json_object *read_record(const CsvRows *rows, Problem *problem)
{
    const char *controls = is_own_export(rows) ? cell(rows, CSV_CONTROLS) : "";
    g_autoptr(json_object) record =
        *controls ? json_parse(controls, strlen(controls), problem) : json_object_new_object();

    if (!json_object_is_type(record, json_type_object) || json_object_object_get(record, "code") ||
        json_object_object_get(record, "deleted_at")) {
        problem_invalid(problem, "controls", "must be empty, or as an export wrote it");
        return NULL;
    }
    if (is_own_export(rows))
        json_put_number(record, "version", LINK_RECORD_VERSION);
    json_put_text(record, "url", cell(rows, CSV_URL));
    if (*cell(rows, CSV_TITLE))
        json_put_text(record, "title", cell(rows, CSV_TITLE));
    if (*cell(rows, CSV_TAGS))
        json_object_object_add(record, "tags", csv_tags_read(cell(rows, CSV_TAGS)));
    return g_steal_pointer(&record);
}

static Link *read_link(CsvRows *rows, Problem *problem)
{
    g_autoptr(json_object) record = read_record(rows, problem);
    g_autoptr(Link) link =
        record ? link_record_read(rows->import, record, rows->reader.start.line + 1, problem)
               : NULL;
    bool ignores_case = false;

    if (!link || !read_date(rows, CSV_CREATED_AT, &link->created_at, problem) ||
        !read_date(rows, CSV_EXPIRES_AT, &link->expires_at, problem) ||
        !read_date(rows, CSV_LAST_CLICKED_AT, &link->totals.last_clicked_at, problem) ||
        !read_count(rows, CSV_CLICKS, &link->totals.clicks, problem) ||
        !read_count(rows, CSV_BOT_CLICKS, &link->totals.bot_clicks, problem) ||
        (*cell(rows, CSV_IGNORE_CASE) &&
         !switch_parse(cell(rows, CSV_IGNORE_CASE), "ignore_case", &ignores_case, problem)))
        return NULL;
    link->kind = ignores_case ? LINK_ALIAS : LINK_EXACT;
    return g_steal_pointer(&link);
}

/* A spreadsheet saves the code may25 as 25-May, but somebody may also have changed it on purpose.
 */
static void warn_of_two_codes(const CsvRows *rows, const char *code)
{
    g_autofree char *host = NULL;
    g_autofree char *in_url = csv_short_url_read(cell(rows, CSV_SHORT_URL), &host);
    g_autofree char *last_part = g_strconcat("/", code, NULL);

    if (host && *in_url && strcmp(in_url, code) != 0 && !g_str_has_suffix(in_url, last_part)) {
        g_autofree char *option = import_option_name(rows->import, "columns");
        g_autofree char *shown = g_utf8_make_valid(in_url, MIN((gssize)strlen(in_url), 60));
        report_warn(rows->import->report, rows->reader.start.line + 1, code,
                    "its short URL has another code, %s; to use that one, set %s to code=", shown,
                    option);
    }
}

GPtrArray *csv_rows_links(CsvRows *rows, char **domain, char **code, Problem *problem)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    if (!check_shape(rows, problem) || !read_keys(rows, keys, domain, problem))
        return NULL;

    *code = keys->len ? g_strdup(link_key_code(keys->pdata[0])) : NULL;
    Link *first = read_link(rows, problem);
    if (!first)
        return NULL;

    if (*code)
        warn_of_two_codes(rows, *code);

    GPtrArray *links = link_array_new();
    g_ptr_array_add(links, first);
    while (links->len < keys->len) {
        Link *further = link_copy(first);
        further->totals = (ClickTotals){0}; /* the row's clicks count once */
        g_ptr_array_add(links, further);
    }
    for (guint i = 0; i < keys->len; i++) {
        Link *link = links->pdata[i];
        link->key = g_steal_pointer(&keys->pdata[i]);
        if (link->kind == LINK_EXACT)
            link->kind = case_clashes_kind(rows->clashes, link->key);
    }
    return links;
}

static bool read_options(CsvRows *rows, const CsvOptions *options, Problem *problem)
{
    const char *order = is_set(options->date_order) ? options->date_order : "";
    const char *zone =
        is_set(options->time_zone) ? options->time_zone : rows->import->owner.time_zone;

    rows->is_order_settled = *order != '\0';
    if (g_ascii_strcasecmp(order, "dmy") == 0)
        rows->date_order = DATE_ORDER_DAY_FIRST;
    else if (g_ascii_strcasecmp(order, "mdy") == 0)
        rows->date_order = DATE_ORDER_MONTH_FIRST;
    else if (*order)
        return problem_invalid(problem, "date_order", "must be dmy or mdy");

    if (is_set(options->domain)) {
        g_autofree char *host = host_name_canonical(options->domain, NULL);
        const bool is_main = g_strcmp0(host, settings->base.host) == 0;
        if (!is_main && !(host && policy_has_domain(host)))
            return problem_invalid(problem, "domain", "is not one of this site's domains");
        rows->forced_domain = g_strdup(is_main ? "" : host);
    }
    rows->zone = date_zone_new(*zone ? zone : "UTC", problem);
    return rows->zone != NULL;
}

bool csv_rows_open(CsvRows *rows, const Import *import, FILE *file, const CsvOptions *options,
                   Problem *problem)
{
    rows->import = import;
    rows->reader = csv_reader_start(file);
    rows->foreign_hosts = g_hash_table_new(NULL, NULL);
    if (!read_options(rows, options, problem) ||
        !csv_columns_find(import, &rows->reader, options, &rows->columns, problem))
        return false;
    if (import->ignore_case) {
        rows->clashes = case_clashes_new();
        survey(rows, look_at_keys, NULL);
        line_reader_seek(&rows->reader.lines, rows->columns.first_row);
    }
    return true;
}

void csv_rows_clear(CsvRows *rows)
{
    csv_reader_clear(&rows->reader);
    csv_columns_clear(&rows->columns);
    g_clear_pointer(&rows->zone, g_time_zone_unref);
    g_clear_pointer(&rows->foreign_hosts, g_hash_table_unref);
    g_clear_pointer(&rows->clashes, g_hash_table_unref);
    g_free(rows->forced_domain);
}
