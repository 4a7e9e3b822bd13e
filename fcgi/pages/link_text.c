/* A link's lists as plain text. */
#include "pages/link_text.h"

#include "pages/html.h"

static void add_item(GString *list, const char *before, const char *item)
{
    if (item)
        g_string_append_printf(list, "%s%s%s", list->len ? ", " : "", before, item);
}

const char *link_text_tags(Request *request, const Link *link)
{
    return request_keep(request, g_strjoinv(", ", link->tags));
}

const char *link_text_viewers(Request *request, const Link *link)
{
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < link->controls.viewer_count; i++)
        add_item(list, "", link->controls.viewers[i].name);
    return request_keep(request, g_string_free(list, false));
}

const char *link_text_condition(Request *request, const LinkRule *rule)
{
    GString *list = g_string_new(NULL);
    add_item(list, "on ", rule->device);
    add_item(list, "speaking ", rule->language);
    add_item(list, "in ", rule->country);
    if (!list->len)
        g_string_append(list, "everybody");
    add_item(list, "weight ", rule->weight ? text_number(request, rule->weight) : NULL);
    return request_keep(request, g_string_free(list, false));
}
