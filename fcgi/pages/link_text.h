/* A link's lists as plain text. Results live with the request. */
#pragma once

#include "model/link.h"
#include "server/request.h"

/* Both are separated by commas, as forms take them. */
const char *link_text_tags(Request *request, const Link *link);
const char *link_text_viewers(Request *request, const Link *link);
/* Whom a rule catches, such as "ios, in DE, weight 3". */
const char *link_text_condition(Request *request, const LinkRule *rule);
