#include "support/chore.h"

#include "support/host.h"
#include "support/log.h"
#include "support/scheduling.h"
#include "support/timestamp.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    MAX_CHORES = 16,
};

static Chore chores[MAX_CHORES];
static pthread_t threads[MAX_CHORES];
static size_t chore_count;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t stop_requested = PTHREAD_COND_INITIALIZER;
static atomic_bool is_stopping;

static void run_once(const Chore *chore)
{
    int host_lock = -1;
    Problem problem = {0};

    if (chore->once_per_host) {
        g_autofree char *name = g_strconcat(chore->name, ".lock", NULL);
        host_lock = host_try_lock(g_strdelimit(name, " ", '-'));
        if (host_lock < 0)
            return;
    }
    if (!chore->run(&problem))
        log_error("%s: %s", chore->name, problem.detail);
    if (host_lock >= 0)
        close(host_lock);
}

static void pause_for(int milliseconds)
{
    const struct timespec deadline = deadline_after(milliseconds * G_TIME_SPAN_MILLISECOND);

    pthread_mutex_lock(&lock);
    while (!is_stopping &&
           pthread_cond_clockwait(&stop_requested, &lock, CLOCK_MONOTONIC, &deadline) == 0)
        continue;
    pthread_mutex_unlock(&lock);
}

static void *repeat(void *argument)
{
    const Chore *chore = argument;

    thread_set_patient(true);
    while (!is_stopping) {
        run_once(chore);
        pause_for(chore->interval_ms);
    }
    return NULL;
}

void chore_start(const Chore *chore)
{
    g_assert(chore_count < MAX_CHORES);
    chores[chore_count] = *chore;
    if (pthread_create(&threads[chore_count], NULL, repeat, &chores[chore_count]) != 0)
        g_error("cannot start a thread for %s", chore->name);
    chore_count++;
}

bool chores_are_stopping(void)
{
    return is_stopping;
}

void chores_stop(void)
{
    pthread_mutex_lock(&lock);
    is_stopping = true;
    pthread_cond_broadcast(&stop_requested);
    pthread_mutex_unlock(&lock);
    while (chore_count > 0)
        pthread_join(threads[--chore_count], NULL);
    is_stopping = false;
}
