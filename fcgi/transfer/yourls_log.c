/* Folding YOURLS's click log into history. Each run reads the whole log and each link remembers
 * how far it has got, so that a link which an earlier run had to refuse still gets all its past. */
#include "clicks/agent.h"
#include "clicks/archive.h"
#include "store/click_totals.h"
#include "store/db.h"
#include "store/links.h"
#include "transfer/yourls_run.h"

#include <inttypes.h>
#include <string.h>

enum {
    PAGE_CLICKS = 20000,
};

typedef struct {
    int64_t id;
    Click click; /* borrows from the page, and its key from `keys` */
} LoggedClick;

typedef struct {
    const YourlsRun *run;
    GArray *clicks;
    GPtrArray *keys; /* each once */
    int64_t folded;
    int64_t orphans;
} Fold;

static void read_clicks(Fold *fold, DbRows *page)
{
    g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);

    while (db_next(page)) {
        const char *keyword = db_get_text(page, YOURLS_CLICK_KEYWORD);
        const char *agent = db_get_text(page, YOURLS_CLICK_AGENT);
        const char *country = db_get_text(page, YOURLS_CLICK_COUNTRY);
        g_autofree char *key = yourls_run_text(fold->run, keyword);
        LoggedClick logged = {
            .id = db_get_number(page, YOURLS_CLICK_ID),
            .click = {.key = g_hash_table_lookup(keys, key),
                      .at = yourls_run_time(fold->run, db_get_text(page, YOURLS_CLICK_TIME)),
                      .user_agent = g_strcmp0(agent, "-") == 0 ? NULL : agent,
                      .referrer = db_get_text(page, YOURLS_CLICK_REFERRER)},
        };
        if (country && g_ascii_isalpha(country[0]) && g_ascii_isalpha(country[1])) {
            logged.click.country[0] = g_ascii_toupper(country[0]);
            logged.click.country[1] = g_ascii_toupper(country[1]);
        }
        if (!logged.click.key) {
            logged.click.key = key;
            g_hash_table_add(keys, key);
            g_ptr_array_add(fold->keys, g_steal_pointer(&key));
        }
        g_array_append_val(fold->clicks, logged);
    }
}

/* The counters gave the totals, so the log adds only the time of the last click to them. */
static void note_last_click(GHashTable *totals, const Link *link, Timestamp at)
{
    LinkClicks *clicks = g_hash_table_lookup(totals, link->key);
    if (!clicks) {
        clicks = link_clicks_new(link->key, link->generation);
        g_hash_table_insert(totals, clicks->key, clicks);
    }
    clicks->totals.last_clicked_at = MAX(clicks->totals.last_clicked_at, at);
}

static bool fold_page(void *context, Problem *problem)
{
    Fold *fold = context;
    g_autoptr(GHashTable) marks = yourls_marks_read(fold->keys, true, problem);
    g_autoptr(GHashTable) links = marks ? link_store_read((const char *const *)fold->keys->pdata,
                                                          fold->keys->len, LINK_READ_PLAIN, problem)
                                        : NULL;
    g_autoptr(ClickImport) history = click_import_new();
    g_autoptr(GHashTable) totals =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, link_clicks_free);
    if (!links)
        return false;

    fold->folded = fold->orphans = 0;
    for (guint i = 0; i < fold->clicks->len; i++) {
        const LoggedClick *logged = &g_array_index(fold->clicks, LoggedClick, i);
        YourlsMark *mark = g_hash_table_lookup(marks, logged->click.key);
        const Link *link = g_hash_table_lookup(links, logged->click.key);
        if (!yourls_run_brought(fold->run, mark, link)) {
            fold->orphans++;
        } else if (logged->id > mark->last_click_id && !link->deleted_at && logged->click.at) {
            click_import_add(history, &logged->click);
            note_last_click(totals, link, logged->click.at);
            mark->last_click_id = logged->id;
            fold->folded++;
        }
    }

    g_autoptr(GPtrArray) sorted = link_clicks_sorted(totals);
    g_autoptr(GArray) moved = g_array_new(FALSE, FALSE, sizeof(YourlsMark));
    for (guint i = 0; i < sorted->len; i++)
        g_array_append_vals(moved,
                            g_hash_table_lookup(marks, ((LinkClicks *)sorted->pdata[i])->key), 1);
    return yourls_marks_write(moved, problem) && click_import_write(history, problem) &&
           click_totals_add((LinkClicks *const *)sorted->pdata, sorted->len, problem);
}

bool yourls_fold_log(YourlsRun *run, Problem *problem)
{
    const int64_t last = run->source->last_click_id;
    int64_t orphans = 0;

    if (last > 0 && !agents_load(problem))
        return false;
    for (int64_t after = 0; after < last;) {
        g_autoptr(DbRows) page = yourls_source_clicks(run->source, after, PAGE_CLICKS, problem);
        if (!page)
            return false;
        if (db_row_count(page) == 0)
            break;

        g_autoptr(GArray) clicks = g_array_new(FALSE, FALSE, sizeof(LoggedClick));
        g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
        Fold fold = {.run = run, .clicks = clicks, .keys = keys};
        read_clicks(&fold, page);
        if (!db_transaction(fold_page, &fold, problem))
            return false;
        run->clicks->logged += fold.folded;
        orphans += fold.orphans;
        after = g_array_index(clicks, LoggedClick, clicks->len - 1).id;
        report_progress(run->import->report, "clicks", after, last);
    }
    if (orphans)
        report_warn(run->import->report, 0, NULL,
                    "clicks in the log whose links were renamed, deleted or not imported: %" PRId64,
                    orphans);
    return true;
}
