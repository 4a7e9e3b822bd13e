/* GET /-/openapi.json: the embedded description of the API, with this site as its server. */
#include "api/handlers.h"

#include "server/response.h"
#include "support/embed.h"
#include "support/settings.h"

EMBED(openapi_document, "fcgi/api/assets/openapi.json");

bool api_openapi(Request *request, Problem *problem)
{
    json_object *document =
        json_parse(openapi_document, openapi_document_end - openapi_document, problem);
    g_assert(document);
    json_object *server = json_object_array_get_idx(json_object_object_get(document, "servers"), 0);
    json_put_text(server, "url", settings->site.base_url);
    /* So that viewers and client generators on other sites can load it. */
    response_header(request, "Access-Control-Allow-Origin", "*");
    return response_json(request, 200, document);
}
