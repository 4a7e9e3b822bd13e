/* Serves the embedded assets. */
#include "pages/assets.h"

#include "pages/handlers.h"
#include "server/response.h"
#include "support/embed.h"

#include <pthread.h>
#include <string.h>

EMBED(asset_style, "fcgi/pages/assets/linklet.css");
EMBED(asset_script, "fcgi/pages/assets/linklet.js");
EMBED(asset_icon, "fcgi/pages/assets/icon.svg");
EMBED(asset_favicon, "fcgi/pages/assets/favicon.ico");

typedef struct {
    const char *name;
    const char *type;
    const char *start;
    const char *end;
} Asset;

static const Asset assets[] = {
    {"linklet.css", "text/css; charset=utf-8", asset_style, asset_style_end},
    {"linklet.js", "text/javascript; charset=utf-8", asset_script, asset_script_end},
    {"icon.svg", "image/svg+xml", asset_icon, asset_icon_end},
    {"favicon.ico", "image/x-icon", asset_favicon, asset_favicon_end},
};

static char version[13];

static gssize asset_size(const Asset *asset)
{
    return asset->end - asset->start;
}

static void compute_version(void)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    for (size_t i = 0; i < G_N_ELEMENTS(assets); i++)
        g_checksum_update(checksum, (const guchar *)assets[i].start, asset_size(&assets[i]));
    g_strlcpy(version, g_checksum_get_string(checksum), sizeof version);
}

const char *assets_version(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, compute_version);
    return version;
}

static bool send_asset(Request *request, const char *name, Problem *problem)
{
    for (const Asset *asset = assets; asset < assets + G_N_ELEMENTS(assets); asset++) {
        if (strcmp(asset->name, name) != 0)
            continue;
        g_string_append_len(response_start(request, 200, asset->type), asset->start,
                            asset_size(asset));
        /* During an upgrade, an old worker may be asked for the new version's URL. */
        bool is_current = strcmp(request_text(request, "v"), assets_version()) == 0;
        response_header(request, "Cache-Control",
                        is_current ? "public, max-age=31536000, immutable"
                                   : "public, max-age=3600");
        return true;
    }
    return problem_set(problem, PROBLEM_NOT_FOUND, "no such asset");
}

bool page_asset(Request *request, Problem *problem)
{
    return send_asset(request, request->argument, problem);
}

bool page_favicon(Request *request, Problem *problem)
{
    return send_asset(request, "favicon.ico", problem);
}
