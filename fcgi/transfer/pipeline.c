#include "transfer/pipeline.h"

#include <pthread.h>

enum {
    BATCHES_AT_ONCE = 3,
};

typedef struct {
    PipelineStep *store;
    void *batch;
    bool has_thread;
    pthread_t thread;
    bool is_stored;
    Problem problem;
} Job;

static void *run(void *context)
{
    Job *job = context;
    job->is_stored = job->store(job->batch, &job->problem);
    return NULL;
}

static bool finish_oldest(Pipeline *pipeline, Problem *problem)
{
    g_autofree Job *job = g_queue_pop_head(&pipeline->under_way);

    if (job->has_thread)
        pthread_join(job->thread, NULL);
    if (!job->is_stored)
        *problem = job->problem;
    const bool is_done = job->is_stored && pipeline->report(job->batch, problem);
    pipeline->free(job->batch);
    return is_done;
}

bool pipeline_add(Pipeline *pipeline, void *batch, Problem *problem)
{
    /* A dry run's batches depend on one another, and an upload must leave room for visitors. */
    const bool may_overlap = !pipeline->import->dry_run && !pipeline->import->is_upload;
    if (pipeline->under_way.length == BATCHES_AT_ONCE && !finish_oldest(pipeline, problem)) {
        pipeline->free(batch);
        return false;
    }

    Job *job = g_new(Job, 1);
    *job = (Job){.store = pipeline->store, .batch = batch};
    g_queue_push_tail(&pipeline->under_way, job);
    job->has_thread = may_overlap && pthread_create(&job->thread, NULL, run, job) == 0;
    if (job->has_thread)
        return true;
    run(job);
    return pipeline_drain(pipeline, problem);
}

bool pipeline_has(const Pipeline *pipeline, bool (*test)(const void *batch, const void *context),
                  const void *context)
{
    for (const GList *item = pipeline->under_way.head; item; item = item->next) {
        if (test(((const Job *)item->data)->batch, context))
            return true;
    }
    return false;
}

bool pipeline_drain(Pipeline *pipeline, Problem *problem)
{
    while (pipeline->under_way.length > 0) {
        if (!finish_oldest(pipeline, problem))
            return false;
    }
    return true;
}

void pipeline_clear(Pipeline *pipeline)
{
    Problem after_the_first;
    while (!pipeline_drain(pipeline, &after_the_first))
        continue;
}
