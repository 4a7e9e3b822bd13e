#include "transfer/yourls_text.h"

#include <stdbool.h>
#include <string.h>

enum {
    REFERENCE_MAX_BYTES = 10,
    FIRST_LATIN1_ENTITY = 0xA0,
};

static const char *const latin1_entities[] = {
    "nbsp",   "iexcl",  "cent",   "pound",  "curren", "yen",    "brvbar", "sect",   "uml",
    "copy",   "ordf",   "laquo",  "not",    "shy",    "reg",    "macr",   "deg",    "plusmn",
    "sup2",   "sup3",   "acute",  "micro",  "para",   "middot", "cedil",  "sup1",   "ordm",
    "raquo",  "frac14", "frac12", "frac34", "iquest", "Agrave", "Aacute", "Acirc",  "Atilde",
    "Auml",   "Aring",  "AElig",  "Ccedil", "Egrave", "Eacute", "Ecirc",  "Euml",   "Igrave",
    "Iacute", "Icirc",  "Iuml",   "ETH",    "Ntilde", "Ograve", "Oacute", "Ocirc",  "Otilde",
    "Ouml",   "times",  "Oslash", "Ugrave", "Uacute", "Ucirc",  "Uuml",   "Yacute", "THORN",
    "szlig",  "agrave", "aacute", "acirc",  "atilde", "auml",   "aring",  "aelig",  "ccedil",
    "egrave", "eacute", "ecirc",  "euml",   "igrave", "iacute", "icirc",  "iuml",   "eth",
    "ntilde", "ograve", "oacute", "ocirc",  "otilde", "ouml",   "divide", "oslash", "ugrave",
    "uacute", "ucirc",  "uuml",   "yacute", "thorn",  "yuml",
};

static const struct {
    const char *name;
    gunichar character;
} other_entities[] = {
    {"amp", '&'},      {"lt", '<'},       {"gt", '>'},       {"quot", '"'},     {"apos", '\''},
    {"ndash", 0x2013}, {"mdash", 0x2014}, {"lsquo", 0x2018}, {"rsquo", 0x2019}, {"ldquo", 0x201C},
    {"rdquo", 0x201D}, {"bull", 0x2022},  {"euro", 0x20AC},  {"trade", 0x2122}, {"hellip", 0x2026},
};

/* MySQL's latin1 is windows-1252, with the five gaps filled by the controls of those numbers. */
static bool append_latin1(GString *bytes, const char *at)
{
    const gunichar character = g_utf8_get_char(at);
    if (character <= 0xFF) {
        g_string_append_c(bytes, (char)character);
        return true;
    }
    g_autofree char *byte =
        g_convert(at, g_utf8_next_char(at) - at, "windows-1252", "UTF-8", NULL, NULL, NULL);
    g_string_append(bytes, byte ? byte : "");
    return byte && *byte;
}

char *yourls_text_repair(const char *text)
{
    if (g_str_is_ascii(text) || !g_utf8_validate(text, -1, NULL))
        return g_strdup(text);

    g_autoptr(GString) bytes = g_string_new(NULL);
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        if (!append_latin1(bytes, at))
            return g_strdup(text);
    }
    return g_strdup(g_utf8_validate(bytes->str, -1, NULL) ? bytes->str : text);
}

/* `name` is what stands between & and the semicolon. 0 if it is no reference. */
static gunichar referenced(const char *name)
{
    if (name[0] == '#') {
        const bool is_hex = g_ascii_tolower(name[1]) == 'x';
        guint64 number = 0;
        g_ascii_string_to_unsigned(name + 1 + is_hex, is_hex ? 16 : 10, 1, G_MAXINT32, &number,
                                   NULL);
        return g_unichar_validate(number) ? number : 0;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(other_entities); i++) {
        if (strcmp(name, other_entities[i].name) == 0)
            return other_entities[i].character;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(latin1_entities); i++) {
        if (strcmp(name, latin1_entities[i]) == 0)
            return FIRST_LATIN1_ENTITY + i;
    }
    return 0;
}

char *yourls_text_decode_entities(const char *text)
{
    GString *decoded = g_string_sized_new(strlen(text));

    while (*text) {
        const char *end =
            *text == '&' ? memchr(text, ';', strnlen(text, REFERENCE_MAX_BYTES)) : NULL;
        g_autofree char *name = end ? g_strndup(text + 1, end - text - 1) : NULL;
        const gunichar character = name ? referenced(name) : 0;
        if (character)
            g_string_append_unichar(decoded, character);
        else
            g_string_append_c(decoded, *text);
        text = character ? end + 1 : text + 1;
    }
    return g_string_free(decoded, FALSE);
}
