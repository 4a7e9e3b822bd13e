/* Checking destinations and writing their Location. Every URL library rewrites some part of a URL,
 * or splits one where a browser does not, so this file only finds the parts and copies them. */
#include "links/destination.h"

#include "abuse/policy.h"
#include "links/destination_host.h"
#include "links/destination_loop.h"
#include "support/settings.h"

#include <string.h>

enum {
    PORT_MAX = 65535,
    SCHEME_SHOWN_BYTES = 40,
};

/* The schemes whose hosts a browser looks up itself. */
typedef struct {
    const char *name;
    int default_port;
    bool is_web;
} NetworkScheme;

static const NetworkScheme network_schemes[] = {
    {"https", 443, true}, {"http", 80, true},  {"ftp", 21, false},
    {"ws", 80, false},    {"wss", 443, false},
};

/* These run code, or show content under a borrowed address. No setting or import allows them. */
static const char *const harmful_schemes[] = {
    "about",        "blob",       "data",     "filesystem",  "jar",
    "javascript",   "livescript", "mocha",    "ms-msdt",     "ms-appinstaller",
    "ms-officecmd", "search-ms",  "vbscript", "view-source", NULL,
};

/* Points into a URL: scheme://[user@]host[:port]tail. Without such an authority `host` is NULL. */
typedef struct {
    size_t scheme_length;
    const NetworkScheme *network;
    bool has_user;
    const char *host;
    size_t host_length;
    const char *tail;
} UrlParts;

/* 0 if the text does not start with a scheme and its colon. */
static size_t scheme_length(const char *text)
{
    if (!g_ascii_isalpha(text[0]))
        return 0;
    size_t length = 1;
    while (g_ascii_isalnum(text[length]) || text[length] == '+' || text[length] == '-' ||
           text[length] == '.')
        length++;
    return text[length] == ':' ? length : 0;
}

static bool has_scheme(const char *url, size_t length, const char *name)
{
    return g_ascii_strncasecmp(url, name, length) == 0 && name[length] == '\0';
}

static bool has_scheme_among(const char *url, size_t length, const char *const *names)
{
    for (; *names; names++)
        if (has_scheme(url, length, *names))
            return true;
    return false;
}

static UrlParts split(const char *url)
{
    UrlParts parts = {.scheme_length = scheme_length(url)};
    for (size_t i = 0; i < G_N_ELEMENTS(network_schemes) && !parts.network; i++)
        if (has_scheme(url, parts.scheme_length, network_schemes[i].name))
            parts.network = &network_schemes[i];
    if (parts.scheme_length == 0 || strncmp(url + parts.scheme_length, "://", 3) != 0)
        return parts;

    const char *authority = url + parts.scheme_length + 3;
    parts.tail = authority + strcspn(authority, "/\\?#");
    const char *at_sign = memrchr(authority, '@', parts.tail - authority);
    parts.has_user = at_sign != NULL;
    parts.host = at_sign ? at_sign + 1 : authority;

    const char *bracket =
        parts.host[0] == '[' ? memchr(parts.host, ']', parts.tail - parts.host) : NULL;
    const char *search_from = bracket ? bracket : parts.host;
    const char *colon = memchr(search_from, ':', parts.tail - search_from);
    parts.host_length = (colon ? colon : parts.tail) - parts.host;
    return parts;
}

static bool host_is_escaped(const UrlParts *parts)
{
    return memchr(parts->host, '%', parts->host_length) != NULL;
}

/* NULL if an escape is broken, or hides what would make the host an IPv6 address. */
static char *decoded_host(const UrlParts *parts)
{
    if (!host_is_escaped(parts))
        return g_strndup(parts->host, parts->host_length);
    if (parts->host[0] == '[')
        return NULL;
    return g_uri_unescape_segment(parts->host, parts->host + parts->host_length, "[:");
}

static char *canonical_host(const UrlParts *parts, const char **cause)
{
    g_autofree char *host = decoded_host(parts);
    return host ? host_name_canonical(host, cause) : NULL;
}

/* -1 if it is not a port. */
static int port_of(const UrlParts *parts)
{
    const char *colon = parts->host + parts->host_length;
    if (parts->tail - colon <= 1)
        return parts->network->default_port;
    int port = 0;
    for (const char *digit = colon + 1; digit < parts->tail; digit++) {
        port = port * 10 + g_ascii_digit_value(*digit);
        if (!g_ascii_isdigit(*digit) || port > PORT_MAX)
            return -1;
    }
    return port;
}

char *destination_host(const char *url)
{
    const UrlParts parts = split(url);
    return parts.host ? canonical_host(&parts, NULL) : NULL;
}

/* Browsers escape these same bytes in a path, a query and a fragment, so no meaning changes. */
static bool needs_escape(unsigned char byte)
{
    return byte <= ' ' || byte > '~' || byte == '"' || byte == '<' || byte == '>';
}

static void append_escaped(GString *out, const char *text, size_t length)
{
    static const char hex[] = "0123456789ABCDEF";
    size_t copied = 0;
    for (size_t i = 0; i < length; i++) {
        const unsigned char byte = text[i];
        if (!needs_escape(byte))
            continue;
        const char escape[] = {'%', hex[byte >> 4], hex[byte & 0xF]};
        g_string_append_len(out, text + copied, (gssize)(i - copied));
        g_string_append_len(out, escape, sizeof escape);
        copied = i + 1;
    }
    g_string_append_len(out, text + copied, (gssize)(length - copied));
}

/* NULL if the host is to stay as it is. */
static char *rewritten_host(const UrlParts *parts)
{
    bool is_plain = true;
    for (size_t i = 0; i < parts->host_length; i++)
        is_plain &= (unsigned char)parts->host[i] <= '~' && parts->host[i] != '%';
    if (is_plain)
        return NULL;
    g_autofree char *host = decoded_host(parts);
    return host ? host_name_to_ascii(host) : NULL;
}

char *destination_location(const char *url)
{
    const UrlParts parts = split(url);
    g_autofree char *host = parts.network && parts.host ? rewritten_host(&parts) : NULL;
    GString *location = g_string_sized_new(strlen(url));
    const char *rest = url;
    if (host) {
        append_escaped(location, url, parts.host - url);
        append_escaped(location, host, strlen(host));
        rest = parts.host + parts.host_length;
    }
    append_escaped(location, rest, strlen(rest));
    return g_string_free(location, false);
}

char *destination_add_query(const char *location, const char *raw_query)
{
    const size_t query_length = strcspn(raw_query, "#");
    if (query_length == 0)
        return g_strdup(location);
    const size_t fragment_at = strcspn(location, "#");
    const char *own_query = memchr(location, '?', fragment_at);

    GString *out = g_string_new_len(location, (gssize)fragment_at);
    if (!own_query)
        g_string_append_c(out, '?');
    else if (own_query != location + fragment_at - 1 && location[fragment_at - 1] != '&')
        g_string_append_c(out, '&');
    append_escaped(out, raw_query, query_length);
    g_string_append(out, location + fragment_at);
    return g_string_free(out, false);
}

/* Text pasted from a document often brings a no-break space along. */
static bool is_space(const char *character)
{
    return *character == '\v' || g_unichar_isspace(g_utf8_get_char(character));
}

static char *trim(const char *text)
{
    while (is_space(text))
        text = g_utf8_next_char(text);
    const char *end = text + strlen(text);
    while (end > text && is_space(g_utf8_prev_char(end)))
        end = g_utf8_prev_char(end);
    return g_strndup(text, end - text);
}

/* C0 and DEL are single bytes, and C1 is 0xC2 followed by 0x80 to 0x9F. */
static bool has_control(const char *text)
{
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++)
        if (*byte < ' ' || *byte == 0x7F || (*byte == 0xC2 && byte[1] < 0xA0))
            return true;
    return false;
}

/* "example.com/a" and "example.com:8080" are hosts, although the second could be read as a scheme.
 * A single word is far more often a slip than a host. */
static bool starts_with_host(const char *text)
{
    const size_t length = strcspn(text, ":/\\?# ");
    if (text[0] == '[')
        return true;
    if (text[length] == ':') {
        const size_t digits = strspn(text + length + 1, G_CSET_DIGITS);
        if (digits == 0 || !strchr("/?#", text[length + 1 + digits]))
            return false;
    }
    return (text[0] != '.' && text[length] != ' ' && memchr(text, '.', length)) ||
           has_scheme(text, length, "localhost");
}

/* Takes over `text`. NULL if it is neither a URL nor a host. */
static char *with_scheme(char *text)
{
    const char *host = g_str_has_prefix(text, "//") ? text + 2 : text;
    const bool is_bare = starts_with_host(host);
    if (!is_bare && scheme_length(text) > 0)
        return text;
    char *url = is_bare ? g_strconcat("https://", host, NULL) : NULL;
    g_free(text);
    return url;
}

static bool check_scheme(const char *url, const UrlParts *parts, const char *field, bool is_import,
                         Problem *problem)
{
    const size_t length = parts->scheme_length;
    const bool is_allowed =
        (is_import ||
         has_scheme_among(url, length, (const char *const *)settings->links.schemes)) &&
        (parts->network || !has_scheme_among(url, length, harmful_schemes));
    if (!is_allowed) {
        g_autofree char *allowed = g_strjoinv(", ", settings->links.schemes);
        return problem_invalid(problem, field, "the scheme %.*s: is not allowed; use one of %s",
                               (int)MIN(length, SCHEME_SHOWN_BYTES), url, allowed);
    }
    if (url[length + 1] == '\0')
        return problem_invalid(problem, field, "has nothing after its scheme");
    return true;
}

static bool check_authority(const UrlParts *parts, const char *field, bool is_import,
                            Problem *problem)
{
    /* In a Location, "https:example.com" would be a path on this site. */
    if (!parts->host)
        return problem_invalid(problem, field, "must start with %s:// and a host",
                               parts->network->name);
    if (parts->tail[0] == '\\')
        return problem_invalid(problem, field,
                               "has a backslash after its host, which clients read differently");
    if (parts->has_user && !is_import)
        return problem_invalid(problem, field,
                               "may not have a user name or password (@) before its host");

    const char *cause = "may not hold percent-escapes";
    g_autofree char *host =
        is_import || !host_is_escaped(parts) ? canonical_host(parts, &cause) : NULL;
    if (!host)
        return problem_invalid(problem, field, "the host %s", cause);
    const int port = port_of(parts);
    if (port < 0)
        return problem_invalid(problem, field, "the port must be a number up to %d", PORT_MAX);
    if (parts->network->is_web && destination_is_own_link(host, port, parts->tail))
        return problem_invalid(problem, field, DESTINATION_LOOP_CAUSE);
    return true;
}

static bool check_url(const char *url, const char *field, bool is_import, Problem *problem)
{
    if (strlen(url) > DESTINATION_MAX_BYTES)
        return problem_invalid(problem, field, "is longer than 65,535 bytes");
    if (has_control(url))
        return problem_invalid(problem, field, "holds a line break or another control character");
    const UrlParts parts = split(url);
    if (!check_scheme(url, &parts, field, is_import, problem) ||
        (parts.network && !check_authority(&parts, field, is_import, problem)))
        return false;

    g_autofree char *location = destination_location(url);
    if (policy_blocks_url(location))
        return problem_invalid(problem, field, "leads to a host that is blocked on this service");
    return true;
}

char *destination_check(const char *input, const char *field, bool is_import, Problem *problem)
{
    if (!g_utf8_validate(input, -1, NULL)) {
        problem_invalid(problem, field, "is not valid UTF-8");
        return NULL;
    }
    char *text = trim(input);
    const bool is_empty = text[0] == '\0';
    g_autofree char *url = with_scheme(text);
    if (!url) {
        problem_invalid(problem, field, "%s; give an address such as https://example.com/page",
                        is_empty ? "is empty" : "is not a URL");
        return NULL;
    }
    return check_url(url, field, is_import, problem) ? g_steal_pointer(&url) : NULL;
}
