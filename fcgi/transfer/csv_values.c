#include "transfer/csv_values.h"

#include "support/settings.h"

#include <string.h>

enum {
    COUNT_MAX_DIGITS = 18,
};

bool csv_value_is_absent(const char *cell)
{
    static const char *const words[] = {"",     "-",   "–",    "—",     "n/a",  "na",
                                        "#n/a", "nan", "null", "never", "none", "\\N"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        if (g_ascii_strcasecmp(cell, words[i]) == 0)
            return true;
    }
    return false;
}

static bool is_thousands_separator(gunichar character)
{
    return character == ',' || character == '.' || character == '\'' || character == 0x2019 ||
           g_unichar_isspace(character);
}

/* A spreadsheet saves a number in a narrow column as 5.6789E+04. */
static bool read_exponent_form(const char *cell, int64_t *count)
{
    g_autofree char *text = g_strdelimit(g_strdup(cell), ",", '.');
    char *end = NULL;
    const double number = g_ascii_strtod(text, &end);

    if (*end || !g_ascii_isdigit(*text) || number > 1e15)
        return false;
    *count = (int64_t)number;
    return (double)*count == number;
}

bool csv_count_read(const char *cell, int64_t *count)
{
    if (strcasestr(cell, "e+"))
        return read_exponent_form(cell, count);

    size_t group = strspn(cell, G_CSET_DIGITS);
    const bool may_have_groups = group <= 3 && *cell != '0';
    const gunichar separator = g_utf8_get_char(cell + group);
    size_t digits = 0;

    *count = 0;
    while (group > 0 && (digits += group) <= COUNT_MAX_DIGITS) {
        for (; group > 0; group--)
            *count = *count * 10 + g_ascii_digit_value(*cell++);
        if (!*cell)
            return true;
        /* Clicks are whole, so 1.234 can only be over a thousand. */
        const char *next = g_utf8_next_char(cell);
        group = strspn(next, G_CSET_DIGITS);
        if (!may_have_groups || group != 3 || g_utf8_get_char(cell) != separator ||
            !is_thousands_separator(separator))
            return (*cell == '.' || *cell == ',') && next[strspn(next, "0")] == '\0';
        cell = next;
    }
    return false;
}

json_object *csv_tags_read(const char *cell)
{
    Problem unread;
    json_object *tags =
        g_str_has_prefix(cell, "[") ? json_parse(cell, strlen(cell), &unread) : NULL;
    if (tags)
        return tags;

    g_auto(GStrv) names = g_strsplit_set(cell, strchr(cell, '|') ? "|\r\n" : ",;\r\n", -1);
    tags = json_object_new_array_ext((int)g_strv_length(names) + 1);
    for (char **name = names; *name; name++) {
        if (*g_strstrip(*name))
            json_object_array_add(tags, json_object_new_string(*name));
    }
    return tags;
}

char *csv_tags_write(GStrv tags)
{
    bool is_plain = true;
    for (char **tag = tags; *tag; tag++)
        is_plain &= !strpbrk(*tag, "|,;[");
    if (is_plain)
        return g_strjoinv(", ", tags);

    g_autoptr(json_object) array = json_object_new_array();
    for (char **tag = tags; *tag; tag++)
        json_object_array_add(array, json_object_new_string(*tag));
    return g_strdup(json_text(array));
}

char *csv_path_read(const char *path)
{
    const char *folder = settings->base.path + (*settings->base.path == '/');

    path += *path == '/';
    if (*folder && g_str_has_prefix(path, folder) && path[strlen(folder)] == '/')
        path += strlen(folder) + 1;
    return g_strndup(path, strlen(path) - g_str_has_suffix(path, "/"));
}

char *csv_short_url_read(const char *cell, char **host)
{
    const char *scheme_end = strstr(cell, "://");
    const char *authority = scheme_end ? scheme_end + strlen("://") : cell;
    const size_t length = strcspn(authority, "/?#");
    const bool has_host = scheme_end || (authority[length] == '/' && memchr(cell, '.', length));
    const char *path = has_host ? authority + length : cell;
    g_autofree char *escaped = g_strndup(path, strcspn(path, "?#"));
    g_autofree char *decoded = g_uri_unescape_string(escaped, NULL);

    *host = has_host ? g_strndup(authority, strcspn(authority, ":/?#")) : NULL;
    return csv_path_read(decoded ? decoded : escaped);
}
