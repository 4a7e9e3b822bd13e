#include "support/scheduling.h"

#include <sched.h>

static bool has_default_policy;

__attribute__((constructor)) static void note_policy(void)
{
    has_default_policy = sched_getscheduler(0) == SCHED_OTHER;
}

void thread_set_patient(bool is_patient)
{
    if (has_default_policy)
        sched_setscheduler(0, is_patient ? SCHED_BATCH : SCHED_OTHER, &(struct sched_param){0});
}
