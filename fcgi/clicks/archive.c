/* History as JSON, and old clicks from elsewhere. */
#include "clicks/archive.h"

#include "clicks/calendar.h"
#include "clicks/referrer.h"
#include "clicks/visit.h"
#include "store/click_history.h"
#include "store/click_rows.h"
#include "store/db.h"

#define FIELD "history"

enum {
    LINKS_A_WRITE = 1000,
    DAYS_A_READ = 250,
};

struct ClickImport {
    GHashTable *links;
};

/* NULL for a kind that links do not have. */
static const char *json_name_of(ClickKind kind)
{
    if (kind < CLICK_TOP_LINK)
        return stats_breakdown_name((StatsBreakdown)kind);
    return kind == CLICK_QUARTER ? "clicks" : kind == CLICK_BOT_QUARTER ? "bot_clicks" : NULL;
}

ClickImport *click_import_new(void)
{
    ClickImport *import = g_new(ClickImport, 1);
    import->links = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, link_clicks_free);
    return import;
}

void click_import_free(ClickImport *import)
{
    if (!import)
        return;
    g_hash_table_unref(import->links);
    g_free(import);
}

static ClickDays *days_of(ClickImport *import, const char *key)
{
    LinkClicks *link = g_hash_table_lookup(import->links, key);
    if (!link) {
        link = link_clicks_new(key, 0);
        link->is_for_any_generation = true;
        g_hash_table_insert(import->links, link->key, link);
    }
    return &link->days;
}

void click_import_add(ClickImport *import, const Click *click)
{
    Visit visit = {.at = click->at, .agent = agent_parse(click->user_agent)};
    visit.country = click->country;
    visit.referrer_host = referrer_find_host(click->referrer, &visit.referrer_length);
    visit_count(&visit, days_of(import, click->key));
}

/* "02:15" is quarter 9. -1 if the text is no such time. */
static int parse_quarter(const char *text)
{
    if (strlen(text) != strlen("02:15") || strspn(text, G_CSET_DIGITS) != 2 || text[2] != ':' ||
        strspn(text + 3, G_CSET_DIGITS) != 2)
        return -1;
    int hour = (int)g_ascii_strtoull(text, NULL, 10);
    int minute = (int)g_ascii_strtoull(text + 3, NULL, 10);
    return hour < 24 && minute < 60 && minute % 15 == 0 ? hour * 4 + minute / 15 : -1;
}

static bool is_fit_name(const char *name)
{
    for (const char *byte = name; *byte; byte++)
        if (g_ascii_iscntrl(*byte))
            return false;
    return *name && strlen(name) <= REFERRER_MAX_BYTES && g_utf8_validate(name, -1, NULL);
}

static bool read_counts(const char *member, json_object *counts, ClickDay *day, Problem *problem)
{
    ClickKind kind = 0;
    while (kind < CLICK_KIND_COUNT && g_strcmp0(member, json_name_of(kind)) != 0)
        kind++;
    DayName date = day_name(day->day);
    if (kind == CLICK_KIND_COUNT)
        return problem_invalid(problem, FIELD, "%s has the unknown field \"%s\"", date.text,
                               member);
    if (!json_object_is_type(counts, json_type_object))
        return problem_invalid(problem, FIELD, "%s of %s must be an object", member, date.text);

    for (struct lh_entry *entry = lh_table_head(json_object_get_object(counts)); entry;
         entry = lh_entry_next(entry)) {
        const char *name = lh_entry_k(entry);
        int64_t clicks = json_object_get_int64(lh_entry_v(entry));
        if (!json_object_is_type(lh_entry_v(entry), json_type_int) || clicks < 0 ||
            clicks > CLICK_MAX_COUNT)
            return problem_invalid(problem, FIELD,
                                   "%s of %s must hold whole numbers from 0 to a trillion", member,
                                   date.text);
        bool is_quarter = kind >= CLICK_QUARTER;
        if (is_quarter && parse_quarter(name) >= 0)
            click_day_add_quarter(day, kind, parse_quarter(name), clicks);
        else if (!is_quarter && is_fit_name(name))
            click_day_add_name(day, kind, name, clicks);
        else
            return problem_invalid(problem, FIELD, "%s of %s must be named by %s", member,
                                   date.text,
                                   is_quarter ? "quarter hours, such as 02:15"
                                              : "1 to 253 bytes without control characters");
    }
    return true;
}

static bool read_history(json_object *history, ClickDays *days, Problem *problem)
{
    if (history && !json_object_is_type(history, json_type_array))
        return problem_invalid(problem, FIELD, "must be an array of days");
    for (size_t i = 0; i < json_length(history); i++) {
        json_object *item = json_object_array_get_idx(history, i);
        json_object *date = NULL;
        int32_t number = 0;
        if (!json_object_object_get_ex(item, "day", &date) ||
            !json_object_is_type(date, json_type_string) ||
            !day_parse(json_object_get_string(date), &number) || number < 0 ||
            number > CLICK_LAST_DAY)
            return problem_invalid(problem, FIELD,
                                   "item %zu needs a \"day\" from 1970-01-01 to 2199-12-31", i + 1);
        ClickDay *day = click_days_at(days, number);
        for (struct lh_entry *entry = lh_table_head(json_object_get_object(item)); entry;
             entry = lh_entry_next(entry))
            if (!g_str_equal(lh_entry_k(entry), "day") &&
                !read_counts(lh_entry_k(entry), lh_entry_v(entry), day, problem))
                return false;
    }
    return true;
}

bool click_history_check(json_object *history, Problem *problem)
{
    g_auto(ClickDays) days = {0};
    return read_history(history, &days, problem);
}

bool click_import_add_json(ClickImport *import, const char *key, json_object *history,
                           Problem *problem)
{
    g_auto(ClickDays) days = {0};
    if (!read_history(history, &days, problem))
        return false;
    for (uint32_t i = 0; i < days.count; i++)
        click_day_add(click_days_at(days_of(import, key), days.items[i].day), &days.items[i]);
    return true;
}

static bool write_links(void *context, Problem *problem)
{
    const GPtrArray *links = context;
    for (guint done = 0; done < links->len; done += LINKS_A_WRITE)
        if (!click_history_add((LinkClicks *const *)links->pdata + done,
                               MIN(links->len - done, LINKS_A_WRITE), problem))
            return false;
    return true;
}

bool click_import_write(ClickImport *import, Problem *problem)
{
    g_autoptr(GPtrArray) links = link_clicks_sorted(import->links);
    return links->len == 0 || db_transaction(write_links, links, problem);
}

struct ClickExport {
    size_t count;
    const char **keys;
    int64_t *day_counts;
    /* The links that have history and are in memory, and the next of them to be asked for. */
    size_t loaded_count;
    size_t next;
    size_t indexes[DAYS_A_READ];
    ClickDays days[DAYS_A_READ];
};

ClickExport *click_export_new(const GPtrArray *links, Problem *problem)
{
    g_autoptr(ClickExport) export = g_new0(ClickExport, 1);
    export->count = links->len;
    export->keys = g_new(const char *, links->len + 1);
    export->day_counts = g_new(int64_t, links->len + 1);
    for (guint i = 0; i < links->len; i++)
        export->keys[i] = ((const Link *)links->pdata[i])->key;
    if (!click_rows_count(export->keys, export->count, export->day_counts, problem))
        return NULL;
    return g_steal_pointer(&export);
}

static void unload(ClickExport *export)
{
    while (export->loaded_count > 0)
        click_days_clear(&export->days[--export->loaded_count]);
    export->next = 0;
}

void click_export_free(ClickExport *export)
{
    if (!export)
        return;
    unload(export);
    g_free(export->keys);
    g_free(export->day_counts);
    g_free(export);
}

static bool load_from(ClickExport *export, size_t index, Problem *problem)
{
    unload(export);
    const char *keys[DAYS_A_READ];
    for (int64_t days = 0; index < export->count && days < DAYS_A_READ; index++) {
        if (!export->day_counts[index])
            continue;
        days += export->day_counts[index];
        keys[export->loaded_count] = export->keys[index];
        export->indexes[export->loaded_count++] = index;
    }
    if (click_rows_read_links(keys, export->loaded_count, export->days, problem))
        return true;
    unload(export);
    return false;
}

static json_object *day_to_json(const ClickDay *day)
{
    json_object *object = json_object_new_object();
    json_put_text(object, "day", day_name(day->day).text);
    g_autoptr(GPtrArray) counts = click_day_sorted(day);
    for (guint i = 0; i < counts->len; i++) {
        const ClickCount *count = counts->pdata[i];
        const char *member = json_name_of(count->kind);
        json_object *group = NULL;
        if (!member)
            continue;
        if (!json_object_object_get_ex(object, member, &group)) {
            group = json_object_new_object();
            json_object_object_add(object, member, group);
        }
        char time[sizeof "02:15"];
        g_snprintf(time, sizeof time, "%02d:%02d", count->quarter / 4, count->quarter % 4 * 15);
        json_put_number(group, count->kind >= CLICK_QUARTER ? time : count->name, count->clicks);
    }
    return object;
}

json_object *click_export_history(ClickExport *export, size_t index, Problem *problem)
{
    if (!export->day_counts[index])
        return json_object_new_array();
    while (export->next < export->loaded_count && export->indexes[export->next] != index)
        export->next++;
    if (export->next == export->loaded_count && !load_from(export, index, problem))
        return NULL;

    const ClickDays *days = &export->days[export->next];
    json_object *history = json_object_new_array();
    for (uint32_t i = 0; i < days->count; i++)
        json_object_array_add(history, day_to_json(&days->items[i]));
    return history;
}
