/* The link form's campaign builder. */
#include "pages/utm.h"

#include "links/destination.h"
#include "pages/form.h"
#include "pages/parts.h"

#include <string.h>

static const Input parameters[] = {
    {.name = "utm_source", .label = "Source", .placeholder = "newsletter"},
    {.name = "utm_medium", .label = "Medium", .placeholder = "email"},
    {.name = "utm_campaign", .label = "Campaign", .placeholder = "open-day"},
    {.name = "utm_term", .label = "Term"},
    {.name = "utm_content", .label = "Content"},
};

void utm_write_inputs(Page *page)
{
    bool is_used = false;
    for (size_t i = 0; i < G_N_ELEMENTS(parameters); i++)
        is_used |= *form_text(page->request, parameters[i].name) != '\0';

    begin_fold(page, "Campaign", "UTM parameters", is_used);
    html(page, "<div class=\"grid\">");
    for (size_t i = 0; i < G_N_ELEMENTS(parameters); i++)
        form_input(page, parameters[i]);
    html(page, "</div><p class=\"hint\">What you fill in is written into the destination, in "
               "place of a parameter of the same name.</p>");
    end_fold(page);
}

static void remove_parameter(GString *url, const char *name)
{
    size_t length = strlen(name);
    size_t at = strcspn(url->str, "?#");
    while (url->str[at] == '?' || url->str[at] == '&') {
        const char *pair = url->str + at + 1;
        size_t pair_length = strcspn(pair, "&#");
        if (strcspn(pair, "=&#") == length && strncmp(pair, name, length) == 0)
            g_string_erase(url, (gssize)at + 1, (gssize)pair_length + (pair[pair_length] == '&'));
        else
            at += 1 + pair_length;
    }
}

const char *utm_apply(Request *request, const char *url)
{
    for (size_t i = 0; i < G_N_ELEMENTS(parameters); i++) {
        const char *name = parameters[i].name;
        g_autofree char *value = g_strstrip(g_strdup(form_text(request, name)));
        g_autofree char *trimmed = g_strstrip(g_strdup(url));
        if (!*value || !*trimmed)
            continue;
        g_autoptr(GString) rest = g_string_new(trimmed);
        remove_parameter(rest, name);
        g_autofree char *escaped = g_uri_escape_string(value, NULL, false);
        url = request_keep(request, destination_add_query(
                                        rest->str, text_format(request, "%s=%s", name, escaped)));
    }
    return url;
}
