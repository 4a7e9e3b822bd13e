/* Recognising this service's own short links, which as destinations would make chains and loops. */
#pragma once

#include <stdbool.h>

/* For an http or https URL. `host` is canonical, and `tail` is all that follows the port. The code
 * need not exist, since somebody could create it later. */
bool destination_is_own_link(const char *host, int port, const char *tail);
