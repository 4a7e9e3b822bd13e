/* Recognising this service's own short links, however they are spelled. */
#include "links/destination_loop.h"

#include "abuse/policy.h"
#include "links/destination_host.h"
#include "support/settings.h"

#include <string.h>

enum {
    HTTP_PORT = 80,
    HTTPS_PORT = 443,
};

static bool is_web_port(int port)
{
    return port == HTTP_PORT || port == HTTPS_PORT;
}

/* A site on one of the two usual ports nearly always answers on, or redirects from, the other. */
static bool is_own_server(const char *host, int port)
{
    const bool is_base_port = port == settings->base.port;
    if (!is_base_port && !is_web_port(port))
        return false;
    g_autofree char *base_host = host_name_canonical(settings->base.host, NULL);
    if (g_strcmp0(host, base_host) == 0)
        return is_base_port || is_web_port(settings->base.port);
    return policy_has_domain(host);
}

/* The decoded segments of the path that a server ends up with: a browser reads \ as / and removes
 * dot segments, escaped ones too, and then the server may merge slashes. */
static GPtrArray *resolve_path(const char *tail)
{
    g_autofree char *path = g_strndup(tail, strcspn(tail, "?#"));
    g_auto(GStrv) parts = g_strsplit_set(path, "/\\", -1);
    g_autoptr(GPtrArray) resolved = g_ptr_array_new_with_free_func(g_free);
    for (char **part = parts; *part; part++) {
        g_autofree char *decoded = g_uri_unescape_string(*part, NULL);
        const char *segment = decoded ? decoded : *part;
        if (strcmp(segment, "..") == 0)
            g_ptr_array_set_size(resolved, MAX((int)resolved->len - 1, 0));
        else if (strcmp(segment, ".") != 0)
            g_ptr_array_add(resolved, g_strdup(segment));
    }

    GPtrArray *segments = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < resolved->len; i++)
        if (*(const char *)resolved->pdata[i])
            g_ptr_array_add(segments, g_strdup(resolved->pdata[i]));
    return segments;
}

bool destination_is_own_link(const char *host, int port, const char *tail)
{
    if (!is_own_server(host, port))
        return false;
    g_autoptr(GPtrArray) base = resolve_path(settings->base.path);
    g_autoptr(GPtrArray) path = resolve_path(tail);
    if (path->len <= base->len)
        return false;
    for (unsigned i = 0; i < base->len; i++)
        if (strcmp(path->pdata[i], base->pdata[i]) != 0)
            return false;

    /* Of the pages, only /-/go/CODE follows a link. */
    const bool is_page = path->len > base->len + 1 && strcmp(path->pdata[base->len], "-") == 0;
    return !is_page || strcmp(path->pdata[base->len + 1], "go") == 0;
}
