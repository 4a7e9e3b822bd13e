/* The reader's own tags, offered as they type. */
#include "pages/tags.h"

#include "links/totals.h"

enum {
    TAGS_OFFERED = 200,
};

GStrv tags_read(Request *request, Problem *problem)
{
    return links_tags(request->user.id, TAGS_OFFERED, problem);
}

void tags_write_suggestions(Page *page, GStrv tags)
{
    html(page, "<datalist id=\"" TAG_SUGGESTIONS "\">");
    for (; *tags; tags++)
        html(page, "<option value=\"%s\"></option>", *tags);
    html(page, "</datalist>");
}
