/* libfcgi never waits for more of a request that the event loop has judged to be there. */
#include "server/frames.h"

#include "target.h"

#include <fcgiapp.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    SOCKET_BYTES = 32 * 1024,
};

/* libfcgi allocates whatever length a parameter claims. Only the web server can make that claim,
 * so the four-byte lengths, which start with a high bit, are left out. */
static bool has_short_lengths(const uint8_t *data, size_t size)
{
    while (size > 0 && data[size - 1] < 0x80)
        size--;
    return size == 0;
}

/* The other end stays open, so a wait lasts until the fuzzer's timeout. */
static void read_with_libfcgi(const uint8_t *data, size_t size, bool reads_body)
{
    FCGX_Request fcgi;
    int ends[2];

    g_assert(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    g_assert(write(ends[0], data, size) == (ssize_t)size);
    FCGX_InitRequest(&fcgi, -1, FCGI_FAIL_ACCEPT_ON_INTR);
    fcgi.ipcFd = ends[1];
    fcgi.keepConnection = true;
    FCGX_Detach(&fcgi);

    if (FCGX_Accept_r(&fcgi) == 0) {
        while (reads_body && FCGX_GetChar(fcgi.in) != EOF)
            continue;
        FCGX_Free(&fcgi, true);
    }
    g_assert(fcgi.ipcFd < 0);
    close(ends[0]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const FramesState state = frames_inspect(data, size);

    g_assert(FCGX_Init() == 0);
    if ((state == FRAMES_HEADERS || state == FRAMES_WHOLE) && size <= SOCKET_BYTES &&
        has_short_lengths(data, size))
        read_with_libfcgi(data, size, state == FRAMES_WHOLE);
    return 0;
}
