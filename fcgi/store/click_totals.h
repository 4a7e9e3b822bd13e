/* Adding clicks to link_totals and owner_totals. */
#pragma once

#include "store/click_links.h"

/* Inside a transaction. `clicks` are in key order. */
bool click_totals_add(LinkClicks *const *clicks, size_t count, Problem *problem);
