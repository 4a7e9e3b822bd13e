/* The addresses of pages. */
#include "pages/paths.h"

#include "model/link_key.h"
#include "pages/html.h"
#include "support/settings.h"

#include <string.h>

static const char *escaped(Request *request, const char *text)
{
    return request_keep(request, g_uri_escape_string(text, NULL, false));
}

const char *href(Request *request, const char *path)
{
    return text_format(request, "%s%s", settings->base.path, path);
}

const char *path_with(Request *request, const char *path, const char *name, const char *value)
{
    if (!value || !*value)
        return path;
    return text_format(request, "%s%c%s=%s", path, strchr(path, '?') ? '&' : '?', name,
                       escaped(request, value));
}

const char *path_keeping(Request *request, const char *path, const char *const *names)
{
    for (; *names; names++)
        path = path_with(request, path, *names, fields_get(&request->query, *names));
    return path;
}

static const char *path_with_key(Request *request, const char *above, const char *key,
                                 const char *below)
{
    g_autofree char *domain = link_key_domain(key);
    const char *code = escaped(request, link_key_code(key));
    return path_with(request, text_format(request, "%s/%s%s", above, code, below), "domain",
                     domain);
}

const char *path_of_link(Request *request, const char *key, const char *below)
{
    return path_with_key(request, "/-/links", key, below);
}

const char *path_to_follow(Request *request, const char *key)
{
    return path_with(request, "/-/login", "next", path_with_key(request, "/-/go", key, ""));
}

const char *short_url(Request *request, const char *key)
{
    return request_keep(request, link_key_short_url(key));
}

const char *short_label(Request *request, const char *key)
{
    const char *address = strstr(short_url(request, key), "://") + strlen("://");
    return request_keep(request, g_uri_unescape_string(address, NULL));
}
