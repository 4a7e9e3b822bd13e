/* The link form's list of rules. Its buttons post the form back, so it needs no JavaScript. */
#pragma once

#include "model/link.h"
#include "pages/html.h"

void rules_editor_write(Page *page, const LinkControls *controls);
/* Whether the form came by a button that adds, moves or removes a row, and is not to be saved. */
bool rules_editor_is_rearranging(const Request *request);

/* The JSON for the field `rules`, or "" for none. They are equal while nothing is touched. */
const char *rules_editor_stored(Request *request, const LinkControls *controls);
const char *rules_editor_posted(Request *request);
