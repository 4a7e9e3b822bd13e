#include "server/exchange.h"

#include "server/frames.h"
#include "server/response.h"
#include "support/log.h"
#include "support/metrics.h"

#include <errno.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    PEEK_BYTES = 128 * 1024, /* parameters must fit in it */
    /* A body past this may not fit in the socket, so a thread reads it as it comes. */
    LARGE_REQUEST_BYTES = 32 * 1024,
    ACCEPTS_A_ROUND = 32,
    READ_SECONDS = 10,
    WRITE_SECONDS = 60,
};

static const GTimeSpan BODY_PATIENCE = 3 * G_TIME_SPAN_SECOND;
static const GTimeSpan HEADERS_PATIENCE = 10 * G_TIME_SPAN_SECOND;

static int poller = -1;
static void (*on_request)(Exchange *exchange);
static GQueue all;
static GPtrArray *with_news;
static GPtrArray *closed; /* freed after the round, whose events may still name them */

void exchanges_start(int epoll, void (*handler)(Exchange *exchange))
{
    poller = epoll;
    on_request = handler;
    with_news = g_ptr_array_new();
    closed = g_ptr_array_new_with_free_func(g_free);
}

static void close_exchange(Exchange *exchange)
{
    /* libfcgi has closed it if it could not read the request. */
    if (exchange->fcgi.ipcFd >= 0)
        close(exchange->socket);
    exchange->socket = -1;
    exchange->is_busy = true;
    g_queue_unlink(&all, &exchange->place);
    g_ptr_array_add(closed, exchange);
}

/* Late, since a connection that lighttpd makes for one request never needs it. Edge-triggered, so
 * that input which is left in the socket does not wake the loop again. */
static void watch(Exchange *exchange)
{
    struct epoll_event event = {.events = EPOLLIN | EPOLLRDHUP | EPOLLET, .data.ptr = exchange};

    if (!exchange->is_watched && epoll_ctl(poller, EPOLL_CTL_ADD, exchange->socket, &event) != 0)
        close_exchange(exchange);
    exchange->is_watched = true;
}

static void start_request(Exchange *exchange)
{
    /* Kept, so that libfcgi reads this socket; detached, so that it never waits to close it. */
    exchange->fcgi.keepConnection = true;
    FCGX_Detach(&exchange->fcgi);
    if (FCGX_Accept_r(&exchange->fcgi) < 0) {
        close_exchange(exchange);
        return;
    }
    exchange->is_busy = true;
    exchange->is_half_sent = false;
    on_request(exchange);
}

static void look(Exchange *exchange)
{
    static uint8_t bytes[PEEK_BYTES];
    const ssize_t length = recv(exchange->socket, bytes, sizeof bytes, MSG_PEEK | MSG_DONTWAIT);
    const bool is_quiet = length < 0 && errno == EAGAIN;
    const FramesState state = length > 0 ? frames_inspect(bytes, length) : FRAMES_FOREIGN;

    exchange->has_news = false;
    if (is_quiet) {
        watch(exchange);
        return;
    }
    if (state != FRAMES_WHOLE && !exchange->is_half_sent) {
        exchange->is_half_sent = true;
        exchange->since = g_get_monotonic_time();
    }
    const GTimeSpan waited = state == FRAMES_WHOLE ? 0 : g_get_monotonic_time() - exchange->since;

    if (state == FRAMES_WHOLE ||
        (state == FRAMES_HEADERS && (length >= LARGE_REQUEST_BYTES || waited > BODY_PATIENCE))) {
        exchange->is_whole = state == FRAMES_WHOLE;
        exchange->size = length;
        exchange->peeked = bytes;
        start_request(exchange);
    } else if (state == FRAMES_FOREIGN || length == PEEK_BYTES || waited > HEADERS_PATIENCE) {
        close_exchange(exchange);
    } else {
        watch(exchange);
    }
}

void exchanges_accept(int listener)
{
    for (int i = 0; i < ACCEPTS_A_ROUND; i++) {
        const int socket = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
        if (socket < 0) {
            if (errno == EMFILE || errno == ENFILE) {
                log_error("cannot accept a connection: %s", g_strerror(errno));
                g_usleep(G_TIME_SPAN_MILLISECOND); /* the listener stays ready, and would spin */
            }
            return;
        }
        Exchange *exchange = g_new0(Exchange, 1);
        FCGX_InitRequest(&exchange->fcgi, -1, FCGI_FAIL_ACCEPT_ON_INTR);
        exchange->fcgi.ipcFd = exchange->socket = socket;
        exchange->since = g_get_monotonic_time();
        exchange->place.data = exchange;
        g_queue_push_tail_link(&all, &exchange->place);
        look(exchange);
    }
}

void exchange_notice(Exchange *exchange)
{
    if (exchange->is_busy)
        exchange->has_news = true;
    else
        look(exchange);
}

bool exchanges_settle(void)
{
    const bool had_news = with_news->len > 0;

    while (with_news->len > 0)
        exchange_notice(g_ptr_array_remove_index_fast(with_news, 0));
    g_ptr_array_set_size(closed, 0);
    return had_news;
}

void exchanges_review(int64_t now, GTimeSpan idle_limit)
{
    for (GList *place = all.head, *next = NULL; place; place = next) {
        Exchange *exchange = place->data;
        next = place->next;
        if (exchange->is_busy || (!exchange->is_half_sent && now - exchange->since <= idle_limit))
            continue;
        look(exchange);
        if (!exchange->is_busy && !exchange->is_half_sent && now - exchange->since > idle_limit)
            close_exchange(exchange);
    }
}

size_t exchanges_open_count(void)
{
    return all.length;
}

void exchange_set_timeouts(Exchange *exchange)
{
    const struct timeval read_timeout = {.tv_sec = READ_SECONDS};
    const struct timeval write_timeout = {.tv_sec = WRITE_SECONDS};

    if (exchange->has_timeouts)
        return;
    setsockopt(exchange->socket, SOL_SOCKET, SO_RCVTIMEO, &read_timeout, sizeof read_timeout);
    setsockopt(exchange->socket, SOL_SOCKET, SO_SNDTIMEO, &write_timeout, sizeof write_timeout);
    exchange->has_timeouts = true;
}

void exchange_reply(Exchange *exchange, bool may_wait)
{
    Request *request = &exchange->request;
    FCGX_Request *fcgi = &exchange->fcgi;
    /* Unread input would be taken for the next request, or make the web server drop the reply. */
    const bool is_drained = (exchange->is_whole || may_wait) && request_discard_body(request);

    exchange->is_reusable = is_drained && fcgi->keepConnection && !request->is_broken;
    /* A reply without its end record tells the web server that it is not whole. */
    if (!request->is_broken) {
        response_send(request);
        if ((FCGX_FClose(fcgi->err) | FCGX_FClose(fcgi->out)) != 0)
            exchange->is_reusable = false;
    }
    metrics_count_reply(request->status, g_get_monotonic_time() - request->arrived_at);
    resolution_clear(&exchange->resolution);
    request_clear(request);
    FCGX_Free(fcgi, false);
}

void exchange_release(Exchange *exchange)
{
    if (!exchange->is_reusable) {
        close_exchange(exchange);
        return;
    }
    exchange->is_busy = false;
    exchange->since = g_get_monotonic_time();
    if (exchange->has_news)
        g_ptr_array_add(with_news, exchange);
    watch(exchange);
}

void exchange_finish(Exchange *exchange)
{
    exchange_reply(exchange, false);
    exchange_release(exchange);
}
