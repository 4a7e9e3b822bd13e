/* Counting clicks. A redirect appends to its worker's journal on disk, and background folds carry
 * each record into MySQL exactly once. docs/analytics.md describes the format and the limits. */
#pragma once

#include "support/timestamp.h"

typedef struct {
    const char *key;
    uint32_t generation;
    Timestamp at;
    const char *user_agent; /* the header as sent, or NULL */
    const char *referrer;   /* likewise; only its host is kept */
    char country[3];        /* two capitals, or "" */
} Click;

/* Opens the journal and starts its chores. A full disk or a MySQL that is down does not fail it. */
bool clicks_start(Problem *problem);
/* From any thread, before the reply is sent. A click that finds no room is counted as lost. */
void clicks_record(const Click *click);
/* After the last request, and while MySQL can still be used. Folds for up to two seconds, and
 * leaves the rest to the next worker. */
void clicks_stop(void);
/* What waits to be folded on this host. It reads the journal's folder, so keep it off the loop. */
uint64_t clicks_backlog_bytes(void);
