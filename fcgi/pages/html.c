/* The escaping writer, and the text that pages put through it. */
#include "pages/html.h"

#include "pages/field_labels.h"

#include <inttypes.h>

void html(Page *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(page->out, markup);
}

void html_attribute(Page *page, const char *name, const char *value)
{
    if (value)
        html(page, " %s=\"%s\"", name, value);
}

void html_flag(Page *page, const char *name, bool is_set)
{
    if (is_set)
        html(page, " %s", name);
}

const char *text_format(Request *request, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return request_keep(request, text);
}

const char *text_number(Request *request, int64_t number)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%" PRId64, number);
    gssize first_digit = number < 0 ? 1 : 0;
    for (gssize at = (gssize)text->len - 3; at > first_digit; at -= 3)
        g_string_insert_c(text, at, ',');
    return request_keep(request, g_string_free(text, false));
}

const char *text_count(Request *request, int64_t number, const char *noun)
{
    return text_format(request, "%s %s%s", text_number(request, number), noun,
                       number == 1 ? "" : "s");
}

const char *text_excerpt(Request *request, const char *text, long limit)
{
    if (g_utf8_strlen(text, -1) <= limit)
        return text;
    int bytes = (int)(g_utf8_offset_to_pointer(text, limit - 1) - text);
    return text_format(request, "%.*s…", bytes, text);
}

const char *text_sentence(Request *request, const char *words)
{
    if (!*words)
        return words;
    words = with_field_labels(request, words);
    return text_format(request, "%c%s%s", g_ascii_toupper(*words), words + 1,
                       g_str_has_suffix(words, ".") ? "" : ".");
}
