/* The host's journal: a folder of segment files. A worker holds a lock on each segment that it may
 * still append to, so one without a lock is closed, whether its worker moved on or died. */
#pragma once

#include "clicks/segment.h"

typedef struct {
    SegmentWriter writer;
    int descriptor;
} OpenSegment;

/* Makes the folder. */
bool segment_files_prepare(Problem *problem);
/* Locked, mapped, and with all its disk space. Fails if the disk or the journal is full. */
OpenSegment *segment_create(Problem *problem);
/* Removes the file if it holds no click. NULL is allowed. */
void segment_close(OpenSegment *segment);

/* A segment as it was at one moment. */
typedef struct {
    SegmentName name;
    bool is_closed;
    uint32_t length;
    uint32_t clicks;
    uint32_t folded_to[FOLD_COUNT];
} SegmentFile;

/* An array of SegmentFile, oldest first. Those in a newer format are logged and left out. */
GArray *segment_files_list(Problem *problem);
/* The bytes that a fold has yet to count in such an array. */
uint64_t segment_files_waiting(const GArray *files, Fold fold);
/* Fills `bytes` from the start of a segment. What the file lacks reads as zeroes. */
bool segment_file_read(const SegmentName *name, uint8_t *bytes, uint32_t length, Problem *problem);
bool segment_file_note_folded(SegmentFile *file, Fold fold, uint32_t offset, Problem *problem);
bool segment_file_remove(const SegmentName *name, Problem *problem);
