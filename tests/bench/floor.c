/* The floor: libfcgi doing nothing, as fast as it can. One epoll loop over kept connections
 * answers every request with the same redirect. */

#include <fcgiapp.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    LISTENER = 0,
    MAX_EVENTS = 128,
};

static const char reply[] = "Status: 302 Found\r\n"
                            "Location: https://example.com/articles/1?utm_source=bench\r\n"
                            "Cache-Control: no-store\r\n"
                            "Content-Length: 0\r\n\r\n";

static void accept_connection(int poller)
{
    const int connection = accept(LISTENER, NULL, NULL);
    if (connection < 0)
        return;

    FCGX_Request *request = malloc(sizeof *request);
    FCGX_InitRequest(request, -1, 0);
    request->ipcFd = connection;
    struct epoll_event event = {.events = EPOLLIN, .data.ptr = request};
    epoll_ctl(poller, EPOLL_CTL_ADD, connection, &event);
}

static void answer(FCGX_Request *request)
{
    /* Otherwise libfcgi closes the connection and accepts another by itself. */
    request->keepConnection = 1;
    if (FCGX_Accept_r(request) == 0) {
        const int is_kept = request->keepConnection;
        FCGX_PutStr(reply, sizeof reply - 1, request->out);
        /* libfcgi's own close would wait for the peer's. */
        request->keepConnection = 1;
        FCGX_Finish_r(request);
        if (is_kept && request->ipcFd >= 0)
            return;
    }
    if (request->ipcFd >= 0)
        close(request->ipcFd);
    free(request);
}

int main(void)
{
    struct epoll_event events[MAX_EVENTS] = {{.events = EPOLLIN | EPOLLEXCLUSIVE}};
    const int poller = epoll_create1(0);
    int ready;

    FCGX_Init();
    fcntl(LISTENER, F_SETFL, O_NONBLOCK);
    epoll_ctl(poller, EPOLL_CTL_ADD, LISTENER, &events[0]);
    /* libfcgi's handler for SIGTERM interrupts the wait. */
    while ((ready = epoll_wait(poller, events, MAX_EVENTS, -1)) >= 0) {
        for (int i = 0; i < ready; i++) {
            if (events[i].data.ptr)
                answer(events[i].data.ptr);
            else
                accept_connection(poller);
        }
    }
    return EXIT_SUCCESS;
}
