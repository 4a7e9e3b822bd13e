/* A round of one fold: fixed stretches of some segments, counted in key order by many short
 * transactions. Each moves the markers, so a round that is cut short can be taken up by anyone.
 * The caller holds the host's fold lock throughout. */
#pragma once

#include "clicks/segment_files.h"

enum {
    ROUND_MAX_SEGMENTS = 128,
};

typedef struct Round Round;

/* Takes up an unfinished round if there is one, or else plans one over the oldest of what waits in
 * `files`. It borrows those, and moves their `folded_to` when it is done. */
Round *round_begin(Fold fold, GArray *files, Problem *problem);
/* Commits one transaction. After a failure, free the round and begin again. */
bool round_step(Round *round, Problem *problem);
bool round_is_done(const Round *round);
/* Whether it holds no gathered clicks, so that other work may use the memory. */
bool round_is_between_passes(const Round *round);
/* The links written so far. */
int64_t round_link_count(const Round *round);
void round_free(Round *round);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Round, round_free)
