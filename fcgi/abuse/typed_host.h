/* A host as an admin types or pastes it. */
#pragma once

#include "support/problem.h"

/* A host name, an IP address or a URL's host, in the form of host_name_canonical(). The field at
 * fault is "host". The caller frees it. */
char *typed_host_parse(const char *text, Problem *problem);
