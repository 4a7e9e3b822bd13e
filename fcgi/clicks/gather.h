/* Adding up clicks by link, in bounded memory. When there are too many links, a pass keeps those
 * with the lowest keys, and the next pass reads the same records for the keys after them. */
#pragma once

#include "clicks/segment.h"
#include "store/click_links.h"

typedef struct Gather Gather;
Gather *gather_new(Fold fold);
/* Starts a pass over the keys above `after`, which it borrows. */
void gather_begin_pass(Gather *gather, const char *after);
void gather_segment(Gather *gather, SegmentReader *reader);
/* The LinkClicks in key order. The array is the caller's, and the items stay the gather's. */
GPtrArray *gather_links(const Gather *gather);
/* Whether keys were left for another pass. */
bool gather_has_more(const Gather *gather);
/* Frees the pass's links. */
void gather_end_pass(Gather *gather);
void gather_free(Gather *gather);
