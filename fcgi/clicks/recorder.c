/* Appends clicks to a mapped segment. A keeper thread has the next one ready and closes the last,
 * so that a redirect makes no system call but to wake it. An idle keeper sleeps. */
#include "clicks/recorder.h"

#include "clicks/segment_files.h"
#include "support/log.h"
#include "support/metrics.h"
#include "support/timestamp.h"

#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>

enum {
    RETRY_MS = 250,
    /* How long a click waits when it has outrun the keeper, before the disk counts as stuck. */
    STUCK_MS = 1000,
    REPORT_EVERY_MS = 10000,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static pthread_t keeper;

/* Guarded by the lock. */
static struct {
    bool is_running;
    OpenSegment *current;
    bool is_current_full;
    OpenSegment *spare;
    OpenSegment *full; /* never set together with `spare` */
    bool is_out_of_room;
    uint64_t unreported_losses;
} recorder;

/* False once the deadline has passed. */
static bool wait_for_change(const struct timespec *deadline)
{
    return pthread_cond_clockwait(&changed, &lock, CLOCK_MONOTONIC, deadline) == 0;
}

/* False if there is no segment to move on to. */
static bool turn_over(void)
{
    recorder.is_current_full = !recorder.spare;
    if (recorder.spare) {
        recorder.full = recorder.current;
        recorder.current = g_steal_pointer(&recorder.spare);
        pthread_cond_broadcast(&changed);
        return true;
    }
    if (!recorder.is_running || recorder.is_out_of_room)
        return false;
    struct timespec deadline = deadline_after(STUCK_MS * G_TIME_SPAN_MILLISECOND);
    if (!wait_for_change(&deadline) && !recorder.spare)
        recorder.is_out_of_room = true;
    return true;
}

void clicks_record(const Click *click)
{
    SegmentEntry entry = segment_entry(click);
    pthread_mutex_lock(&lock);
    while (!recorder.current || !segment_append(&recorder.current->writer, &entry)) {
        if (!turn_over()) {
            recorder.unreported_losses++;
            metrics_add(METRIC_CLICKS_LOST, 1);
            break;
        }
    }
    pthread_mutex_unlock(&lock);
}

/* Called and returns with the lock held, which it drops for the slow parts. */
static bool make_spare(Problem *problem)
{
    OpenSegment *full = g_steal_pointer(&recorder.full);
    /* On a full disk, the only room to be had may be what this one frees once it is folded. */
    if (!full && recorder.is_current_full)
        full = g_steal_pointer(&recorder.current);
    const OpenSegment *current = recorder.current; /* only this thread closes it */
    pthread_mutex_unlock(&lock);
    /* A worker that has filled one segment is busy: spare its redirects the page faults. */
    if (full && current)
        madvise(current->writer.bytes, current->writer.size, MADV_POPULATE_WRITE);
    segment_close(full);
    OpenSegment *spare = segment_create(problem);

    pthread_mutex_lock(&lock);
    recorder.spare = spare;
    recorder.is_out_of_room = !spare;
    pthread_cond_broadcast(&changed);
    return spare != NULL;
}

/* Likewise. `cause` is empty if the last segment was made, but late. */
static void report_losses(const char *cause)
{
    uint64_t lost = recorder.unreported_losses;
    recorder.unreported_losses = 0;
    pthread_mutex_unlock(&lock);
    if (lost)
        log_error("%" PRIu64 " clicks were LOST: %s", lost,
                  *cause ? cause : "the journal's disk is too slow");
    else if (*cause)
        log_error("clicks are about to be lost: %s", cause);
    pthread_mutex_lock(&lock);
}

static void *keep(void *unused)
{
    (void)unused;
    sigset_t signals;
    sigfillset(&signals);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);

    Problem problem = {0};
    int64_t next_report_at = 0;
    bool has_reported_loss = false;
    pthread_mutex_lock(&lock);
    while (recorder.is_running) {
        if (recorder.spare) {
            pthread_cond_wait(&changed, &lock);
        } else if (make_spare(&problem)) {
            if (recorder.unreported_losses)
                report_losses(problem.detail);
            problem = (Problem){0};
            has_reported_loss = false;
        } else {
            bool is_first_loss = recorder.unreported_losses && !has_reported_loss;
            if (is_first_loss || g_get_monotonic_time() >= next_report_at) {
                has_reported_loss |= is_first_loss;
                next_report_at = g_get_monotonic_time() + REPORT_EVERY_MS * G_TIME_SPAN_MILLISECOND;
                report_losses(problem.detail);
            }
            struct timespec deadline = deadline_after(RETRY_MS * G_TIME_SPAN_MILLISECOND);
            if (recorder.is_running)
                wait_for_change(&deadline);
        }
    }
    if (recorder.unreported_losses)
        report_losses(problem.detail);
    pthread_mutex_unlock(&lock);
    return NULL;
}

void recorder_start(void)
{
    Problem problem = {0}; /* the keeper will meet it again, and report it */
    OpenSegment *first = segment_create(&problem);
    pthread_mutex_lock(&lock);
    recorder.current = first;
    recorder.is_current_full = false;
    recorder.is_running = true;
    recorder.is_out_of_room = false;
    pthread_mutex_unlock(&lock);
    if (pthread_create(&keeper, NULL, keep, NULL) != 0)
        g_error("cannot start the journal's thread");
}

void recorder_stop(void)
{
    pthread_mutex_lock(&lock);
    bool was_running = recorder.is_running;
    recorder.is_running = false;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
    if (!was_running)
        return;
    pthread_join(keeper, NULL);

    pthread_mutex_lock(&lock);
    g_clear_pointer(&recorder.full, segment_close);
    g_clear_pointer(&recorder.current, segment_close);
    g_clear_pointer(&recorder.spare, segment_close);
    pthread_mutex_unlock(&lock);
}
