/* Answering someone who follows a short link. */
#pragma once

#include "model/link_entry.h"
#include "server/route.h"

/* For the event loop. The key that the path names, or NULL if no link can have it. */
char *visit_key(const Request *request);
bool visit_is_preview(const Request *request);
/* False while this worker cannot tell which domains and bans there are. */
bool visit_check_policy(const Request *request, Problem *problem);
/* Builds the reply for `entry`, which is NULL for no link, if that needs no backend. */
bool visit_answer_from_cache(Request *request, const LinkEntry *entry);

/* These may wait for the backends. */
Handler visit_link;
Handler visit_by_name; /* on the main domain, where the session is, for a link on any */
Handler visit_preview;
Handler visit_domain_home;
/* For a path that the API has too. False with PROBLEM_NOT_FOUND unless it was imported as a code.
 */
Handler visit_shadowed_link;
