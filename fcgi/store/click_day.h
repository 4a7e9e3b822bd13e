/* The clicks of one UTC day, for a link or a scope: named counts in one block of memory. */
#pragma once

#include "support/timestamp.h"

#define CLICK_OTHER "Other"
#define CLICK_QUARTER_SPAN (15 * G_TIME_SPAN_MINUTE)
/* Counts stop here, so that no sum of them overflows. */
#define CLICK_MAX_COUNT INT64_C(1000000000000)

enum {
    CLICK_QUARTERS_A_DAY = 96,
    CLICK_LAST_DAY = 84005, /* the end of 2199 */
    CLICK_MAX_NAMES = 50,   /* of each kind in a day, beside CLICK_OTHER */
};

/* Stored, so the numbers are fixed. */
typedef enum {
    CLICK_REFERRER = 0,
    CLICK_COUNTRY = 1,
    CLICK_BROWSER = 2,
    CLICK_SYSTEM = 3,
    CLICK_DEVICE = 4,
    CLICK_TOP_LINK = 5, /* in a scope: a link's key, and all its clicks of that day */
    CLICK_QUARTER = 6,
    CLICK_BOT_QUARTER = 7,
    CLICK_KIND_COUNT,
} ClickKind;

typedef struct {
    int64_t clicks;
    uint16_t length; /* of the name */
    uint8_t kind;
    union {
        uint8_t quarter; /* for the two kinds that have no name */
        uint8_t name_hash;
    };
    char name[];
} ClickCount;

/* Zeroes but for `day` are an empty day. */
typedef struct {
    uint8_t *block;
    uint32_t used;
    uint32_t room;
    uint32_t count;
    int32_t day; /* since 1970 */
} ClickDay;

void click_day_clear(ClickDay *day);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClickDay, click_day_clear)
/* The count after `count`, the first for NULL, and NULL at the end. */
ClickCount *click_day_next(const ClickDay *day, const ClickCount *count);
/* The counts by kind, then quarter or name, in an array that borrows them. */
GPtrArray *click_day_sorted(const ClickDay *day);
int64_t click_day_sum(const ClickDay *day, ClickKind kind);

/* A CLICK_TOP_LINK count rises to `clicks`; any other rises by it. Memory stays bounded, since the
 * smallest counts go to CLICK_OTHER when there are many. */
void click_day_add_name(ClickDay *day, ClickKind kind, const char *name, int64_t clicks);
void click_day_add_quarter(ClickDay *day, ClickKind kind, int quarter, int64_t clicks);
void click_day_add(ClickDay *day, const ClickDay *more);
/* A name that the cap has merged away is taken from CLICK_OTHER, so each kind keeps the right sum.
 * Nothing goes below zero. */
void click_day_subtract(ClickDay *day, const ClickDay *less);

/* Applies CLICK_MAX_NAMES, and replaces the two columns' bytes. Both are empty for an empty day. */
void click_day_pack(ClickDay *day, GString *quarters, GString *breakdowns);
/* Adds one column to a day that has none of its counts. False if the bytes are malformed. */
bool click_day_unpack(ClickDay *day, const void *bytes, size_t length);

/* Several days, in order. Zeroes are none. */
typedef struct {
    ClickDay *items;
    uint32_t count;
} ClickDays;

/* Adds the day if need be. The result lasts until the next call. */
ClickDay *click_days_at(ClickDays *days, int32_t day);
size_t click_days_bytes(const ClickDays *days);
void click_days_clear(ClickDays *days);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClickDays, click_days_clear)
