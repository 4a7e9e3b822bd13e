/* The actions of yourls-api.php. Each acts for request->user, on that owner's links only. */
#pragma once

#include "api/yourls_reply.h"
#include "model/link.h"

/* Fills the reply, also for the failures that YOURLS has words for. After any other it returns
 * false, with the reply untouched. */
typedef bool YourlsAction(Request *request, YourlsReply *reply, Problem *problem);

YourlsAction yourls_shorturl;

YourlsAction yourls_expand;
YourlsAction yourls_url_stats;
YourlsAction yourls_stats;
YourlsAction yourls_db_stats;
YourlsAction yourls_version;

/* What plugins add to YOURLS. */
YourlsAction yourls_update;
YourlsAction yourls_delete;
YourlsAction yourls_geturl;
YourlsAction yourls_change_keyword;
