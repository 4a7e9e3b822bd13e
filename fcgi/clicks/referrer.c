/* Finds the host in a Referer header. It runs for every redirect, so it copies nothing. */
#include "clicks/referrer.h"

#include <glib.h>
#include <stdbool.h>

static bool is_host_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '.' || byte == '-' || byte == '_';
}

const char *referrer_find_host(const char *referrer, size_t *length)
{
    *length = 0;
    if (!referrer)
        return NULL;
    const char *host = referrer;
    while (is_host_byte(*host) || *host == '+')
        host++;
    if (host == referrer || strncmp(host, "://", 3) != 0)
        return NULL;
    host += 3;

    const char *authority_end = host + strcspn(host, "/?#\\");
    const char *user_end = memrchr(host, '@', (size_t)(authority_end - host));
    if (user_end)
        host = user_end + 1;
    const char *end = host;
    while (is_host_byte(*end))
        end++;
    if (end != authority_end && *end != ':')
        return NULL;

    while (end > host && end[-1] == '.')
        end--;
    if (end - host > 4 && g_ascii_strncasecmp(host, "www.", 4) == 0)
        host += 4;
    if (end == host || end - host > REFERRER_MAX_BYTES)
        return NULL;
    *length = (size_t)(end - host);
    return host;
}
