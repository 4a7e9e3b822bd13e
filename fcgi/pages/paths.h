/* The addresses of pages. A path starts with "/" and leaves out the base URL's sub-directory, as
 * response_see_other() wants it; href() makes it fit for a page. Results live with the request. */
#pragma once

#include "server/request.h"

const char *href(Request *request, const char *path);
/* Adds a query field, unless the value is NULL or "". */
const char *path_with(Request *request, const char *path, const char *name, const char *value);
/* Adds those of the NULL-terminated `names` that the request's own query has. */
const char *path_keeping(Request *request, const char *path, const char *const *names);

/* A link's page, or one below it such as "/edit". */
const char *path_of_link(Request *request, const char *key, const char *below);
/* The login page, and from there on to the link. */
const char *path_to_follow(Request *request, const char *key);

const char *short_url(Request *request, const char *key);
/* The short URL as people read it: unescaped, and without its scheme. */
const char *short_label(Request *request, const char *key);
