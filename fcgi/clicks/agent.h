/* What a User-Agent header says about a visitor. All calls take NULL for a missing header, and are
 * safe from any thread. */
#pragma once

#include "support/problem.h"

#define AGENT_UNKNOWN "Unknown"

enum {
    AGENT_MAX_BYTES = 512, /* the rest of a longer header is ignored */
};

/* The names are never NULL, and last as long as the process. */
typedef struct {
    bool is_bot; /* a crawler or a link preview; curl and HTTP libraries are not */
    const char *browser;
    const char *system;
    const char *device; /* Mobile, Tablet, Desktop or Unknown */
} Agent;

/* Reads clicks.user_agent_rules. A second call does nothing. */
bool agents_load(Problem *problem);
/* Up to a millisecond for a header that is not remembered. */
Agent agent_parse(const char *user_agent);
/* False if agent_parse() would have to work for the answer. */
bool agent_recall(const char *user_agent, Agent *agent);
/* A few microseconds, and needs no rules. `is_bot` and `device` are just what agent_parse()
 * gives, but the browser is not named, and the system only for ordinary browsers. */
Agent agent_glance(const char *user_agent);
/* `device` is mobile, tablet, desktop, ios, android, windows, macos or linux. */
bool agent_is(const Agent *agent, const char *device);
