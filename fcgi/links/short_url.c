#include "links/short_url.h"

#include "abuse/policy.h"
#include "links/destination.h"
#include "links/destination_host.h"
#include "model/link_key.h"
#include "support/settings.h"

#include <string.h>

char *short_url_key(const char *url)
{
    g_autofree char *host = destination_host(url);
    g_autofree char *base_host = host_name_canonical(settings->base.host, NULL);
    const bool is_main = g_strcmp0(host, base_host) == 0;
    g_autofree char *path = NULL;
    if (!host || (!is_main && !policy_has_domain(host)) ||
        !g_uri_split(url, G_URI_FLAGS_PARSE_RELAXED | G_URI_FLAGS_ENCODED, NULL, NULL, NULL, NULL,
                     &path, NULL, NULL, NULL))
        return NULL;

    const size_t base_length = strlen(settings->base.path);
    if (!g_str_has_prefix(path, settings->base.path) || path[base_length] != '/')
        return NULL;
    g_autofree char *code = g_uri_unescape_string(path + base_length + 1, NULL);
    return code && link_code_is_possible(code) ? link_key_new(is_main ? NULL : host, code) : NULL;
}
