/* The form that makes or edits a link. `link` is NULL for a new one. */
#pragma once

#include "model/link.h"
#include "pages/html.h"

/* The destination and the button beside it, which are all that an anonymous visitor gets. */
void link_form_write_destination(Page *page, const Link *link);
/* Everything else, folded away unless it is in use or at fault. */
void link_form_write_options(Page *page, const Link *link);

/* The posted form as the fields of links/fields.h. It holds only what differs from what the form
 * first showed, so an edit leaves alone what its author did not touch. The caller frees it. */
json_object *link_form_read(Request *request, Problem *problem);
