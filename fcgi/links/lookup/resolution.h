/* Finding the link that a typed code means: the exact key, then the lower-case one if that is an
 * alias, then the same without a trailing mark from a sentence. It goes on only past an absent
 * key. The caller supplies each entry, so that it can gather the reads of many requests. */
#pragma once

#include "model/link_entry.h"

typedef struct {
    char *wanted;     /* the key to feed next; NULL when it is settled */
    LinkEntry *entry; /* the result: a link, or NULL for none */

    char *typed;
    uint8_t step;
    uint8_t marks_dropped;
} Resolution;

/* Takes over `key`, whose code must be possible. */
void resolution_start(Resolution *resolution, char *key);
/* `entry` is that of `wanted`. */
void resolution_feed(Resolution *resolution, LinkEntry *entry);
/* Settles it by itself, waiting for the backends. */
bool resolution_finish(Resolution *resolution, Problem *problem);
void resolution_clear(Resolution *resolution);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Resolution, resolution_clear)
