#include "server/client.h"

#include "clicks/country.h"
#include "support/settings.h"

#include <arpa/inet.h>
#include <string.h>

enum {
    IPV4_MAPPED_BITS = 96,
    ADDRESS_BITS = 128,
};

typedef struct {
    struct in6_addr address;
    int64_t bits;
} Network;

static Network *proxies;
static size_t proxy_count;
static char *country_param;

/* IPv4 is mapped into IPv6, so that one comparison serves both. */
static bool parse_address(const char *text, struct in6_addr *address)
{
    *address = (struct in6_addr){.s6_addr = {[10] = 0xFF, [11] = 0xFF}};
    return inet_pton(AF_INET, text, &address->s6_addr[12]) == 1 ||
           inet_pton(AF_INET6, text, address) == 1;
}

static bool parse_network(const char *text, Network *network)
{
    g_auto(GStrv) parts = g_strsplit(text, "/", 2);
    const int64_t skipped = strchr(text, ':') ? 0 : IPV4_MAPPED_BITS;

    network->bits = ADDRESS_BITS - skipped;
    if (!parse_address(parts[0], &network->address) ||
        (parts[1] &&
         !g_ascii_string_to_signed(parts[1], 10, 0, network->bits, &network->bits, NULL)))
        return false;
    network->bits += skipped;
    return true;
}

bool client_load_proxies(Problem *problem)
{
    const GStrv listed = settings->site.trusted_proxies;

    proxy_count = g_strv_length(listed);
    proxies = g_renew(Network, proxies, proxy_count);
    for (size_t i = 0; i < proxy_count; i++) {
        if (!parse_network(listed[i], &proxies[i]))
            return problem_invalid(problem, "site.trusted_proxies",
                                   "%s is not an address or a network such as 10.0.0.0/8",
                                   listed[i]);
    }
    if (*settings->clicks.country_header && !country_param) {
        g_autofree char *name = g_ascii_strup(settings->clicks.country_header, -1);
        country_param = g_strconcat("HTTP_", g_strdelimit(name, "-", '_'), NULL);
    }
    return true;
}

static bool contains(const Network *network, const struct in6_addr *address)
{
    const size_t whole = network->bits / 8;
    const unsigned spare = 8 - network->bits % 8;

    return memcmp(address, &network->address, whole) == 0 &&
           (spare == 8 ||
            (address->s6_addr[whole] ^ network->address.s6_addr[whole]) >> spare == 0);
}

static bool is_trusted(const char *text)
{
    struct in6_addr address;

    if (proxy_count == 0 || !text || !parse_address(text, &address))
        return false;
    for (size_t i = 0; i < proxy_count; i++) {
        if (contains(&proxies[i], &address))
            return true;
    }
    return false;
}

/* Some proxies write 192.0.2.1:4711 or [2001:db8::1]:4711. */
static char *without_port(char *hop)
{
    char *colon = strchr(hop, ':');

    if (*hop == '[')
        *strchrnul(++hop, ']') = '\0';
    else if (colon && !strchr(colon + 1, ':'))
        *colon = '\0';
    return hop;
}

const char *client_address(Request *request)
{
    const char *address = request_param(request, "REMOTE_ADDR");
    if (!is_trusted(address))
        return address ? address : "";

    /* From the right, since the visitor can write anything on the left. */
    char *hops = (char *)request_joined_header(request, "HTTP_X_FORWARDED_FOR", ",");
    while (*hops && is_trusted(address)) {
        char *comma = strrchr(hops, ',');
        const char *hop = without_port(g_strstrip(comma ? comma + 1 : hops));
        if (!parse_address(hop, &(struct in6_addr){0}))
            break;
        address = hop;
        if (!comma)
            break;
        *comma = '\0';
    }
    return address;
}

void client_country(Request *request, char country[3])
{
    const char *told = country_param && is_trusted(request_param(request, "REMOTE_ADDR"))
                           ? request_param(request, country_param)
                           : NULL;

    *country = '\0';
    /* Cloudflare says XX for unknown and T1 for Tor. */
    if (told && g_ascii_isalpha(told[0]) && g_ascii_isalpha(told[1]) && !told[2] &&
        g_ascii_strcasecmp(told, "XX") != 0)
        memcpy(country, (char[]){g_ascii_toupper(told[0]), g_ascii_toupper(told[1]), '\0'}, 3);
    else if (*settings->clicks.country_database)
        country_of_address(client_address(request), country);
}
