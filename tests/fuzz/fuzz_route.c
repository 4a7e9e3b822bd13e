/* Any path finds a route or is refused, and a visit asks for few keys, each of them possible.
 * The input is FastCGI parameters, one a line. */
#include "links/lookup/resolution.h"
#include "server/client.h"
#include "server/router.h"
#include "server/visit.h"

#include "target.h"

#include <arpa/inet.h>

enum {
    MOST_LOOKUPS = 8, /* two spellings, with and without each of three trailing marks */
};

static void resolve_unknown(const Request *request)
{
    g_auto(Resolution) resolution = {0};

    resolution_start(&resolution, visit_key(request));
    for (int lookups = 1; resolution.wanted; lookups++) {
        g_autoptr(LinkEntry) absent = link_entry_new(resolution.wanted, NULL, NULL);
        g_assert(lookups <= MOST_LOOKUPS && link_code_is_possible(resolution.wanted));
        resolution_feed(&resolution, absent);
    }
    g_assert(!resolution.entry);
}

static void check_address(Request *request)
{
    const char *address = client_address(request);
    const char *peer = request_param(request, "REMOTE_ADDR");
    struct in6_addr parsed;

    g_assert(strcmp(address, peer ? peer : "") == 0 || inet_pton(AF_INET, address, &parsed) == 1 ||
             inet_pton(AF_INET6, address, &parsed) == 1);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = text_of(data, size);
    g_auto(GStrv) params = g_strsplit(text, "\n", -1);
    FCGX_Request fcgi = {.envp = params};
    Problem problem = {0};
    Request request;

    use_test_settings();
    g_assert(client_load_proxies(&problem));
    if (request_start(&request, &fcgi)) {
        g_assert(request.path[0] == '/' && !strchr(request.path, '?'));
        if (!route_request(&request, &problem))
            assert_is_a_refusal(&problem);
        else if (!request.route->pattern && request.path[1])
            resolve_unknown(&request);
        else if (request.argument)
            g_assert(g_utf8_validate(request.argument, -1, NULL));
    }
    check_address(&request);
    request_clear(&request);
    return 0;
}
