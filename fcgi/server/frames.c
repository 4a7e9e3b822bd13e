#include "server/frames.h"

#include <fastcgi.h>
#include <string.h>

FramesState frames_inspect(const uint8_t *bytes, size_t length)
{
    FramesState state = FRAMES_PARTIAL;
    int expected = FCGI_BEGIN_REQUEST;
    FCGI_Header first = {0};

    for (size_t offset = 0; offset + FCGI_HEADER_LEN <= length;) {
        FCGI_Header header;
        memcpy(&header, bytes + offset, sizeof header);
        if (offset == 0)
            first = header;
        /* libfcgi would skip a record of another request, and then wait. */
        if (header.version != FCGI_VERSION_1 || header.type != expected ||
            header.requestIdB0 != first.requestIdB0 || header.requestIdB1 != first.requestIdB1 ||
            !(header.requestIdB0 | header.requestIdB1))
            return FRAMES_FOREIGN;

        const size_t content_length = (size_t)header.contentLengthB1 << 8 | header.contentLengthB0;
        /* libfcgi would take the padding of these for the next header. */
        if (header.paddingLength > 0 && (content_length == 0 || expected == FCGI_BEGIN_REQUEST))
            return FRAMES_FOREIGN;
        offset += FCGI_HEADER_LEN + content_length + header.paddingLength;
        if (offset > length)
            break;
        if (expected == FCGI_BEGIN_REQUEST) {
            expected = FCGI_PARAMS;
        } else if (content_length == 0 && expected == FCGI_PARAMS) {
            expected = FCGI_STDIN;
            state = FRAMES_HEADERS;
        } else if (content_length == 0) {
            return FRAMES_WHOLE;
        }
    }
    return state;
}
