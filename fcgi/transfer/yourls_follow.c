/* The YOURLS links whose codes are in use here: conflicts, edits and new clicks. */
#include "links/change.h"
#include "store/click_totals.h"
#include "store/db.h"
#include "transfer/yourls_run.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const YourlsRun *run;
    const GPtrArray *rows;
    GPtrArray *keys;
    GHashTable *marks; /* as they were before this batch */
} Batch;

bool yourls_run_brought(const YourlsRun *run, const YourlsMark *mark, const Link *here)
{
    return mark && here && mark->source == run->source_id && mark->created_at == here->created_at &&
           strcmp(mark->key, here->key) == 0;
}

static const YourlsMark *mark_of(const Batch *batch, const YourlsRow *row)
{
    const YourlsMark *mark = g_hash_table_lookup(batch->marks, row->adoption.link->key);
    return yourls_run_brought(batch->run, mark, row->adoption.existing) ? mark : NULL;
}

/* A counter that fell belongs to a link that was made again under its keyword, or else to an older
 * copy of the database, whose clicks are here already. */
static bool counter_has_moved(const YourlsRow *row, const YourlsMark *mark, int64_t *added)
{
    const Link *there = row->adoption.link;
    const bool has_restarted = there->totals.clicks < mark->clicks && row->is_dated &&
                               there->created_at > mark->created_at;

    *added = has_restarted ? there->totals.clicks : MAX(there->totals.clicks - mark->clicks, 0);
    return has_restarted || *added > 0;
}

static bool add_clicks(void *context, Problem *problem)
{
    Batch *batch = context;
    g_autoptr(GArray) moved = g_array_new(FALSE, FALSE, sizeof(YourlsMark));
    g_autoptr(GHashTable) clicks =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, link_clicks_free);

    g_clear_pointer(&batch->marks, g_hash_table_unref);
    batch->marks = yourls_marks_read(batch->keys, true, problem);
    if (!batch->marks)
        return false;
    for (guint i = 0; i < batch->rows->len; i++) {
        const YourlsRow *row = batch->rows->pdata[i];
        const YourlsMark *mark = mark_of(batch, row);
        const Link *here = row->adoption.existing;
        int64_t added = 0;
        if (!mark || here->deleted_at || !counter_has_moved(row, mark, &added))
            continue;

        YourlsMark next = *mark;
        LinkClicks *more = link_clicks_new(here->key, here->generation);
        next.clicks = row->adoption.link->totals.clicks;
        more->totals.clicks = added;
        g_array_append_val(moved, next);
        g_hash_table_replace(clicks, more->key, more);
    }
    g_autoptr(GPtrArray) sorted = link_clicks_sorted(clicks);
    return yourls_marks_write(moved, problem) &&
           click_totals_add((LinkClicks *const *)sorted->pdata, sorted->len, problem);
}

/* The names of the fields that differ; "" for none. */
static char *differences(const YourlsRow *row)
{
    const Link *there = row->adoption.link;
    const Link *here = row->adoption.existing;
    const char *names[5] = {NULL};
    size_t count = 0;

    if (strcmp(here->url, there->url) != 0)
        names[count++] = "destination";
    if (strcmp(here->title, there->title) != 0)
        names[count++] = "title";
    if (here->expires_at != there->expires_at ||
        here->controls.max_clicks != there->controls.max_clicks ||
        g_strcmp0(here->controls.fallback_url, there->controls.fallback_url) != 0)
        names[count++] = "expiry";
    if (row->names_owner && here->owner_id != there->owner_id)
        names[count++] = "owner";
    return g_strjoinv(", ", (char **)names);
}

static void set_text(char **slot, const char *text)
{
    g_free(*slot);
    *slot = g_strdup(text);
}

/* It looks again under the lock, since the owner may have edited the link a moment ago. */
static bool take_edits(Link *link, void *context, Problem *problem G_GNUC_UNUSED)
{
    const YourlsRow *row = context;
    const Link *there = row->adoption.link;

    if (link->created_at != row->adoption.existing->created_at || link->deleted_at)
        return true;
    if (!link->edited_at) {
        set_text(&link->url, there->url);
        set_text(&link->title, there->title);
        set_text(&link->controls.fallback_url, there->controls.fallback_url);
        link->expires_at = there->expires_at;
        link->controls.max_clicks = there->controls.max_clicks;
        if (row->names_owner)
            link->owner_id = there->owner_id;
    }
    if (link->controls.max_clicks)
        link->used_clicks = MAX(link->used_clicks, link->totals.clicks);
    return true;
}

static void report_stranger(const YourlsRun *run, const Adoption *adoption)
{
    const Link *here = adoption->existing;
    const char *code = adoption->link->key;
    g_autofree char *conflict = NULL;

    if (strcmp(here->key, code) != 0)
        conflict = g_strdup_printf("conflict: it would shadow the alias %s", here->key);
    else if (here->deleted_at)
        conflict = g_strdup("conflict: the code is reserved by a link that was deleted here");
    else if (strcmp(here->url, adoption->link->url) != 0)
        conflict = g_strdup_printf("conflict: another link here has this code, and leads to %.200s",
                                   here->url);
    if (!conflict && !run->options->verify)
        report_warn(run->import->report, 0, code,
                    "a link that was made here has this code and destination, and gets none of "
                    "YOURLS's clicks");
    report_add(run->import->report, conflict ? VERDICT_REFUSED : VERDICT_SKIPPED, 0, code,
               conflict);
}

static void report_comparison(const YourlsRun *run, const YourlsRow *row, const char *changed,
                              int64_t added)
{
    const Link *here = row->adoption.existing;
    g_autoptr(GString) text = g_string_new(NULL);

    if (here->deleted_at)
        g_string_append(text, "deleted here");
    else if (*changed)
        g_string_append_printf(text, "%s%s", changed, here->edited_at ? " (edited here)" : "");
    if (added && !here->deleted_at)
        g_string_append_printf(text, "%sclicks (%" PRId64 " more in YOURLS)", text->len ? ", " : "",
                               added);
    report_add(run->import->report, text->len ? VERDICT_REFUSED : VERDICT_SKIPPED, 0, here->key,
               text->len ? text->str : NULL);
}

static bool follow_link(YourlsRun *run, YourlsRow *row, const YourlsMark *mark, Problem *problem)
{
    ImportReport *report = run->import->report;
    const Link *here = row->adoption.existing;
    g_autofree char *changed = differences(row);
    int64_t added = 0;

    counter_has_moved(row, mark, &added);
    if (run->options->verify) {
        report_comparison(run, row, changed, added);
        return true;
    }
    if (here->deleted_at) {
        report_add(report, VERDICT_SKIPPED, 0, here->key, "it was deleted here, and stays so");
        return true;
    }

    const bool takes_edits = *changed && !here->edited_at;
    const bool uses_limit =
        here->controls.max_clicks && here->used_clicks < here->totals.clicks + added;
    if ((takes_edits || uses_limit) && !run->import->dry_run) {
        g_autoptr(Link) after = link_change(OWNER_ANY, here->key, take_edits, row, problem);
        if (!after && problem->kind != PROBLEM_NOT_FOUND)
            return false;
    }
    if (*changed && here->edited_at)
        report_warn(
            report, 0, here->key,
            "conflict: it was edited here, so it keeps its %s; in YOURLS it leads to %.200s",
            changed, row->adoption.link->url);

    g_autofree char *reason = takes_edits ? g_strconcat("new ", changed, NULL) : NULL;
    run->clicks->counted += added;
    report_add(report, takes_edits || added ? VERDICT_UPDATED : VERDICT_SKIPPED, 0, here->key,
               reason);
    return true;
}

bool yourls_follow(YourlsRun *run, const GPtrArray *rows, Problem *problem)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    Batch batch = {.run = run, .rows = rows, .keys = keys};

    if (rows->len == 0)
        return true;
    for (guint i = 0; i < rows->len; i++)
        g_ptr_array_add(keys, ((YourlsRow *)rows->pdata[i])->adoption.link->key);

    bool is_going = run->import->dry_run
                        ? (batch.marks = yourls_marks_read(keys, false, problem)) != NULL
                        : db_transaction(add_clicks, &batch, problem);
    for (guint i = 0; is_going && i < rows->len; i++) {
        YourlsRow *row = rows->pdata[i];
        const YourlsMark *mark = mark_of(&batch, row);
        if (mark)
            is_going = follow_link(run, row, mark, problem);
        else
            report_stranger(run, &row->adoption);
    }
    g_clear_pointer(&batch.marks, g_hash_table_unref);
    return is_going;
}
