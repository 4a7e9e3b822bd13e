/* The format of a journal segment: a header, then checksummed records, in the host's byte order.
 * A click points back to texts, so that a segment holds each user agent and referrer about once. */
#pragma once

#include "clicks/journal.h"
#include "store/click_markers.h"

#include <stdatomic.h>

#define SEGMENT_MAGIC "LNKLTJN"

enum {
    SEGMENT_VERSION = 1,
    SEGMENT_MAX_BYTES = 1 << 20,
    SEGMENT_TEXT_SLOTS = 4096,
};

typedef struct {
    char magic[sizeof SEGMENT_MAGIC];
    uint32_t version;
    _Atomic uint32_t length; /* rises after each click, so a reader never meets half of one */
    _Atomic uint32_t clicks;
    /* Copies of what MySQL has committed, so that an idle host need not ask it. */
    uint32_t folded_to[FOLD_COUNT];
    uint32_t unused;
} SegmentHeader;

/* A click, with the hashes that find its texts. Making one needs no lock. */
typedef struct {
    const Click *click;
    struct SegmentText {
        const char *bytes;
        size_t length;
        uint32_t hash;
    } agent, referrer;
} SegmentEntry;
SegmentEntry segment_entry(const Click *click);

typedef struct {
    SegmentName name;
    uint8_t *bytes;
    uint32_t size;
    uint32_t texts[SEGMENT_TEXT_SLOTS]; /* offsets, by hash */
} SegmentWriter;

/* `bytes` are zeroes, aligned as malloc() does. */
void segment_begin(SegmentWriter *writer, SegmentName name, void *bytes, uint32_t size);
/* False if the segment is full. */
bool segment_append(SegmentWriter *writer, const SegmentEntry *entry);

/* Reads the clicks between `offset` and `length`. It is safe on any bytes. */
typedef struct {
    SegmentName name;
    const uint8_t *bytes; /* from the start of the segment */
    uint32_t offset;
    uint32_t length;
    bool is_known_intact;   /* skips the clicks' checksums */
    uint32_t damaged_bytes; /* stepped over so far */
} SegmentReader;

typedef struct {
    const char *key;
    uint32_t generation;
    Timestamp at;
    uint32_t agent; /* for segment_text() */
    uint32_t referrer;
    char country[3];
} SegmentClick;

/* A key's first eight bytes, as a number that sorts as the key does. */
uint64_t segment_key_prefix(const char *key);
/* Hurries past clicks whose key's prefix is outside these two, if the segment is known intact. */
void segment_skip(SegmentReader *reader, uint64_t lowest, uint64_t highest);
bool segment_next(SegmentReader *reader, SegmentClick *click);
/* "" if there is none, or it is damaged. */
const char *segment_text(const SegmentReader *reader, uint32_t offset);
