/* Who is at the other end of a request. Headers count only from site.trusted_proxies. */
#pragma once

#include "server/request.h"

bool client_load_proxies(Problem *problem);
/* The visitor's address as text, or "". Never log or store it. */
const char *client_address(Request *request);
/* Two capitals, or "" if unknown. */
void client_country(Request *request, char country[3]);
