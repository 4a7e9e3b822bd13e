/* A bounded queue, and the threads that work it off. Threads start as they are needed.
 * GLib's thread pool has neither a bound nor batches. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    unsigned threads;
    unsigned capacity; /* of jobs that wait */
    unsigned batch;    /* the most that one call of `run` gets */
    void (*run)(void *const *jobs, size_t count);
    /* For one thread: after a batch of several, how long it waits for the next to fill. */
    GTimeSpan linger;
} JobQueueShape;

typedef struct JobQueue JobQueue;

JobQueue *job_queue_new(JobQueueShape shape);
/* False if it is full. */
bool job_queue_push(JobQueue *queue, void *job);
/* Waits for the jobs in it. */
void job_queue_free(JobQueue *queue);
