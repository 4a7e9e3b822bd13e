/* Where links lead. A destination is stored as it was given, and is never decoded or normalised:
 * a browser ends up where it would with the long URL pasted in. The caller frees the results. */
#pragma once

#include "support/problem.h"

enum {
    DESTINATION_MAX_BYTES = 65535,
};

/* The cause that is given for a loop, which yourls-api.php has to tell from the others. */
#define DESTINATION_LOOP_CAUSE "is a short link of this service; use its destination instead"

/* The URL to store: `input` trimmed, with https:// before a bare host name. It refuses controls,
 * schemes outside links.schemes, hosts that clients read differently, this service's own short
 * links and blocked hosts. An import may also have any harmless scheme, a user name and an
 * escaped host, since those worked where it came from. */
char *destination_check(const char *input, const char *field, bool is_import, Problem *problem);

/* The ASCII Location for a stored URL: punycode for the host, and percent-escapes for the bytes
 * that a header cannot carry. It never fails. */
char *destination_location(const char *url);

/* `location` with a visitor's query after its own, before the fragment. */
char *destination_add_query(const char *location, const char *raw_query);

/* The host that a URL leads to, in the form of host_name_canonical(); NULL if it has none. */
char *destination_host(const char *url);
