#include "server/loop.h"

#include "server/dispatch.h"
#include "server/failure.h"
#include "server/lanes.h"
#include "server/mailbox.h"
#include "server/redirects.h"
#include "server/router.h"
#include "support/log.h"
#include "support/scheduling.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/signalfd.h>
#include <unistd.h>

enum {
    EVENTS_A_ROUND = 256,
    REVIEW_MILLISECONDS = 100,
    BUSY_REQUESTS_A_SECOND = 2000,
};

/* A stopping worker lets the web server close its connections, which conf/nginx does after an idle
 * second: closing one from here could cross with a request, and nginx does not send a POST twice.
 */
static const GTimeSpan IDLE_WHEN_STOPPING = 1500 * G_TIME_SPAN_MILLISECOND;
static const GTimeSpan STOP_GRACE = 4 * G_TIME_SPAN_SECOND;
static const GTimeSpan LONGEST_TIDYING = 4 * G_TIME_SPAN_SECOND;

/* Their addresses tell these sources from an Exchange in an event. */
static int listener;
static int signals;
static int mail;

static int poller;
static int64_t stopping_since;
static int64_t requests_since_review;

static sigset_t stop_signals(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGTERM);
    sigaddset(&set, SIGINT);
    sigaddset(&set, SIGHUP);
    sigaddset(&set, SIGUSR1);
    return set;
}

void loop_hold_signals(void)
{
    const sigset_t set = stop_signals();
    pthread_sigmask(SIG_BLOCK, &set, NULL);
}

static void on_request(Exchange *exchange)
{
    Request *request = &exchange->request;
    Problem problem;

    requests_since_review++;
    const bool is_routed =
        request_start(request, &exchange->fcgi)
            ? route_request(request, &problem)
            : problem_set(&problem, PROBLEM_NOT_FOUND, "there is nothing at this address");
    if (!is_routed) {
        failure_reply(request, &problem);
        exchange_finish(exchange);
    } else if (exchange->is_whole && route_is_plain_visit(request->route)) {
        redirects_add(exchange);
    } else if (exchange->is_whole && request->route->lane == LANE_LOOP) {
        dispatch(request);
        exchange_finish(exchange);
    } else {
        lanes_assign(exchange);
    }
}

static bool watch(int *source, uint32_t events)
{
    struct epoll_event event = {.events = events, .data.ptr = source};
    return *source >= 0 && epoll_ctl(poller, EPOLL_CTL_ADD, *source, &event) == 0;
}

static bool open_sources(Problem *problem)
{
    const sigset_t set = stop_signals();
    const int yes = 1;

    poller = epoll_create1(EPOLL_CLOEXEC);
    signals = signalfd(-1, &set, SFD_CLOEXEC);
    mail = mailbox_open();
    /* Connections inherit it, where the socket is TCP. */
    setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
    return (FCGX_Init() == 0 && fcntl(listener, F_SETFL, O_NONBLOCK) == 0 &&
            watch(&listener, EPOLLIN | EPOLLEXCLUSIVE) && watch(&signals, EPOLLIN | EPOLLONESHOT) &&
            watch(&mail, EPOLLIN)) ||
           problem_set(problem, PROBLEM_INTERNAL, "cannot start serving: %s", g_strerror(errno));
}

static void handle(void *source)
{
    if (source == &listener) {
        exchanges_accept(listener);
    } else if (source == &mail) {
        mailbox_deliver();
    } else if (source == &signals) {
        stopping_since = g_get_monotonic_time();
        epoll_ctl(poller, EPOLL_CTL_DEL, listener, NULL);
    } else {
        exchange_notice(source);
    }
}

static GTimeSpan idle_limit(int64_t now)
{
    if (!stopping_since)
        return INT64_MAX;
    return now - stopping_since < STOP_GRACE ? IDLE_WHEN_STOPPING : -G_TIME_SPAN_SECOND;
}

/* A busy loop that interrupted the web server for each request would cost both of them a switch of
 * context each time. A quiet one must not wait behind the host's other work. */
static void review_pace(GTimeSpan elapsed)
{
    static bool was_busy;
    const bool is_busy = requests_since_review * G_USEC_PER_SEC / elapsed >= BUSY_REQUESTS_A_SECOND;

    if (is_busy != was_busy)
        thread_set_patient(is_busy);
    was_busy = is_busy;
    requests_since_review = 0;
}

/* Once the last request is answered, a slow MySQL must not keep the next worker from starting.
 * Whatever is left survives an exit as it would a kill. */
static void *cut_tidying_short(void *unused G_GNUC_UNUSED)
{
    g_usleep(LONGEST_TIDYING);
    log_info("stopping without waiting for MySQL; the next worker takes over");
    _exit(EXIT_SUCCESS);
}

bool loop_run(int listening_socket, Problem *problem)
{
    struct epoll_event events[EVENTS_A_ROUND];
    int64_t reviewed_at = 0;

    listener = listening_socket;
    if (!open_sources(problem))
        return false;
    exchanges_start(poller, on_request);
    lanes_start();
    redirects_start();

    while (!stopping_since || exchanges_open_count() > 0) {
        const int timeout = exchanges_open_count() > 0 ? REVIEW_MILLISECONDS : -1;
        const int count = epoll_wait(poller, events, EVENTS_A_ROUND, timeout);
        for (int i = 0; i < count; i++)
            handle(events[i].data.ptr);

        const int64_t now = g_get_monotonic_time();
        if (now - reviewed_at >= REVIEW_MILLISECONDS * G_TIME_SPAN_MILLISECOND) {
            review_pace(now - reviewed_at);
            reviewed_at = now;
            redirects_review(now);
            exchanges_review(now, idle_limit(now));
        }
        do {
            redirects_flush();
        } while (exchanges_settle());
    }
    pthread_t timer;
    if (pthread_create(&timer, NULL, cut_tidying_short, NULL) == 0)
        pthread_detach(timer);
    lanes_stop();
    redirects_stop();
    mailbox_deliver();
    return true;
}
