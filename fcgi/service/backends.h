/* Whether the backends are there: for a worker as it runs, and for a command before it starts. */
#pragma once

#include "support/problem.h"

/* Connects a command to MySQL, and loads the domains, bans and blocklist. */
bool backends_connect(Problem *problem);

/* A worker's background work. Starting fails on bad settings or a newer schema, but never because
 * a backend is down: spawn-fcgi's respawners give up on a worker that keeps exiting. */
bool backends_start(Problem *problem);
void backends_stop(void);

typedef struct {
    bool has_served;       /* MySQL has been reached since the worker started */
    const char *mysql;     /* "ok", "read-only" or "down" */
    const char *memcached; /* "ok", "partly down", "down" or "off" */
    bool is_ready;
} BackendsHealth;

/* As the background work last saw it; asks nothing. */
BackendsHealth backends_health(void);
