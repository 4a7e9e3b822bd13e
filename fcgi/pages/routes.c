/* The web app's rows of the route table. */
#include "pages/routes.h"

#include "pages/handlers.h"

const Route page_routes[] = {
    {HTTP_GET, "/favicon.ico", page_favicon, ACCESS_OPEN, LANE_LOOP},
    {HTTP_GET, "/-/assets/{name}", page_asset, ACCESS_OPEN, LANE_LOOP},
    {0},
};
