/* The style sheet, the script and the icons, which are compiled into the binary. */
#pragma once

#include "server/request.h"

/* Changes with the assets' content. A URL that carries it as `v` may be cached for ever. */
const char *assets_version(void);
