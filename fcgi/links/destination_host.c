/* Host names as browsers read them. GLib writes the punycode, but it follows an older standard
 * than browsers do, so names are case-folded first, and refused where the two would still differ.
 */
#include "links/destination_host.h"

#include <arpa/inet.h>
#include <string.h>

#define PUNYCODE_PREFIX "xn--"
#define SPARE_LABEL ".a"

enum {
    NAME_MAX_BYTES = 253,
    LABEL_MAX_BYTES = 63,
    SHARP_S = 0xDF,
    FINAL_SIGMA = 0x3C2,
    IPV4_IN_IPV6_OFFSET = 12,
};

static char *refuse(const char **cause, const char *text)
{
    if (cause)
        *cause = text;
    return NULL;
}

/* Where GLib and browsers part ways. */
static const struct {
    gunichar first;
    gunichar last;
} uncertain_ranges[] = {
    {0x115F, 0x1160},   /* Hangul fillers: invisible, and GLib keeps them */
    {0x3164, 0x3164},   /* likewise */
    {0xFFA0, 0xFFA0},   /* likewise */
    {0x17B4, 0x17B5},   /* invisible Khmer vowels */
    {0x180F, 0x180F},   /* variation selectors that are newer than GLib's list */
    {0xE0100, 0xE01EF}, /* likewise */
    {0x200C, 0x200D},   /* joiners, which GLib drops and browsers keep */
    {0x13A0, 0x13FD},   /* Cherokee, which browsers write in capitals */
    {0xAB70, 0xABBF},   /* likewise */
    {0x1E9E, 0x1E9E},   /* the capital sharp s, on which browsers disagree */
};

static bool has_certain_form(gunichar character)
{
    for (size_t i = 0; i < G_N_ELEMENTS(uncertain_ranges); i++)
        if (character >= uncertain_ranges[i].first && character <= uncertain_ranges[i].last)
            return false;
    return true;
}

/* Folding would turn the sharp s into "ss" and the final sigma into a plain one, but in a host
 * they are letters of their own. */
static char *fold_case(const char *name)
{
    GString *folded = g_string_new(NULL);
    for (const char *at = name; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        if (character == SHARP_S || character == FINAL_SIGMA) {
            g_string_append_unichar(folded, character);
            continue;
        }
        g_autofree char *plain = g_utf8_normalize(at, g_utf8_next_char(at) - at, G_NORMALIZE_NFKC);
        g_autofree char *lower = g_utf8_casefold(plain, -1);
        g_string_append(folded, lower);
    }
    return g_string_free(folded, false);
}

char *host_name_to_ascii(const char *host)
{
    if (!g_utf8_validate(host, -1, NULL))
        return NULL;
    for (const char *at = host; *at; at = g_utf8_next_char(at))
        if (!has_certain_form(g_utf8_get_char(at)))
            return NULL;
    g_autofree char *folded = fold_case(host);
    /* GLib drops a final dot, however it is spelled, unless a label follows. */
    g_autofree char *extended = g_strconcat(folded, SPARE_LABEL, NULL);
    char *ascii = g_hostname_to_ascii(extended);
    if (ascii)
        ascii[strlen(ascii) - strlen(SPARE_LABEL)] = '\0';
    return ascii;
}

static char *canonical_ipv6(const char *host, const char **cause)
{
    const size_t length = strlen(host);
    const bool has_brackets = host[0] == '[' && host[length - 1] == ']';
    g_autofree char *bare = has_brackets ? g_strndup(host + 1, length - 2) : g_strdup(host);
    struct in6_addr address;
    if (inet_pton(AF_INET6, bare, &address) != 1)
        return refuse(cause, "is not a valid IPv6 address");

    char text[INET6_ADDRSTRLEN];
    if (IN6_IS_ADDR_V4MAPPED(&address))
        return g_strdup(
            inet_ntop(AF_INET, address.s6_addr + IPV4_IN_IPV6_OFFSET, text, sizeof text));
    return g_strdup(inet_ntop(AF_INET6, &address, text, sizeof text));
}

/* A browser takes any host that ends in such a label for an address: 0x7f.1 is 127.0.0.1. */
static bool is_number(const char *label)
{
    if (label[0] == '0' && label[1] == 'x')
        return label[2 + strspn(label + 2, G_CSET_DIGITS "abcdef")] == '\0';
    return label[strspn(label, G_CSET_DIGITS)] == '\0';
}

/* Punycode is valid if it spells a name that needed it, in the form that a browser would send. */
static bool is_valid_punycode(const char *label, size_t length)
{
    g_autofree char *ascii = g_strndup(label, length);
    g_autofree char *name = g_hostname_to_unicode(ascii);
    if (!name || g_str_is_ascii(name) || !g_utf8_validate(name, -1, NULL))
        return false;
    for (const char *at = name; *at; at = g_utf8_next_char(at))
        if (g_unichar_iscntrl(g_utf8_get_char(at)))
            return false;
    g_autofree char *normal = g_utf8_normalize(name, -1, G_NORMALIZE_NFKC);
    return strcmp(normal, name) == 0 && !g_unichar_ismark(g_utf8_get_char(name));
}

/* Why a lower-case name without its final dot is no host, or NULL if it is one. */
static const char *name_fault(const char *name, bool had_final_dot)
{
    if (strlen(name) > NAME_MAX_BYTES)
        return "is longer than 253 characters";
    const char *label = name;
    for (;;) {
        size_t length = 0;
        while (g_ascii_isalnum(label[length]) || label[length] == '-' || label[length] == '_')
            length++;
        if (label[length] != '.' && label[length] != '\0')
            return "may hold only letters, digits, dots, - and _";
        if (length == 0 || length > LABEL_MAX_BYTES)
            return "needs 1 to 63 characters before, between and after its dots";
        if (g_str_has_prefix(label, PUNYCODE_PREFIX) && !is_valid_punycode(label, length))
            return "is not valid punycode";
        if (label[length] == '\0')
            break;
        label += length + 1;
    }
    struct in_addr address;
    if (is_number(label) && (had_final_dot || inet_pton(AF_INET, name, &address) != 1))
        return "ends in a number, but is not a plain IPv4 address such as 192.0.2.1";
    return NULL;
}

char *host_name_canonical(const char *host, const char **cause)
{
    if (host[0] == '\0')
        return refuse(cause, "is missing");
    if (host[0] == '[' || strchr(host, ':'))
        return canonical_ipv6(host, cause);

    g_autofree char *name =
        g_str_is_ascii(host) ? g_ascii_strdown(host, -1) : host_name_to_ascii(host);
    if (!name)
        return refuse(cause, "has no certain international form; write it in punycode (xn--)");
    const bool has_final_dot = g_str_has_suffix(name, ".");
    if (has_final_dot)
        name[strlen(name) - 1] = '\0';
    const char *fault = name_fault(name, has_final_dot);
    return fault ? refuse(cause, fault) : g_steal_pointer(&name);
}
