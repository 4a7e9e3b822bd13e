/* The `links` table and each link's click totals. Arrays hold pointers to Link. */
#pragma once

#include "model/link.h"

typedef enum {
    LINK_READ_PLAIN = 0,
    LINK_READ_LOCKED = 1 << 0,
    LINK_READ_TOTALS = 1 << 1,
} LinkRead;

/* A table from key to Link, of those that exist: deleted links and pointers too. */
GHashTable *link_store_read(const char *const *keys, size_t count, LinkRead how, Problem *problem);
/* The same for an array of LinkPlace. */
GHashTable *link_store_read_places(const GArray *places, LinkRead how, Problem *problem);
/* Adds the totals to such a table of links. */
bool link_store_read_totals(GHashTable *links, Problem *problem);
/* PROBLEM_NOT_FOUND if there is no such row. */
Link *link_store_find(const char *key, LinkRead how, Problem *problem);

/* PROBLEM_TAKEN if any key exists. */
bool link_store_insert(GPtrArray *links, Problem *problem);
bool link_store_update(const Link *link, Problem *problem);
/* With its totals. */
bool link_store_remove(const char *key, Problem *problem);
/* Takes one of a limited link's clicks if there is one. `left` is how many then remain, or -1 if
 * there was none to take. */
bool link_store_use_click(const char *key, int64_t max_clicks, int64_t *left, Problem *problem);

/* Writes the links' totals rows. Without `overwrite`, a row that exists stays as it is. */
bool link_store_write_totals(const GPtrArray *links, bool overwrite, Problem *problem);
/* Locks the totals of links whose rows are locked, and starts the transaction over if they are no
 * longer those in `links`. A row's lock does not keep out a fold on another Galera node, nor one
 * that a shard has prepared, which has given up its read locks. */
bool link_store_hold_totals(const GPtrArray *links, Problem *problem);
