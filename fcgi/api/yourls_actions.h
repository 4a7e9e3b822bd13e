/* The actions of yourls-api.php. Each acts for request->user, on that owner's links only. */
#pragma once

#include "api/yourls_reply.h"
#include "model/link.h"

/* Fills the reply, also for the failures that YOURLS has words for. After any other it returns
 * false, with the reply untouched. */
typedef bool YourlsAction(Request *request, YourlsReply *reply, Problem *problem);

/* A request on its way through. */
typedef struct {
    Request *request;
    bool is_authenticated;
    bool can_write;
    YourlsReply reply;
    Problem problem; /* set in place of the reply */
} YourlsCall;

/* action=shorturl, for calls that share a commit. */
void yourls_shorturl_all(YourlsCall *const *calls, size_t count);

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
