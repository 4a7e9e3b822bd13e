#include "links/adopt.h"

#include "links/drafts.h"

typedef struct {
    LinkAdoption *adoptions;
    Draft *drafts;
    size_t count;
    LinkAdoptionHook *hook;
    void *context;
} Batch;

static bool adopt(Drafts *drafts, void *context, Problem *problem)
{
    const Batch *batch = context;

    if (!drafts_claim(drafts, problem) || !drafts_save(drafts, problem))
        return false;
    for (size_t i = 0; i < batch->count; i++) {
        LinkAdoption *adoption = &batch->adoptions[i];
        Draft *draft = &batch->drafts[i];
        adoption->problem.kind = PROBLEM_NONE;
        if (draft->in_the_way)
            draft_explain_conflict(draft, "code", &adoption->problem);
        link_free(adoption->existing);
        adoption->existing = g_steal_pointer(&draft->in_the_way);
    }
    return !batch->hook || batch->hook(batch->adoptions, batch->count, batch->context, problem);
}

bool links_adopt(LinkAdoption *adoptions, size_t count, LinkAdoptionHook *hook, void *context,
                 Problem *problem)
{
    g_autofree Draft *drafts = g_new0(Draft, count);
    g_autoptr(GPtrArray) all = g_ptr_array_sized_new(count);
    Batch batch = {adoptions, drafts, count, hook, context};

    for (size_t i = 0; i < count; i++) {
        adoptions[i].existing = NULL;
        drafts[i].link = adoptions[i].link;
        link_settle_click_limit(drafts[i].link);
        g_ptr_array_add(all, &drafts[i]);
    }
    /* The cache stays cold, since a million imported links would push out those in use. */
    const bool is_stored = drafts_commit(all, false, adopt, &batch, problem);
    for (size_t i = 0; i < count; i++)
        link_free(drafts[i].in_the_way);
    return is_stored;
}
