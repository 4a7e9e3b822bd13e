#include "server/job_queue.h"

#include "support/scheduling.h"
#include "support/timestamp.h"

#include <glib.h>
#include <pthread.h>

struct JobQueue {
    JobQueueShape shape;
    pthread_mutex_t lock;
    pthread_cond_t has_jobs;
    GPtrArray *jobs;
    pthread_t *threads;
    unsigned thread_count;
    unsigned idle_count;
    unsigned awaited; /* how many jobs a lingering thread would like */
    bool is_closed;
};

JobQueue *job_queue_new(JobQueueShape shape)
{
    JobQueue *queue = g_new(JobQueue, 1);
    *queue = (JobQueue){
        .shape = shape,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .has_jobs = PTHREAD_COND_INITIALIZER,
        .jobs = g_ptr_array_new(),
        .threads = g_new(pthread_t, shape.threads),
    };
    return queue;
}

/* A crowd whose jobs were just done is likely to send as many again. */
static void linger(JobQueue *queue, size_t just_done)
{
    const struct timespec deadline = deadline_after(queue->shape.linger);

    queue->awaited = MIN(queue->jobs->len + just_done, queue->shape.batch);
    while (queue->jobs->len < queue->awaited &&
           pthread_cond_clockwait(&queue->has_jobs, &queue->lock, CLOCK_MONOTONIC, &deadline) == 0)
        continue;
    queue->awaited = 0;
}

/* 0 once the queue is closed and empty. */
static size_t take(JobQueue *queue, void **batch, size_t just_done)
{
    pthread_mutex_lock(&queue->lock);
    if (queue->shape.linger && just_done > 1)
        linger(queue, just_done);
    queue->idle_count++;
    while (queue->jobs->len == 0 && !queue->is_closed)
        pthread_cond_wait(&queue->has_jobs, &queue->lock);
    queue->idle_count--;

    const guint count = MIN(queue->jobs->len, queue->shape.batch);
    for (guint i = 0; i < count; i++)
        batch[i] = queue->jobs->pdata[i];
    if (count > 0)
        g_ptr_array_remove_range(queue->jobs, 0, count);
    pthread_mutex_unlock(&queue->lock);
    return count;
}

static void *work(void *argument)
{
    JobQueue *queue = argument;
    g_autofree void **batch = g_new(void *, queue->shape.batch);

    thread_set_patient(false);
    for (size_t count = 0; (count = take(queue, batch, count)) > 0;)
        queue->shape.run(batch, count);
    return NULL;
}

bool job_queue_push(JobQueue *queue, void *job)
{
    pthread_mutex_lock(&queue->lock);
    if (queue->jobs->len >= queue->idle_count * queue->shape.batch &&
        queue->thread_count < queue->shape.threads &&
        pthread_create(&queue->threads[queue->thread_count], NULL, work, queue) == 0)
        queue->thread_count++;

    const bool has_room = queue->jobs->len < queue->shape.capacity && queue->thread_count > 0;
    if (has_room)
        g_ptr_array_add(queue->jobs, job);
    const bool is_enough = queue->jobs->len >= queue->awaited;
    pthread_mutex_unlock(&queue->lock);
    if (is_enough)
        pthread_cond_signal(&queue->has_jobs);
    return has_room;
}

void job_queue_free(JobQueue *queue)
{
    pthread_mutex_lock(&queue->lock);
    queue->is_closed = true;
    pthread_cond_broadcast(&queue->has_jobs);
    pthread_mutex_unlock(&queue->lock);

    for (unsigned i = 0; i < queue->thread_count; i++)
        pthread_join(queue->threads[i], NULL);
    g_ptr_array_unref(queue->jobs);
    g_free(queue->threads);
    g_free(queue);
}
