/* Finding and describing links in YOURLS's terms. */
#include "api/yourls_links.h"

#include "links/change.h"
#include "links/destination.h"
#include "links/short_url.h"

#include <string.h>

const char *yourls_link_key(Request *request, const char *code_or_url, Problem *problem)
{
    char *key = NULL;
    if (strstr(code_or_url, "://"))
        key = short_url_key(code_or_url);
    else if (link_code_is_possible(code_or_url))
        key = link_key_new(NULL, code_or_url);
    if (!key)
        problem_set(problem, PROBLEM_NOT_FOUND, "that is not a short link of this service");
    return key ? request_keep(request, key) : NULL;
}

Link *yourls_link_get(Request *request, const char *code_or_url, Problem *problem)
{
    const char *key = yourls_link_key(request, code_or_url, problem);
    return key ? link_get(request->user.id, key, problem) : NULL;
}

GPtrArray *yourls_links_range(LinkQuery query, int start, int limit, Problem *problem)
{
    g_autoptr(GPtrArray) links = link_array_new();
    g_autofree char *cursor = NULL;
    for (int seen = 0; seen < start + limit;) {
        g_auto(LinkPage) page = {0};
        query.limit = MIN(start + limit - seen, LINK_PAGE_MAX);
        query.cursor = cursor;
        if (!links_list(&query, &page, problem))
            return NULL;
        for (unsigned i = 0; i < page.links->len; i++, seen++)
            if (seen >= start)
                g_ptr_array_add(links, link_copy(page.links->pdata[i]));
        g_free(cursor);
        cursor = g_steal_pointer(&page.next_cursor);
        if (!cursor)
            break;
    }
    return g_steal_pointer(&links);
}

GPtrArray *yourls_links_to(const Request *request, const char *url, Problem *problem)
{
    /* Links hold the checked form. One to a blocked host is not handed out again. */
    Problem refusal = {0};
    g_autofree char *stored = destination_check(url, "url", true, &refusal);
    if (!stored)
        return link_array_new();
    const LinkQuery query = {.owner_id = request->user.id, .url = stored};
    return yourls_links_range(query, 0, LINK_PAGE_MAX, problem);
}

const char *yourls_short_url(Request *request, const Link *link)
{
    return request_keep(request, link_key_short_url(link->key));
}

void yourls_put_title(json_object *fields, const char *title)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (; *title; title++)
        if (!g_ascii_isspace(*title))
            g_string_append_c(line, *title);
        else if (!g_ascii_isspace(title[1]))
            g_string_append_c(line, ' ');
    json_put_text(fields, "title", g_strstrip(line->str));
}
