#include "model/link_key.h"

#include "support/settings.h"

#include <string.h>

static const char DOMAIN_MARK[] = "-/";

char *link_domain_canonical(const char *typed)
{
    if (!typed || !*typed)
        return NULL;

    g_autofree char *ascii = g_hostname_to_ascii(typed);
    g_autofree char *domain = g_ascii_strdown(ascii ? ascii : typed, -1);
    /* A slash would move the border between the domain and the code. */
    g_strdelimit(domain, "/", ' ');
    return strcmp(domain, settings->base.host) == 0 ? NULL : g_steal_pointer(&domain);
}

char *link_key_new(const char *domain, const char *code)
{
    return domain && *domain ? g_strconcat(DOMAIN_MARK, domain, "/", code, NULL) : g_strdup(code);
}

const char *link_key_code(const char *key)
{
    const char *slash = key[0] == '-' && key[1] == '/' ? strchr(key + 2, '/') : NULL;
    return slash ? slash + 1 : key;
}

char *link_key_domain(const char *key)
{
    const char *code = link_key_code(key);
    const char *domain = key + strlen(DOMAIN_MARK);
    return code == key ? NULL : g_strndup(domain, code - 1 - domain);
}

char *link_key_short_url(const char *key)
{
    g_autofree char *domain = link_key_domain(key);
    g_autofree char *code = g_uri_escape_string(link_key_code(key), "/", FALSE);

    if (!domain)
        return g_strconcat(settings->site.base_url, "/", code, NULL);

    /* The same web server answers every domain, so all but the host is as in the base URL. */
    const bool is_https = settings->base.is_https;
    const int port = settings->base.port == (is_https ? 443 : 80) ? -1 : settings->base.port;
    g_autofree char *path = g_strconcat(settings->base.path, "/", code, NULL);
    return g_uri_join(G_URI_FLAGS_ENCODED, is_https ? "https" : "http", NULL, domain, port, path,
                      NULL, NULL);
}

bool link_code_is_possible(const char *code)
{
    size_t length = 0;
    for (; code[length]; length++) {
        if (g_ascii_iscntrl(code[length]))
            return false;
    }
    return length > 0 && length <= LINK_CODE_MAX_BYTES && !(code[0] == '-' && code[1] == '/') &&
           g_utf8_validate_len(code, length, NULL);
}
