#include "support/address.h"

bool server_address_parse(const char *text, int default_port, ServerAddress *address,
                          Problem *problem)
{
    g_autofree char *uri = g_strconcat("tcp://", text, NULL);
    g_autofree char *host = NULL;

    *address = (ServerAddress){.is_socket = text[0] == '/'};
    if (!address->is_socket &&
        !g_uri_split_network(uri, G_URI_FLAGS_NONE, NULL, &host, &address->port, NULL))
        return problem_set(problem, PROBLEM_INVALID,
                           "%s is neither a socket's absolute path nor host:port", text);
    g_strlcpy(address->name, host ? host : text, sizeof address->name);
    if (address->port < 0)
        address->port = default_port;
    return true;
}
