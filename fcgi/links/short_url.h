/* Reading a short URL that somebody pasted or a client sent. */
#pragma once

/* The key that it names, which the caller frees; NULL unless it is a short URL of this service.
 * The scheme and the port are ignored, since people keep short URLs from before a move to https. */
char *short_url_key(const char *url);
