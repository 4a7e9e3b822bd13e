/* A connection from the web server, and the request that it carries. libfcgi speaks the protocol;
 * this decides when it may, so that the event loop never waits in it.
 * An exchange belongs to the loop, but to one lane's thread between lanes_submit() and its return.
 */
#pragma once

#include "links/lookup/resolution.h"
#include "server/request.h"

typedef struct {
    FCGX_Request fcgi;
    Request request;
    Resolution resolution; /* of a visit that the loop is answering */
    bool is_whole;         /* its input can be read without waiting */
    const uint8_t *peeked; /* what had arrived; only until the handler returns */
    size_t size;
    bool is_reusable;

    /* The loop's alone. */
    int socket;
    bool is_busy;
    bool has_news; /* input arrived that has not been looked at */
    bool is_watched;
    bool has_timeouts;
    bool is_half_sent;
    int64_t since; /* it fell idle, or its request began to arrive */
    GList place;   /* in the list of all */
} Exchange;

/* `epoll` is the loop's epoll descriptor, whose events carry an Exchange. */
void exchanges_start(int epoll, void (*handler)(Exchange *exchange));
void exchanges_accept(int listener);
void exchange_notice(Exchange *exchange);
/* Ends a round of the loop: reads the exchanges that were released with news, and frees those that
 * were closed. True if it started a request. */
bool exchanges_settle(void);
/* Hands on or drops the requests that are stuck, and closes those idle for over `idle_limit`. */
void exchanges_review(int64_t now, GTimeSpan idle_limit);
size_t exchanges_open_count(void);

/* Bounds its reads and writes, before it goes to a thread that may wait in them. */
void exchange_set_timeouts(Exchange *exchange);
/* Sends the reply and frees the request. From the thread that holds the exchange. */
void exchange_reply(Exchange *exchange, bool may_wait);
/* On the loop, after the reply: waits for its next request, or closes it. */
void exchange_release(Exchange *exchange);
/* Both, on the loop. */
void exchange_finish(Exchange *exchange);
