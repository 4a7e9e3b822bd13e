#include "server/lanes.h"

#include "api/handlers.h"
#include "server/access.h"
#include "server/dispatch.h"
#include "server/failure.h"
#include "server/job_queue.h"
#include "server/mailbox.h"
#include "support/settings.h"

#include <string.h>

enum {
    CREATES_A_BATCH = 128,
    /* A larger create is an array, which would keep single links waiting. */
    SMALL_CREATE_BYTES = 8192,
};

/* Most of a commit's cost is the same for one link as for twenty. */
static const GTimeSpan CREATE_LINGER = 1500;
/* Its client has probably given up, and the work would only delay those behind it. */
static const GTimeSpan LONGEST_WAIT = 20 * G_TIME_SPAN_SECOND;
static const Problem OVERLOADED = {PROBLEM_UNAVAILABLE,
                                   .detail = "the service is overloaded; try again shortly"};

static JobQueue *queues[LANE_COUNT];

static void release(void *exchange)
{
    exchange_release(exchange);
}

static void hand_back(void *const *jobs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        exchange_reply(jobs[i], true);
    mailbox_post(release, jobs, count);
}

/* False once it has been refused. */
static bool start_in_time(Request *request)
{
    const bool is_in_time = g_get_monotonic_time() - request->arrived_at <= LONGEST_WAIT;

    request->now = g_get_real_time();
    if (!is_in_time)
        failure_reply(request, &OVERLOADED);
    return is_in_time;
}

static void run_one(void *const *jobs, size_t count)
{
    Request *request = &((Exchange *)jobs[0])->request;

    if (start_in_time(request))
        dispatch(request);
    hand_back(jobs, count);
}

static void run_creates(void *const *jobs, size_t count)
{
    Request *requests[CREATES_A_BATCH] = {NULL};
    size_t started = 0;

    for (size_t i = 0; i < count; i++) {
        Request *request = &((Exchange *)jobs[i])->request;
        if (start_in_time(request))
            requests[started++] = request;
    }
    dispatch_creates(requests, started);
    hand_back(jobs, count);
}

static JobQueue *one_by_one(unsigned threads, unsigned capacity)
{
    return job_queue_new(
        (JobQueueShape){.threads = threads, .capacity = capacity, .batch = 1, .run = run_one});
}

void lanes_start(void)
{
    const unsigned threads = settings->site.threads;

    queues[LANE_GENERAL] = one_by_one(threads, 256);
    queues[LANE_VISIT] = one_by_one(threads, 256);
    queues[LANE_PASSWORD] = one_by_one(2, 64);
    queues[LANE_BULK] = one_by_one(2, 8);
    queues[LANE_SLOW_BODY] = one_by_one(2 * threads, 64);
    queues[LANE_CREATE] =
        job_queue_new((JobQueueShape){1, 1024, CREATES_A_BATCH, run_creates, CREATE_LINGER});
}

/* A guess from the raw request is enough: a wrong one only picks a less fitting lane. */
static bool mentions_a_password(const Exchange *exchange)
{
    static const char *const spellings[] = {"password=", "\"password\""};

    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        if (memmem(exchange->peeked, exchange->size, spellings[i], strlen(spellings[i])))
            return true;
    }
    return false;
}

static Lane choose(const Exchange *exchange)
{
    const Route *route = exchange->request.route;

    if (route->lane == LANE_BULK)
        return LANE_BULK;
    if (!exchange->is_whole)
        return LANE_SLOW_BODY;
    if (route->lane != LANE_GENERAL && route->lane != LANE_CREATE)
        return route->lane;
    /* The API and yourls-api.php take a password among their fields. */
    if (!access_is_page(route) && mentions_a_password(exchange))
        return LANE_PASSWORD;
    return route->lane == LANE_CREATE && exchange->size > SMALL_CREATE_BYTES ? LANE_SLOW_BODY
                                                                             : route->lane;
}

void lanes_assign(Exchange *exchange)
{
    Request *request = &exchange->request;
    const Lane lane = choose(exchange);
    Problem problem;

    /* Only its fields tell a YOURLS create from the other actions. */
    if (lane != LANE_GENERAL || request->route->handle != api_yourls ||
        exchange->size > SMALL_CREATE_BYTES) {
        lanes_submit(exchange, lane);
    } else if (dispatch_read_input(request, &problem)) {
        lanes_submit(exchange, api_yourls_is_plain_create(request) ? LANE_CREATE : LANE_GENERAL);
    } else {
        failure_reply(request, &problem);
        exchange_finish(exchange);
    }
}

void lanes_submit(Exchange *exchange, Lane lane)
{
    exchange_set_timeouts(exchange);
    if (!job_queue_push(queues[lane], exchange))
        lanes_refuse(exchange);
}

void lanes_refuse(Exchange *exchange)
{
    failure_reply(&exchange->request, &OVERLOADED);
    exchange_finish(exchange);
}

void lanes_stop(void)
{
    for (Lane lane = 0; lane < LANE_COUNT; lane++)
        g_clear_pointer(&queues[lane], job_queue_free);
}
