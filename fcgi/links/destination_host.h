/* Host names as browsers read them. The caller frees the results. */
#pragma once

#include "support/problem.h"

/* The one spelling to compare a host by: lower-case punycode without a final dot, or an IP address
 * in its shortest form, without brackets. NULL if a browser would refuse it, or might take it for
 * another host than this function does; `cause`, which may be NULL, then says why. */
char *host_name_canonical(const char *host, const char **cause);

/* An international name in punycode, final dot and all; NULL if it has no certain form. */
char *host_name_to_ascii(const char *host);
