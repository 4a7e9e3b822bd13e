/* linklet serve */
#include "cli/command.h"

#include "server/client.h"
#include "server/loop.h"
#include "service/backends.h"

#include <malloc.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    MALLOC_ARENAS = 64,
    MMAP_THRESHOLD_BYTES = 256 * 1024,
    TRIM_THRESHOLD_BYTES = 1024 * 1024,
};

bool command_has_listener(void)
{
    int is_listening = 0;
    socklen_t size = sizeof is_listening;

    getsockopt(STDIN_FILENO, SOL_SOCKET, SO_ACCEPTCONN, &is_listening, &size);
    return is_listening;
}

static void tune_process(void)
{
    struct rlimit files;

    /* An arena for every thread: one that shared the loop's could be preempted with its lock. */
    mallopt(M_ARENA_MAX, MALLOC_ARENAS);
    /* Left alone, it grows, and arenas then keep what their largest request took. */
    mallopt(M_MMAP_THRESHOLD, MMAP_THRESHOLD_BYTES);
    /* Or each batch of a long job would hand its memory back, and fault it in again. */
    mallopt(M_TRIM_THRESHOLD, TRIM_THRESHOLD_BYTES);
    /* Freeing a request's 8 kB buffers would merge the fast bins each time. */
    mallopt(M_MXFAST, 0);
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
    loop_hold_signals();
}

bool command_serve(int argc, char **argv, Problem *problem)
{
    if (!command_parse(&argc, &argv, "serve", NULL, 0, 0, problem))
        return false;
    if (!command_has_listener())
        return problem_set(problem, PROBLEM_INVALID,
                           "standard input is not a listening socket; start it with "
                           "`spawn-fcgi -n -s SOCKET -- linklet serve`, or try `make run`");
    (void)signal(SIGPIPE, SIG_IGN);
    tune_process();
    if (!client_load_proxies(problem) || !backends_start(problem))
        return false;

    const bool has_served = loop_run(STDIN_FILENO, problem);
    backends_stop();
    return has_served;
}
