/* What the pages of one link share. */
#pragma once

#include "model/link.h"
#include "pages/html.h"

/* The caller's own links; for an admin, everybody's. */
UserId link_page_scope(const Request *request);
/* The live link that the request's path names. The caller frees it. */
Link *link_page_load(Request *request, Problem *problem);
/* Begins a narrow page below the link's own, such as its edit form. */
Page link_page_begin_below(Request *request, const Link *link, const char *title,
                           const Problem *refusal);
/* The main button of such a page, and the way back. It closes the form. */
void link_page_end_form(Page *page, const Link *link, const char *label);
