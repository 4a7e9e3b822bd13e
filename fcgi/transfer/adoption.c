#include "transfer/adoption.h"

#include "abuse/allowance.h"
#include "links/drafts.h"
#include "store/links.h"

#include <string.h>

typedef struct {
    Adopter *adopter;
    const GPtrArray *adoptions;
    Draft *drafts; /* one for each adoption */
    AdoptionHook *hook;
    void *context;
    bool is_foreseen; /* the transaction of a dry run was given up on purpose */
} Batch;

void adoption_clear(Adoption *adoption)
{
    link_free(adoption->link);
    link_free(adoption->existing);
    g_free(adoption->domain);
}

/* A dry run stores nothing that a later row could meet, so it has to remember. */
static Link *meet_foreseen(Adopter *adopter, const Link *link)
{
    gpointer key = import_fingerprint(link->key);
    gpointer url = import_fingerprint(link->url);
    gpointer earlier_url = NULL;

    if (!g_hash_table_lookup_extended(adopter->foreseen, key, NULL, &earlier_url)) {
        g_hash_table_insert(adopter->foreseen, key, url);
        return NULL;
    }
    Link *earlier = link_copy(link);
    if (earlier_url != url)
        earlier->url[0] = '\0';
    return earlier;
}

static int64_t record_conflicts(const Batch *batch)
{
    int64_t wanted = 0;

    for (guint i = 0; i < batch->adoptions->len; i++) {
        Adoption *adoption = batch->adoptions->pdata[i];
        Draft *draft = &batch->drafts[i];
        if (batch->adopter->import->dry_run && draft->link->key && !draft->in_the_way)
            draft->in_the_way = meet_foreseen(batch->adopter, draft->link);
        adoption->problem.kind = PROBLEM_NONE;
        if (draft->in_the_way)
            draft_explain_conflict(draft, "code", &adoption->problem);
        link_free(adoption->existing);
        adoption->existing = g_steal_pointer(&draft->in_the_way);
        wanted += !adoption->existing;
    }
    return wanted;
}

static bool take_allowance(const Batch *batch, int64_t wanted, Problem *problem)
{
    const Adopter *adopter = batch->adopter;
    Problem refusal = {0};
    int64_t granted = 0;

    if (wanted == 0 || !import_is_restricted(adopter->import))
        return true;
    if (!allowance_take(&adopter->import->owner, NULL, adopter->foreseen_count + wanted, &granted,
                        &refusal, problem))
        return false;
    granted -= adopter->foreseen_count;
    for (guint i = 0; i < batch->adoptions->len; i++) {
        Adoption *adoption = batch->adoptions->pdata[i];
        if (adoption->existing || granted-- > 0)
            continue;
        adoption->problem = refusal;
        batch->drafts[i].is_wanted = false;
    }
    return true;
}

static bool adopt(Drafts *drafts, void *context, Problem *problem)
{
    Batch *batch = context;
    if (!drafts_claim(drafts, problem))
        return false;

    const int64_t wanted = record_conflicts(batch);
    if (!take_allowance(batch, wanted, problem))
        return false;
    if (!batch->adopter->import->dry_run)
        return drafts_save(drafts, problem) && batch->hook(batch->context, problem);
    batch->adopter->foreseen_count += wanted;
    batch->is_foreseen = true;
    return problem_set(problem, PROBLEM_FORBIDDEN, "a dry run stores nothing");
}

/* A code that was only to become an alias stays exact if a link here has its other spelling. */
static bool spare_other_spellings(const GPtrArray *adoptions, Problem *problem)
{
    g_autoptr(GPtrArray) lowers = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) aliases = g_ptr_array_new();

    for (guint i = 0; i < adoptions->len; i++) {
        Link *link = ((Adoption *)adoptions->pdata[i])->link;
        if (link->kind != LINK_ALIAS)
            continue;
        g_ptr_array_add(lowers, g_ascii_strdown(link->key, -1));
        g_ptr_array_add(aliases, link);
    }
    g_autoptr(GHashTable) stored =
        link_store_read((const char *const *)lowers->pdata, lowers->len, LINK_READ_PLAIN, problem);
    for (guint i = 0; stored && i < aliases->len; i++) {
        if (g_hash_table_contains(stored, lowers->pdata[i]))
            ((Link *)aliases->pdata[i])->kind = LINK_EXACT;
    }
    return stored != NULL;
}

bool adopter_store(Adopter *adopter, const GPtrArray *adoptions, AdoptionHook *hook, void *context,
                   Problem *problem)
{
    const Import *import = adopter->import;
    g_autofree Draft *drafts = g_new0(Draft, adoptions->len);
    g_autoptr(GPtrArray) to_commit = g_ptr_array_sized_new(adoptions->len);
    Batch batch = {adopter, adoptions, drafts, hook, context, false};

    if (adoptions->len == 0)
        return true;
    if (import->ignore_case && !spare_other_spellings(adoptions, problem))
        return false;
    if (import->dry_run && !adopter->foreseen)
        adopter->foreseen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < adoptions->len; i++) {
        const Adoption *adoption = adoptions->pdata[i];
        drafts[i] = (Draft){.link = adoption->link, .domain = adoption->domain};
        link_settle_click_limit(adoption->link);
        if (adoption->link->key || !import->dry_run)
            g_ptr_array_add(to_commit, &drafts[i]);
    }
    /* The cache stays cold, since a million imported links would push out those in use. */
    const bool is_stored = drafts_commit(to_commit, false, adopt, &batch, problem);
    for (guint i = 0; i < adoptions->len; i++)
        link_free(drafts[i].in_the_way);
    return is_stored || batch.is_foreseen;
}

void adopter_clear(Adopter *adopter)
{
    g_clear_pointer(&adopter->foreseen, g_hash_table_unref);
}
