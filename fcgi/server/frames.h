/* How much of a FastCGI request has arrived. libfcgi waits for what is missing, so the event loop
 * looks first, at the record headers alone. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef enum {
    FRAMES_PARTIAL,
    FRAMES_HEADERS, /* the parameters, but not all of the body */
    FRAMES_WHOLE,
    FRAMES_FOREIGN, /* not what a web server sends */
} FramesState;

FramesState frames_inspect(const uint8_t *bytes, size_t length);
