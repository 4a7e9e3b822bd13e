/* Undoing what YOURLS did to the text that it stored. The caller frees the results. */
#pragma once

#include <glib.h>

/* Before 1.8 YOURLS sent UTF-8 over a latin1 connection, so that "é" now reads as "Ã©". This gives
 * the text that YOURLS showed, and leaves alone any text that cannot have come about that way. */
char *yourls_text_repair(const char *text);
/* Decodes HTML character references once, as a browser did with titles. */
char *yourls_text_decode_entities(const char *text);
