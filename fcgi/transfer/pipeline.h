/* Storing a few batches at once while the next is being read. One connection would leave MySQL on
 * one core, and idle during the reading. */
#pragma once

#include "transfer/import.h"

typedef bool PipelineStep(void *batch, Problem *problem);

/* Start with `under_way` zeroed. */
typedef struct {
    const Import *import;
    PipelineStep *store;  /* on a thread of its own, but for a dry run or an upload */
    PipelineStep *report; /* then on the caller's thread, in the order of the batches */
    GDestroyNotify free;
    GQueue under_way;
} Pipeline;

/* Takes over `batch`. A failure may be that of an earlier one. */
bool pipeline_add(Pipeline *pipeline, void *batch, Problem *problem);
/* Whether `test` holds for a batch that may still be being stored. */
bool pipeline_has(const Pipeline *pipeline, bool (*test)(const void *batch, const void *context),
                  const void *context);
/* Waits for every batch. */
bool pipeline_drain(Pipeline *pipeline, Problem *problem);
/* The same when the import has failed already, so that its report covers all that was stored. */
void pipeline_clear(Pipeline *pipeline);
