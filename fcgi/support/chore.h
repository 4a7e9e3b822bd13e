/* Background work in a worker, each kind on its own thread so that none waits for another. */
#pragma once

#include "support/problem.h"

typedef struct {
    const char *name;
    int interval_ms;               /* the pause between runs; the first starts at once */
    bool once_per_host;            /* skipped while another worker of this host is running it */
    bool (*run)(Problem *problem); /* a failure is logged, and the next run tries again */
} Chore;

void chore_start(const Chore *chore);
/* True once the worker is stopping: a long run should return after its current batch. */
bool chores_are_stopping(void);
/* Waits for the runs in progress. */
void chores_stop(void);
