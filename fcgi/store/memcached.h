/* The Memcached servers: batches of writes and reads, behind a circuit breaker for each server. */
#pragma once

#include "support/problem.h"

#include <time.h>

enum {
    CACHE_KEY_BYTES = 251,
};

typedef enum {
    CACHE_NO_WRITE,
    CACHE_ADD,
    CACHE_SET,
    CACHE_SWAP, /* only if `token` is still current */
} CacheWrite;

typedef struct {
    char key[CACHE_KEY_BYTES];
    CacheWrite write;
    const char *value; /* borrowed */
    size_t length;
    time_t seconds;
    uint64_t token; /* also a result: that of `found` */

    bool was_reached; /* the server took the write and answered the read */
    char *found;      /* NULL if absent; freed by cache_items_free() */
    size_t found_length;
} CacheItem;

/* Writes the items and then reads them all, in one round trip a server. Keys must differ. */
void cache_exchange(CacheItem *items, size_t count);
void cache_items_free(CacheItem *items, size_t count);

/* The servers in the settings, and those of them whose breaker is closed. */
unsigned cache_server_count(void);
unsigned cache_servers_up(void);
/* Asks every server, and closes the breaker of each that answers. Only this closes one, so that
 * no request waits to find out. The problem names a server that is down. */
bool cache_probe(Problem *problem);
