#include "transfer/intake.h"

#include "abuse/policy.h"
#include "clicks/archive.h"
#include "links/fields.h"
#include "store/imported_rows.h"
#include "support/settings.h"
#include "transfer/adoption.h"
#include "transfer/csv_import.h"
#include "transfer/pipeline.h"

#include <string.h>

enum {
    /* A batch ends early when its rows are long. */
    BATCH_BYTES = 4 * 1024 * 1024,
    HISTORY_DAY_BYTES = 4096,
};

typedef struct {
    Adoption adoption; /* its link is NULL in a row that was refused at once */
    int64_t line;
    char *code; /* as the file gave it; NULL for none */
    json_object *history;
    /* A row without a code is known again by what it says. */
    bool needs_code;
    Digest digest;
    bool is_repeat;
    char *earlier_key; /* of a repeat; NULL if the earlier row is not stored yet */
} Row;

typedef struct {
    Intake *intake;
    GArray *rows;
    size_t bytes;
    GHashTable *names; /* fingerprints of the rows' keys in lower case, or of what they say */
} Batch;

struct Intake {
    const Import *import;
    Adopter adopter;
    Pipeline pipeline;
    Batch *filling;
    GHashTable *digests_met; /* fingerprints: of one batch, or of the whole of a dry run */
    GHashTable *domains_missed;
    GPtrArray *sample;
};

static void row_clear(void *data)
{
    Row *row = data;
    adoption_clear(&row->adoption);
    g_free(row->code);
    g_free(row->earlier_key);
    json_object_put(row->history);
}

static Batch *batch_new(Intake *intake)
{
    Batch *batch = g_new(Batch, 1);
    *batch = (Batch){.intake = intake,
                     .rows = g_array_new(FALSE, FALSE, sizeof(Row)),
                     .names = g_hash_table_new(NULL, NULL)};
    g_array_set_clear_func(batch->rows, row_clear);
    return batch;
}

static void batch_free(void *data)
{
    Batch *batch = data;
    g_array_unref(batch->rows);
    g_hash_table_unref(batch->names);
    g_free(batch);
}

static Row *row_at(const Batch *batch, guint index)
{
    return &g_array_index(batch->rows, Row, index);
}

static bool is_stored(const Row *row)
{
    return row->adoption.problem.kind == PROBLEM_NONE && !row->is_repeat;
}

static bool find_repeats(const Batch *batch, Problem *problem)
{
    g_autoptr(GArray) known = g_array_new(FALSE, FALSE, sizeof(ImportedRow));

    for (guint i = 0; i < batch->rows->len; i++) {
        if (row_at(batch, i)->needs_code)
            g_array_append_vals(known, &(ImportedRow){.digest = row_at(batch, i)->digest}, 1);
    }
    if (!imported_rows_read(batch->intake->import->owner.id, known, problem))
        return false;
    for (guint i = 0, next = 0; i < batch->rows->len; i++) {
        Row *row = row_at(batch, i);
        if (!row->needs_code)
            continue;
        row->earlier_key = g_array_index(known, ImportedRow, next++).key;
        row->is_repeat |= row->earlier_key != NULL;
    }
    return true;
}

static bool store_beside_links(void *context, Problem *problem)
{
    const Batch *batch = context;
    g_autoptr(GArray) drawn = g_array_new(FALSE, FALSE, sizeof(ImportedRow));
    g_autoptr(ClickImport) clicks = click_import_new();

    for (guint i = 0; i < batch->rows->len; i++) {
        const Row *row = row_at(batch, i);
        if (!is_stored(row))
            continue;
        char *key = row->adoption.link->key;
        if (row->needs_code)
            g_array_append_vals(drawn, (&(ImportedRow){row->digest, key}), 1);
        if (json_length(row->history) && !click_import_add_json(clicks, key, row->history, problem))
            return false;
    }
    return imported_rows_add(batch->intake->import->owner.id, drawn, problem) &&
           click_import_write(clicks, problem);
}

static bool store_batch(void *context, Problem *problem)
{
    Batch *batch = context;
    g_autoptr(GPtrArray) adoptions = g_ptr_array_new();

    if (!find_repeats(batch, problem))
        return false;
    for (guint i = 0; i < batch->rows->len; i++) {
        if (is_stored(row_at(batch, i)))
            g_ptr_array_add(adoptions, &row_at(batch, i)->adoption);
    }
    return adopter_store(&batch->intake->adopter, adoptions, store_beside_links, batch, problem);
}

/* Why a row whose code is in use needs no attention, or NULL if it does. */
static const char *reason_to_skip(const Adoption *adoption)
{
    const Link *here = adoption->existing;

    if (!here || here->owner_id != adoption->link->owner_id ||
        strcmp(here->key, adoption->link->key) != 0)
        return NULL;
    if (here->deleted_at)
        return "it was deleted here, and stays so";
    if (strcmp(here->url, adoption->link->url) == 0)
        return "it is here already";
    return here->edited_at ? "it was edited here, and stays as it is" : NULL;
}

static void report_row(const Intake *intake, const Row *row)
{
    ImportReport *report = intake->import->report;
    const Adoption *adoption = &row->adoption;
    const char *skipped = reason_to_skip(adoption);
    g_autofree char *text = NULL;

    if (row->is_repeat) {
        text = row->earlier_key ? g_strconcat("it was imported before, as ",
                                              link_key_code(row->earlier_key), NULL)
                                : g_strdup("it repeats an earlier row");
        report_add(report, VERDICT_SKIPPED, row->line, NULL, text);
    } else if (skipped) {
        report_add(report, VERDICT_SKIPPED, row->line, row->code, skipped);
    } else if (!is_stored(row)) {
        report_add(report, VERDICT_REFUSED, row->line, row->code, adoption->problem.detail);
    } else {
        if (row->needs_code && adoption->link->key)
            text = link_key_short_url(adoption->link->key);
        report_add(report, VERDICT_IMPORTED, row->line, NULL, text);
        if (intake->sample && intake->sample->len < CSV_PREVIEW_LINKS)
            g_ptr_array_add(intake->sample, link_copy(adoption->link));
    }
}

static bool report_batch(void *context, Problem *problem G_GNUC_UNUSED)
{
    const Batch *batch = context;
    for (guint i = 0; i < batch->rows->len; i++)
        report_row(batch->intake, row_at(batch, i));
    return true;
}

Intake *intake_new(const Import *import, GPtrArray *sample)
{
    Intake *intake = g_new(Intake, 1);
    *intake = (Intake){.import = import,
                       .adopter = {.import = import},
                       .pipeline = {import, store_batch, report_batch, batch_free, G_QUEUE_INIT},
                       .filling = batch_new(intake),
                       .digests_met = g_hash_table_new(NULL, NULL),
                       .domains_missed = g_hash_table_new(NULL, NULL),
                       .sample = sample};
    return intake;
}

void intake_free(Intake *intake)
{
    pipeline_clear(&intake->pipeline);
    batch_free(intake->filling);
    adopter_clear(&intake->adopter);
    g_hash_table_unref(intake->digests_met);
    g_hash_table_unref(intake->domains_missed);
    g_free(intake);
}

static gboolean is_among(void *name, void *value G_GNUC_UNUSED, void *names)
{
    return g_hash_table_contains(names, name);
}

static bool share_a_name(const void *a, const void *b)
{
    return g_hash_table_find(((const Batch *)a)->names, is_among, ((const Batch *)b)->names);
}

/* Of two rows that want one code the earlier must get it, so their batches cannot overlap. */
static bool send_batch(Intake *intake, Problem *problem)
{
    Batch *batch = intake->filling;

    if (pipeline_has(&intake->pipeline, share_a_name, batch) &&
        !pipeline_drain(&intake->pipeline, problem))
        return false;
    intake->filling = batch_new(intake);
    if (!intake->import->dry_run)
        g_hash_table_remove_all(intake->digests_met);
    return pipeline_add(&intake->pipeline, batch, problem);
}

bool intake_finish(Intake *intake, Problem *problem)
{
    return send_batch(intake, problem) && pipeline_drain(&intake->pipeline, problem);
}

static void note_name(const Intake *intake, const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_hash_table_add(intake->filling->names, import_fingerprint(lower));
}

static bool queue(Intake *intake, const Row *row, Problem *problem)
{
    const Batch *batch = intake->filling;

    g_array_append_vals(batch->rows, row, 1);
    return (batch->rows->len < ADOPTION_BATCH_LINKS && batch->bytes < BATCH_BYTES) ||
           send_batch(intake, problem);
}

bool intake_refuse(Intake *intake, int64_t line, const char *code, const Problem *refusal,
                   Problem *problem)
{
    if (!import_can_pass_over(refusal)) {
        *problem = *refusal;
        return false;
    }
    return queue(intake, &(Row){.adoption.problem = *refusal, .line = line, .code = g_strdup(code)},
                 problem);
}

static bool check_domain(Intake *intake, const char *domain, Problem *problem)
{
    const Import *import = intake->import;

    if (import_is_restricted(import))
        return policy_may_use_domain(&import->owner, domain) ||
               problem_invalid(problem, "domain", "%s is not one that you may use", domain);
    if (!policy_has_domain(domain) &&
        g_hash_table_add(intake->domains_missed, import_fingerprint(domain)))
        report_warn(import->report, 0, NULL,
                    "the links on %s will redirect once an admin has added that domain", domain);
    return true;
}

static bool check_key(Intake *intake, const IntakeRow *row, Problem *problem)
{
    const char *key = row->link->key;
    g_autofree char *domain = key ? link_key_domain(key) : g_strdup(row->domain);

    if (row->link->kind == LINK_ALIAS && !(key && link_alias_is_well_formed(link_key_code(key))))
        return problem_invalid(problem, "ignore_case", "needs a code of A-Z a-z 0-9 - _");
    return (!key || import_check_code(intake->import, link_key_code(key), problem)) &&
           (!domain || check_domain(intake, domain, problem));
}

/* Clicks are left out, since a later copy of the file may have more. */
static void identify(Intake *intake, Row *row)
{
    const Link *link = row->adoption.link;
    g_autofree char *tags = g_strjoinv(",", link->tags);
    g_autofree char *text = g_strdup_printf("%s\n%s\n%s\n%s\n%" G_GINT64_FORMAT,
                                            row->adoption.domain ? row->adoption.domain : "",
                                            link->url, link->title, tags, link->created_at);

    note_name(intake, text);
    row->needs_code = true;
    row->digest = digest_plain(text, strlen(text));
    row->is_repeat = !g_hash_table_add(intake->digests_met, import_fingerprint(text));
}

bool intake_add(Intake *intake, IntakeRow given, Problem *problem)
{
    Link *link = given.link;
    const Timestamp now = g_get_real_time();
    Row row = {.adoption = {.link = link, .domain = given.domain},
               .line = given.line,
               .code = link->key ? g_strdup(link_key_code(link->key)) : NULL,
               .history = given.history};

    if (check_key(intake, &given, &row.adoption.problem) && !link->key)
        identify(intake, &row);
    if (link->key)
        note_name(intake, link->key);
    if (!link->created_at)
        link->created_at = now;
    if (import_is_restricted(intake->import) && !link->expires_at &&
        settings->links.default_lifetime)
        link->expires_at = MAX(now, link->controls.starts_at) + settings->links.default_lifetime;
    intake->filling->bytes += strlen(link->url) + json_length(given.history) * HISTORY_DAY_BYTES;
    for (size_t i = 0; i < link->controls.rule_count; i++)
        intake->filling->bytes += strlen(link->controls.rules[i].url);
    return queue(intake, &row, problem);
}
