/* The textbook shortener: a blocking accept loop, with a Memcached get and an incr a request.
 * Usage: textbook MEMCACHED_SOCKET */

#include <fcgiapp.h>
#include <libmemcached/memcached.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void answer(FCGX_Request *request, memcached_st *cache)
{
    const char *path = FCGX_GetParam("REQUEST_URI", request->envp);
    char key[MEMCACHED_MAX_KEY];
    size_t length;
    uint32_t flags;
    uint64_t clicks;
    memcached_return_t result;

    snprintf(key, sizeof key, "url:%s", path);
    char *url = memcached_get(cache, key, strlen(key), &length, &flags, &result);
    snprintf(key, sizeof key, "clicks:%s", path);
    if (url && memcached_increment(cache, key, strlen(key), 1, &clicks) == MEMCACHED_SUCCESS)
        FCGX_FPrintF(request->out,
                     "Status: 302 Found\r\nLocation: %s\r\nCache-Control: no-store\r\n"
                     "Content-Length: 0\r\n\r\n",
                     url);
    else
        FCGX_PutS("Status: 404 Not Found\r\nContent-Length: 0\r\n\r\n", request->out);
    free(url);
}

int main(int argc, char **argv)
{
    memcached_st *cache = memcached_create(NULL);
    FCGX_Request request;

    if (argc != 2 || memcached_server_add_unix_socket(cache, argv[1]) != MEMCACHED_SUCCESS)
        return EXIT_FAILURE;
    FCGX_Init();
    FCGX_InitRequest(&request, 0, FCGI_FAIL_ACCEPT_ON_INTR);
    while (FCGX_Accept_r(&request) == 0)
        answer(&request, cache);
    memcached_free(cache);
    return EXIT_SUCCESS;
}
