/* The passes of a YOURLS import: links, then deletions, then the click log. */
#include "accounts/invites.h"
#include "accounts/users.h"
#include "accounts/yourls_tokens.h"
#include "store/links.h"
#include "transfer/dates.h"
#include "transfer/pipeline.h"
#include "transfer/yourls_run.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    YourlsRun run;
    Pipeline pipeline;
    GArray *keys_seen; /* fingerprints; NULL if nothing was imported before */
} Passes;

/* Keywords are unique, so batches need not know of one another. */
typedef struct {
    YourlsRun *run;
    GArray *rows;
} Batch;

/* Reads the rows of a page, all of them. */
typedef bool PageVisitor(Passes *passes, DbRows *page, Problem *problem);

static bool visit_links(Passes *passes, const char *stage, PageVisitor *visit, Problem *problem)
{
    YourlsRun *run = &passes->run;
    g_autofree char *after = NULL;

    for (int64_t done = 0;;) {
        g_autoptr(DbRows) page =
            yourls_source_links(run->source, after, ADOPTION_BATCH_LINKS, problem);
        if (!page || db_row_count(page) == 0)
            return page != NULL;
        if (!visit(passes, page, problem))
            return false;
        g_free(after);
        after = g_strdup(db_get_text(page, YOURLS_KEYWORD));
        done += (int64_t)db_row_count(page);
        report_progress(run->import->report, stage, done, run->source->link_count);
    }
}

static bool note_spellings(Passes *passes, DbRows *page, Problem *problem G_GNUC_UNUSED)
{
    while (db_next(page)) {
        g_autofree char *key = yourls_run_text(&passes->run, db_get_text(page, YOURLS_KEYWORD));
        case_clashes_add(passes->run.clashes, key);
    }
    return true;
}

static YourlsRow *row_at(const Batch *batch, guint index)
{
    return &g_array_index(batch->rows, YourlsRow, index);
}

/* People rehearse on a copy, or reach one server by two names. A database is taken for one that
 * was imported before if most of the first codes that they share have the same date and
 * destination. */
static bool recognise_source(const Batch *batch, Problem *problem)
{
    YourlsRun *run = batch->run;
    g_autoptr(GPtrArray) keys = g_ptr_array_new();

    for (guint i = 0; i < batch->rows->len; i++)
        g_ptr_array_add(keys, row_at(batch, i)->adoption.link->key);
    g_autoptr(GHashTable) marks = yourls_marks_read(keys, false, problem);
    g_autoptr(GHashTable) links = marks ? link_store_read((const char *const *)keys->pdata,
                                                          keys->len, LINK_READ_PLAIN, problem)
                                        : NULL;
    int64_t earlier_source = 0;
    guint alike = 0;

    for (guint i = 0; links && i < keys->len; i++) {
        const Link *there = row_at(batch, i)->adoption.link;
        const YourlsMark *mark = g_hash_table_lookup(marks, there->key);
        const Link *here = g_hash_table_lookup(links, there->key);
        if (mark && mark->source == run->source_id)
            return true;
        if (mark && here && mark->created_at == there->created_at &&
            strcmp(here->url, there->url) == 0) {
            earlier_source = mark->source;
            alike++;
        }
    }
    if (links && alike > g_hash_table_size(marks) / 2)
        run->source_id = earlier_source;
    return links != NULL;
}

static bool mark_stored(void *context, Problem *problem)
{
    const Batch *batch = context;
    g_autoptr(GArray) marks = g_array_new(FALSE, FALSE, sizeof(YourlsMark));

    for (guint i = 0; i < batch->rows->len; i++) {
        const Adoption *adoption = &row_at(batch, i)->adoption;
        const Link *link = adoption->link;
        const YourlsMark mark = {.key = link->key,
                                 .source = batch->run->source_id,
                                 .created_at = link->created_at,
                                 .clicks = link->totals.clicks};
        if (adoption->problem.kind == PROBLEM_NONE)
            g_array_append_val(marks, mark);
    }
    return yourls_marks_write(marks, problem);
}

static void report_new_row(const YourlsRun *run, const YourlsRow *row)
{
    ImportReport *report = run->import->report;
    const Link *link = row->adoption.link;

    if (row->adoption.problem.kind != PROBLEM_NONE) {
        report_add(report, VERDICT_REFUSED, 0, link->key, row->adoption.problem.detail);
    } else if (run->options->verify) {
        report_add(report, VERDICT_REFUSED, 0, link->key, "missing here");
    } else {
        report_add(report, VERDICT_IMPORTED, 0, link->key, NULL);
        run->clicks->counted += link->totals.clicks;
        if (row->warning)
            report_warn(report, 0, link->key, "%s", row->warning);
    }
}

static bool store_batch(void *context, Problem *problem)
{
    Batch *batch = context;
    Adopter adopter = {.import = batch->run->import};
    g_autoptr(GPtrArray) adoptions = g_ptr_array_new();

    for (guint i = 0; i < batch->rows->len; i++) {
        if (row_at(batch, i)->adoption.problem.kind == PROBLEM_NONE)
            g_ptr_array_add(adoptions, &row_at(batch, i)->adoption);
    }
    const bool is_stored = adopter_store(&adopter, adoptions, mark_stored, batch, problem);
    adopter_clear(&adopter);
    return is_stored;
}

static bool report_and_follow(void *context, Problem *problem)
{
    const Batch *batch = context;
    g_autoptr(GPtrArray) in_use = g_ptr_array_new();

    for (guint i = 0; i < batch->rows->len; i++) {
        if (row_at(batch, i)->adoption.existing)
            g_ptr_array_add(in_use, row_at(batch, i));
        else
            report_new_row(batch->run, row_at(batch, i));
    }
    return yourls_follow(batch->run, in_use, problem);
}

static void batch_free(void *batch)
{
    g_array_unref(((Batch *)batch)->rows);
    g_free(batch);
}

static bool import_page(Passes *passes, DbRows *page, Problem *problem)
{
    g_autoptr(GArray) rows = yourls_rows_read(&passes->run, page, problem);
    const Batch batch = {&passes->run, rows};
    GArray *seen = passes->keys_seen;

    if (!rows || (seen && seen->len == 0 && !recognise_source(&batch, problem)))
        return false;
    for (guint i = 0; seen && i < rows->len; i++) {
        gpointer key = import_fingerprint(row_at(&batch, i)->adoption.link->key);
        g_array_append_val(seen, key);
    }
    g_array_ref(rows);
    return pipeline_add(&passes->pipeline, g_memdup2(&batch, sizeof batch), problem);
}

static int compare_fingerprints(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(gpointer));
}

static bool report_deleted_among(Passes *passes, GHashTable *marks, Problem *problem)
{
    const YourlsRun *run = &passes->run;
    const GArray *seen = passes->keys_seen;
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    GHashTableIter each;
    const YourlsMark *mark = NULL;

    g_hash_table_iter_init(&each, marks);
    while (g_hash_table_iter_next(&each, NULL, (void **)&mark)) {
        gpointer key = import_fingerprint(mark->key);
        if (!(seen->len && bsearch(&key, seen->data, seen->len, sizeof key, compare_fingerprints)))
            g_ptr_array_add(keys, mark->key);
    }

    g_autoptr(GHashTable) links =
        link_store_read((const char *const *)keys->pdata, keys->len, LINK_READ_PLAIN, problem);
    for (guint i = 0; links && i < keys->len; i++) {
        const Link *here = g_hash_table_lookup(links, keys->pdata[i]);
        if (yourls_run_brought(run, g_hash_table_lookup(marks, keys->pdata[i]), here) &&
            !here->deleted_at)
            report_add(run->import->report,
                       run->options->verify ? VERDICT_REFUSED : VERDICT_WARNING, 0, here->key,
                       "deleted or renamed in YOURLS, and kept here");
    }
    return links != NULL;
}

static bool report_deletions(Passes *passes, Problem *problem)
{
    g_autofree char *after = g_strdup("");

    g_array_sort(passes->keys_seen, compare_fingerprints);
    while (after) {
        const char *last = NULL;
        g_autoptr(GHashTable) marks =
            yourls_marks_page(passes->run.source_id, after, ADOPTION_BATCH_LINKS, &last, problem);
        if (!marks || !report_deleted_among(passes, marks, problem))
            return false;
        g_free(after);
        after = g_strdup(last);
    }
    return true;
}

static void report_quirks(const YourlsRun *run)
{
    if (run->repaired_count)
        report_warn(run->import->report, 0, NULL,
                    "texts that YOURLS stored as latin1, read back as the UTF-8 that they were: "
                    "%" PRId64,
                    run->repaired_count);
    if (run->escaped_url_count)
        report_warn(run->import->report, 0, NULL,
                    "destinations that hold &amp; or &#038;, kept as YOURLS redirects to them: "
                    "%" PRId64,
                    run->escaped_url_count);
}

bool yourls_import(const Import *import, YourlsSource *source, const YourlsOptions *options,
                   YourlsClicks *clicks, Problem *problem)
{
    Import settled = *import;
    bool has_imported = false;
    g_autoptr(GTimeZone) zone =
        date_zone_new(options->time_zone ? options->time_zone : "UTC", problem);
    if (!zone || !yourls_marks_exist(&has_imported, problem))
        return false;

    g_autoptr(GHashTable) owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(CaseClashes) clashes = import->ignore_case ? case_clashes_new() : NULL;
    g_autoptr(GArray) keys_seen = has_imported ? g_array_new(FALSE, FALSE, sizeof(gpointer)) : NULL;
    Passes passes = {
        .run = {.import = &settled,
                .options = options,
                .source = source,
                .clicks = clicks,
                .source_id = (intptr_t)import_fingerprint(source->name),
                .zone = zone,
                .clashes = clashes,
                .owners = owners},
        .pipeline = {&settled, store_batch, report_and_follow, batch_free, G_QUEUE_INIT},
        .keys_seen = keys_seen};

    settled.dry_run |= options->verify;
    const bool is_read = (!clashes || visit_links(&passes, "codes", note_spellings, problem)) &&
                         visit_links(&passes, "links", import_page, problem) &&
                         pipeline_drain(&passes.pipeline, problem) &&
                         (!keys_seen || report_deletions(&passes, problem));
    pipeline_clear(&passes.pipeline);
    report_quirks(&passes.run);
    return is_read && (settled.dry_run || yourls_fold_log(&passes.run, problem));
}

bool yourls_import_account(const char *name, const char *cookie_key, char **invite,
                           Problem *problem)
{
    User user;

    if (!user_find_by_name(name, &user, problem) &&
        (problem->kind != PROBLEM_NOT_FOUND ||
         !(*invite = invite_new_user(name, false, &user, problem))))
        return false;
    return !cookie_key || yourls_tokens_store(user.id, name, cookie_key, problem);
}
