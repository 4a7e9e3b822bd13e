/* Finding and describing links in YOURLS's terms. */
#pragma once

#include "links/list.h"
#include "server/request.h"

/* The key that a bare code or a whole short URL names. It lives as long as the request. */
const char *yourls_link_key(Request *request, const char *code_or_url, Problem *problem);
/* The caller's link of that name. The caller frees it. */
Link *yourls_link_get(Request *request, const char *code_or_url, Problem *problem);
/* The caller's links to a destination, newest first, up to LINK_PAGE_MAX. The caller frees it. */
GPtrArray *yourls_links_to(const Request *request, const char *url, Problem *problem);
/* Up to `limit` links of a list, after the first `start`. The caller frees it. */
GPtrArray *yourls_links_range(LinkQuery query, int start, int limit, Problem *problem);

/* It lives as long as the request. */
const char *yourls_short_url(Request *request, const Link *link);
/* Adds a title to a link's fields, on one line: bookmarklets send a page's with its line breaks. */
void yourls_put_title(json_object *fields, const char *title);
