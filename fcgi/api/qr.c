/* GET /links/{code}/qr.svg and qr.png. */
#include "api/handlers.h"

#include "links/change.h"
#include "links/qr.h"
#include "server/response.h"

static bool reply_with_qr(Request *request, QrWriter *write, const char *content_type,
                          Problem *problem)
{
    QrStyle style;
    if (!qr_style_parse(request_text(request, "size"), request_text(request, "margin"),
                        request_text(request, "correction"), &style, problem))
        return false;
    g_autoptr(Link) link = link_get(request->user.id, request_link_key(request), problem);
    if (!link)
        return false;
    g_autofree char *short_url = link_key_short_url(link->key);
    return write(response_start(request, 200, content_type), short_url, &style, problem);
}

bool api_link_qr_svg(Request *request, Problem *problem)
{
    return reply_with_qr(request, qr_write_svg, "image/svg+xml", problem);
}

bool api_link_qr_png(Request *request, Problem *problem)
{
    return reply_with_qr(request, qr_write_png, "image/png", problem);
}
