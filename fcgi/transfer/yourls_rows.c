/* Turning YOURLS's rows into links. */
#include "accounts/users.h"
#include "links/destination.h"
#include "transfer/dates.h"
#include "transfer/link_record.h"
#include "transfer/yourls_run.h"
#include "transfer/yourls_text.h"

#include <string.h>

static const int64_t LAST_UNIX_TIME = INT64_C(253402300799);

char *yourls_run_text(const YourlsRun *run, const char *stored)
{
    stored = stored ? stored : "";
    return run->source->is_from_before_utf8 ? yourls_text_repair(stored) : g_strdup(stored);
}

Timestamp yourls_run_time(const YourlsRun *run, const char *stored)
{
    Timestamp moment = 0;
    return stored && g_utf8_validate(stored, -1, NULL) &&
                   date_read(stored, DATE_ORDER_UNKNOWN, run->zone, &moment) == DATE_READ
               ? moment
               : 0;
}

static char *read_text(YourlsRun *run, const DbRows *page, unsigned column)
{
    const char *stored = db_get_text(page, column);
    char *text = yourls_run_text(run, stored);
    run->repaired_count += stored && strcmp(stored, text) != 0;
    return text;
}

static void warn(YourlsRow *row, const char *what, const char *detail)
{
    g_autofree char *earlier = row->warning;
    row->warning = g_strconcat(earlier ? earlier : "", earlier ? "; " : "", what, detail, NULL);
}

static bool is_planned(const YourlsRun *run, const char *name)
{
    const char *const *planned = run->options->planned_owners;
    return planned && g_strv_contains(planned, name);
}

static bool read_owner(YourlsRun *run, const DbRows *page, YourlsRow *row, Problem *problem)
{
    g_autofree char *name = g_strstrip(yourls_run_text(run, db_get_text(page, YOURLS_OWNER)));
    if (!*name)
        return true;

    const UserId *id = g_hash_table_lookup(run->owners, name);
    if (!id) {
        User user = {0};
        if (!user_find_by_name(name, &user, problem)) {
            if (!import_can_pass_over(problem))
                return false;
            if (!is_planned(run, name))
                report_warn(run->import->report, 0, NULL,
                            "%s owns links in YOURLS and has no account here, so they go to %s; "
                            "run again with --users %s to move them",
                            name, run->import->owner.name, name);
        }
        id = g_memdup2(&user.id, sizeof user.id);
        g_hash_table_insert(run->owners, g_steal_pointer(&name), (void *)id);
    }
    row->names_owner = *id != 0;
    if (row->names_owner)
        row->adoption.link->owner_id = *id;
    return true;
}

static bool read_plugin_number(const DbRows *page, unsigned column, int64_t most, int64_t *number)
{
    const char *text = db_get_text(page, column);
    return text && g_ascii_string_to_signed(text, 10, 0, most, number, NULL);
}

static bool read_limit(const DbRows *page, const char *type, Link *link)
{
    int64_t start = 0;
    int64_t seconds = 0;

    if (strcmp(type, "click") == 0) {
        link->used_clicks = link->totals.clicks;
        return read_plugin_number(page, YOURLS_EXPIRY_CLICKS, LINK_RECORD_MAX_CLICKS,
                                  &link->controls.max_clicks) &&
               link->controls.max_clicks > 0;
    }
    if (strcmp(type, "clock") != 0 ||
        !read_plugin_number(page, YOURLS_EXPIRY_START, LAST_UNIX_TIME, &start) ||
        !read_plugin_number(page, YOURLS_EXPIRY_SECONDS, LAST_UNIX_TIME - start, &seconds))
        return false;
    link->expires_at = MAX(start + seconds, 1) * G_USEC_PER_SEC;
    return true;
}

/* A link is worth more than its expiry, so what cannot be read here costs only a warning. */
static void read_expiry(YourlsRun *run, const DbRows *page, YourlsRow *row)
{
    const char *type = db_get_text(page, YOURLS_EXPIRY_TYPE);
    Link *link = row->adoption.link;
    Problem refusal;

    if (!type || !*type || strcmp(type, "none") == 0)
        return;
    if (!read_limit(page, type, link)) {
        warn(row, "its expiry cannot be read, and is left out", "");
        return;
    }
    g_autofree char *fallback = read_text(run, page, YOURLS_EXPIRY_FALLBACK);
    if (*fallback && strcmp(fallback, "none") != 0 &&
        !(link->controls.fallback_url =
              destination_check(fallback, "fallback_url", true, &refusal)))
        warn(row, "left out ", refusal.detail);
}

static void read_fields(YourlsRun *run, const DbRows *page, YourlsRow *row)
{
    g_autoptr(json_object) fields = json_object_new_object();
    g_autofree char *url = read_text(run, page, YOURLS_URL);
    g_autofree char *stored_title = read_text(run, page, YOURLS_TITLE);
    g_autofree char *valid_title = g_utf8_make_valid(stored_title, -1);
    g_autofree char *whole_title = yourls_text_decode_entities(valid_title);
    bool was_cut = false;
    g_autofree char *title = import_title(whole_title, &was_cut);
    bool is_chained = false;
    Problem refusal;

    if (was_cut)
        warn(row, "its title is cut short", "");
    run->escaped_url_count += strstr(url, "&amp;") || strstr(url, "&#038;");
    json_put_text(fields, "url", url);
    json_put_text(fields, "title", title);
    if (!import_check_code(run->import, row->adoption.link->key, &refusal) ||
        !import_apply_with_chain(row->adoption.link, fields, &is_chained, &refusal))
        row->adoption.problem = refusal;
    else if (is_chained)
        warn(row, "it leads to another address of this site: ", row->adoption.link->url);
}

static void row_clear(void *data)
{
    YourlsRow *row = data;
    adoption_clear(&row->adoption);
    g_free(row->warning);
}

GArray *yourls_rows_read(YourlsRun *run, DbRows *page, Problem *problem)
{
    g_autoptr(GArray) rows = g_array_sized_new(FALSE, TRUE, sizeof(YourlsRow), db_row_count(page));

    g_array_set_clear_func(rows, row_clear);
    while (db_next(page)) {
        g_array_set_size(rows, rows->len + 1);
        YourlsRow *row = &g_array_index(rows, YourlsRow, rows->len - 1);
        const Timestamp created_at = yourls_run_time(run, db_get_text(page, YOURLS_CREATED));
        Link *link = link_new(run->import->owner.id, created_at ? created_at : g_get_real_time());

        row->adoption.link = link;
        row->is_dated = created_at != 0;
        link->key = read_text(run, page, YOURLS_KEYWORD);
        link->kind = case_clashes_kind(run->clashes, link->key);
        link->totals.clicks = CLAMP(db_get_number(page, YOURLS_CLICKS), 0, LINK_RECORD_MAX_CLICKS);
        read_fields(run, page, row);
        read_expiry(run, page, row);
        if (!read_owner(run, page, row, problem))
            return NULL;
    }
    return g_steal_pointer(&rows);
}
