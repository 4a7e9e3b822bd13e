#include "abuse/typed_host.h"

#include "links/destination.h"
#include "links/destination_host.h"

#include <string.h>

char *typed_host_parse(const char *text, Problem *problem)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    const char *cause = "is a URL without a valid host";
    char *host =
        strstr(trimmed, "://") ? destination_host(trimmed) : host_name_canonical(trimmed, &cause);

    if (!host && strpbrk(trimmed, ":/*") && !strstr(trimmed, "://"))
        cause = "must be a name such as example.org, without a port, a path or *";
    if (!host)
        problem_invalid(problem, "host", "%s", cause);
    return host;
}
