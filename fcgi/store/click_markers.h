/* How far each fold has got in each journal segment. A marker moves in the transaction that counts
 * the clicks, so whatever is killed or cut off, it tells what MySQL has. */
#pragma once

#include "support/timestamp.h"

/* Stored in click_markers.fold. */
typedef enum {
    FOLD_TOTALS = 0,
    FOLD_HISTORY = 1,
    FOLD_COUNT,
} Fold;

enum {
    SEGMENT_NAME_LENGTH = 32,
};

/* Hexadecimal: when the segment was made, then random bits that make it unique among hosts. */
typedef struct {
    char text[SEGMENT_NAME_LENGTH + 1];
} SegmentName;

/* All before `done_to` is counted. If `round_to` is greater, a round is under way, and has counted
 * the keys up to `last_key` between the two. */
typedef struct {
    SegmentName segment;
    uint32_t done_to;
    uint32_t round_to;
    const char *last_key;
} ClickMarker;

/* Overwrites the markers that MySQL has, given their segments, and leaves the others. It waits
 * for a commit that is still on its way, and locks the rows. The keys live in `keys`. */
bool click_markers_read(Fold fold, ClickMarker *markers, size_t count, GStringChunk *keys,
                        Problem *problem);
/* Inside a transaction. Fails unless MySQL has `from` or nothing. */
bool click_markers_move(Fold fold, const ClickMarker *from, const ClickMarker *to, size_t count,
                        Problem *problem);
/* Lets the markers of finished segments go after a day, which covers a file that a power cut
 * brings back. */
bool click_markers_retire(const SegmentName *segments, size_t count, Problem *problem);
/* Deletes those whose day is over. */
bool click_markers_sweep(Problem *problem);
