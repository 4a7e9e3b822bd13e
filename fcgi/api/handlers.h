/* The handlers that answer programs. server/routes.c says where and to whom. */
#pragma once

#include "server/route.h"

Handler api_links_create, api_links_list, api_link_get, api_link_edit, api_link_delete,
    api_link_restore, api_link_stats, api_link_reset_stats, api_link_qr_svg, api_link_qr_png,
    api_yourls, api_openapi, api_health, api_readiness, api_metrics, api_robots;

/* api_links_create() for requests that share a commit. Each gets a reply or a problem. */
void api_links_create_all(Request *const *requests, Problem *problems, size_t count);
/* The same for api_yourls(), where each gets a reply. */
void api_yourls_all(Request *const *requests, size_t count);
/* Whether it is action=shorturl, with credentials that are quick to check. */
bool api_yourls_is_plain_create(const Request *request);
