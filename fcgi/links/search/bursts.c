#include "links/search/bursts.h"

#include "support/host.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    LEAST_LINKS = 500,
};

static const GTimeSpan LONGEST_PAUSE = 500 * G_TIME_SPAN_MILLISECOND;
static const GTimeSpan LONGEST_BURST = 2 * G_TIME_SPAN_MINUTE;

/* The latest one. It only affects timing, so a torn read does no harm. */
typedef struct {
    _Atomic UserId owner_id;
    _Atomic Timestamp started_at;
    _Atomic Timestamp noted_at;
} Burst;

static Burst *burst;

static void map_burst(void)
{
    static Burst unshared;
    Problem problem;

    burst = host_map("burst", sizeof *burst, &problem);
    if (!burst)
        burst = &unshared;
}

static bool is_going_on(UserId owner_id, Timestamp now)
{
    static pthread_once_t mapped = PTHREAD_ONCE_INIT;
    pthread_once(&mapped, map_burst);
    return burst->owner_id == owner_id && ABS(now - burst->noted_at) < LONGEST_PAUSE;
}

void burst_note(UserId owner_id, size_t count)
{
    const Timestamp now = g_get_real_time();

    if (count < LEAST_LINKS)
        return;
    if (!is_going_on(owner_id, now))
        burst->started_at = now;
    burst->owner_id = owner_id;
    burst->noted_at = now;
}

bool burst_is_on(UserId owner_id)
{
    const Timestamp now = g_get_real_time();
    return is_going_on(owner_id, now) && now - burst->started_at < LONGEST_BURST;
}
