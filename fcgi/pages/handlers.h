/* The handlers that the route table names. Those with a verb answer a POST. */
#pragma once

#include "server/route.h"

Handler page_asset, page_favicon;
