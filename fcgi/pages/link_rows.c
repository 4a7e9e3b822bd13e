/* Links as the rows of a list. */
#include "pages/link_rows.h"

#include "pages/form.h"
#include "pages/parts.h"
#include "pages/paths.h"
#include "pages/times.h"

enum {
    EXCERPT_CHARACTERS = 160,
};

static void write_row(Page *page, const Link *link, const LinkRowStyle *style, bool is_ticked)
{
    Request *request = page->request;
    const char *label = short_label(request, link->key);
    html(page, "<li>");
    if (style->is_selectable)
        html(page, "<input type=\"checkbox\" name=\"key\" value=\"%s\" aria-label=\"Select %s\"%s>",
             link->key, label, is_ticked ? " checked" : "");

    html(page, "<div class=\"about\"><div class=\"row\"><a class=\"short\" href=\"%s\">%s</a> ",
         href(request, path_of_link(request, link->key, "")), label);
    write_link_badges(page, link);
    write_tags(page, link, style->list_path);
    html(page, "</div><span class=\"clip muted\">");
    if (*link->title)
        html(page, "<bdi class=\"title\">%s</bdi> ",
             text_excerpt(request, link->title, EXCERPT_CHARACTERS));
    html(page, "%s</span></div><span class=\"date%s\">",
         text_excerpt(request, link->url, EXCERPT_CHARACTERS),
         style->owner_names ? "" : " optional");
    if (style->owner_names)
        html(page, "<bdi>%s</bdi> · ",
             text_excerpt(request, g_hash_table_lookup(style->owner_names, &link->owner_id), 20));
    html(page, "%s</span> <span class=\"number\">%s <span>%s</span></span><span class=\"row\">",
         time_date(page, link->created_at), text_number(request, link->totals.clicks),
         link->totals.clicks == 1 ? "click" : "clicks");
    if (!link->deleted_at) {
        write_copy_button(page, short_url(request, link->key), false);
        html(page, "<a class=\"button small\" href=\"%s\" aria-label=\"Edit %s\">Edit</a>",
             href(request, path_of_link(request, link->key, "/edit")), label);
    }
    html(page, "</span></li>\n");
}

void link_rows_write(Page *page, const GPtrArray *links, const LinkRowStyle *style)
{
    const char **ticked = form_values(page->request, &page->request->form, "key");
    html(page, "<ul class=\"links\">");
    for (guint i = 0; i < links->len; i++) {
        const Link *link = links->pdata[i];
        write_row(page, link, style, g_strv_contains(ticked, link->key));
    }
    html(page, "</ul>");
}
