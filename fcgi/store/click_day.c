/* A day's counts, and their packed form: for each count its kind, then a quarter's number or a name
 * and a NUL, then the clicks, seven bits a byte. A new format would take new kinds. */
#include "store/click_day.h"

#include "model/link_key.h"

#include <stdalign.h>

enum {
    /* Well above the most that trimming leaves, so that it is rare. */
    TRIM_AT_COUNT = 768,
    GROWTH_BYTES = 96,
};

static bool is_named(ClickKind kind)
{
    return kind < CLICK_QUARTER;
}

static uint32_t size_for(size_t name_length)
{
    size_t size = offsetof(ClickCount, name) + name_length + 1;
    return (uint32_t)((size + alignof(ClickCount) - 1) & ~(alignof(ClickCount) - 1));
}

void click_day_clear(ClickDay *day)
{
    g_free(day->block);
    *day = (ClickDay){.day = day->day};
}

ClickCount *click_day_next(const ClickDay *day, const ClickCount *count)
{
    size_t offset = count ? (size_t)((uint8_t *)count - day->block) + size_for(count->length) : 0;
    return offset < day->used ? (ClickCount *)(day->block + offset) : NULL;
}

/* What tells one count from another. */
typedef struct {
    ClickKind kind;
    int quarter; /* or the name's hash */
    const char *name;
    size_t length;
} Label;

static Label label_of(const ClickCount *count)
{
    return (Label){count->kind, count->quarter, count->name, count->length};
}

static Label named_label(ClickKind kind, const char *name, size_t max_length)
{
    size_t length = 0;
    unsigned hash = 0;
    for (; length < max_length && name[length]; length++)
        hash = hash * 31 + (unsigned char)name[length];
    return (Label){kind, (uint8_t)hash, name, length};
}

static Label other_label(ClickKind kind)
{
    return named_label(kind, CLICK_OTHER, sizeof CLICK_OTHER);
}

static ClickCount *find(const ClickDay *day, Label label)
{
    for (uint32_t offset = 0; offset < day->used;) {
        ClickCount *count = (ClickCount *)(day->block + offset);
        if (count->quarter == label.quarter && count->kind == label.kind &&
            count->length == label.length && memcmp(count->name, label.name, label.length) == 0)
            return count;
        offset += size_for(count->length);
    }
    return NULL;
}

static void append(ClickDay *day, Label label, int64_t clicks)
{
    uint32_t size = size_for(label.length);
    if (!day->block || day->used + size > day->room) {
        day->room = day->used + day->used / 8 + size + GROWTH_BYTES;
        day->block = g_realloc(day->block, day->room);
    }
    ClickCount *count = (ClickCount *)(day->block + day->used);
    count->clicks = MIN(clicks, CLICK_MAX_COUNT);
    count->length = (uint16_t)label.length;
    count->kind = (uint8_t)label.kind;
    count->quarter = (uint8_t)label.quarter;
    memcpy(count->name, label.name, label.length);
    count->name[label.length] = '\0';
    day->used += size;
    day->count++;
}

static int compare_labels(const void *first, const void *second)
{
    const ClickCount *a = *(ClickCount *const *)first;
    const ClickCount *b = *(ClickCount *const *)second;
    if (a->kind != b->kind)
        return a->kind - b->kind;
    return is_named(a->kind) ? strcmp(a->name, b->name) : a->quarter - b->quarter;
}

static int compare_most_first(const void *first, const void *second)
{
    const ClickCount *a = *(ClickCount *const *)first;
    const ClickCount *b = *(ClickCount *const *)second;
    if (a->clicks != b->clicks)
        return a->clicks > b->clicks ? -1 : 1;
    return compare_labels(first, second);
}

static GPtrArray *sort_counts(const ClickDay *day, GCompareFunc compare)
{
    GPtrArray *counts = g_ptr_array_sized_new(day->count);
    for (ClickCount *count = NULL; (count = click_day_next(day, count));)
        g_ptr_array_add(counts, count);
    g_ptr_array_sort(counts, compare);
    return counts;
}

GPtrArray *click_day_sorted(const ClickDay *day)
{
    return sort_counts(day, compare_labels);
}

int64_t click_day_sum(const ClickDay *day, ClickKind kind)
{
    int64_t sum = 0;
    for (ClickCount *count = NULL; (count = click_day_next(day, count));)
        sum += count->kind == kind ? count->clicks : 0;
    return sum;
}

/* Keeps the largest names of each kind. It leaves them first, where a search meets them soonest. */
static void trim(ClickDay *day)
{
    g_autoptr(GPtrArray) counts = sort_counts(day, compare_most_first);
    ClickDay trimmed = {.day = day->day};
    int kept[CLICK_KIND_COUNT] = {0};
    int64_t others[CLICK_KIND_COUNT] = {0};
    for (guint i = 0; i < counts->len; i++) {
        const ClickCount *count = counts->pdata[i];
        bool is_other = count->kind < CLICK_TOP_LINK && g_str_equal(count->name, CLICK_OTHER);
        if (is_other || (is_named(count->kind) && kept[count->kind]++ >= CLICK_MAX_NAMES))
            others[count->kind] += count->clicks;
        else
            append(&trimmed, label_of(count), count->clicks);
    }
    for (ClickKind kind = 0; kind < CLICK_TOP_LINK; kind++)
        if (others[kind])
            append(&trimmed, other_label(kind), others[kind]);
    click_day_clear(day);
    *day = trimmed;
}

static void add(ClickDay *day, Label label, int64_t clicks)
{
    ClickCount *count = find(day, label);
    if (count) {
        clicks = label.kind == CLICK_TOP_LINK ? MAX(count->clicks, clicks) : count->clicks + clicks;
        count->clicks = MIN(clicks, CLICK_MAX_COUNT);
        return;
    }
    append(day, label, clicks);
    if (day->count >= TRIM_AT_COUNT)
        trim(day);
}

void click_day_add_name(ClickDay *day, ClickKind kind, const char *name, int64_t clicks)
{
    add(day, named_label(kind, name, LINK_KEY_MAX_BYTES), clicks);
}

void click_day_add_quarter(ClickDay *day, ClickKind kind, int quarter, int64_t clicks)
{
    add(day, (Label){kind, quarter, "", 0}, clicks);
}

void click_day_add(ClickDay *day, const ClickDay *more)
{
    for (ClickCount *count = NULL; (count = click_day_next(more, count));)
        add(day, label_of(count), count->clicks);
}

/* Returns what was not there to take. */
static int64_t take(ClickCount *count, int64_t clicks)
{
    int64_t taken = count ? MIN(count->clicks, clicks) : 0;
    if (count)
        count->clicks -= taken;
    return clicks - taken;
}

void click_day_subtract(ClickDay *day, const ClickDay *less)
{
    int64_t owed[CLICK_KIND_COUNT] = {0};
    for (ClickCount *count = NULL; (count = click_day_next(less, count));)
        owed[count->kind] += take(find(day, label_of(count)), count->clicks);
    for (ClickKind kind = 0; kind < CLICK_TOP_LINK; kind++)
        owed[kind] = take(find(day, other_label(kind)), owed[kind]);
    /* What `less` has under CLICK_OTHER, `day` may have by name. */
    for (ClickCount *count = NULL; (count = click_day_next(day, count));)
        if (count->kind < CLICK_TOP_LINK)
            owed[count->kind] = take(count, owed[count->kind]);
}

static bool is_over_cap(const ClickDay *day)
{
    int names[CLICK_KIND_COUNT] = {0};
    for (ClickCount *count = NULL; (count = click_day_next(day, count));)
        if (is_named(count->kind) && ++names[count->kind] > CLICK_MAX_NAMES)
            return true;
    return false;
}

void click_day_pack(ClickDay *day, GString *quarters, GString *breakdowns)
{
    if (is_over_cap(day))
        trim(day);
    g_string_truncate(quarters, 0);
    g_string_truncate(breakdowns, 0);
    for (ClickCount *count = NULL; (count = click_day_next(day, count));) {
        if (!count->clicks)
            continue;
        GString *out = is_named(count->kind) ? breakdowns : quarters;
        g_string_append_c(out, (char)count->kind);
        if (is_named(count->kind))
            g_string_append_len(out, count->name, count->length + 1);
        else
            g_string_append_c(out, (char)count->quarter);
        uint64_t rest = (uint64_t)count->clicks;
        for (; rest >= 0x80; rest >>= 7)
            g_string_append_c(out, (char)(rest | 0x80));
        g_string_append_c(out, (char)rest);
    }
}

bool click_day_unpack(ClickDay *day, const void *bytes, size_t length)
{
    const uint8_t *next = bytes;
    const uint8_t *end = next + length;
    while (next < end) {
        Label label = {.kind = *next++, .name = ""};
        if (label.kind >= CLICK_KIND_COUNT || next == end)
            return false;
        if (is_named(label.kind)) {
            label = named_label(label.kind, (const char *)next, (size_t)(end - next));
            next += label.length;
        } else if ((label.quarter = *next) >= CLICK_QUARTERS_A_DAY) {
            return false;
        }
        if (next++ == end || label.length > LINK_KEY_MAX_BYTES)
            return false;

        int64_t clicks = 0;
        int shift = 0;
        do {
            if (next == end || shift > 42)
                return false;
            clicks |= (int64_t)(*next & 0x7f) << shift;
            shift += 7;
        } while (*next++ & 0x80);
        append(day, label, clicks);
    }
    return true;
}

ClickDay *click_days_at(ClickDays *days, int32_t day)
{
    /* Clicks come in order of time, or nearly. */
    uint32_t place = days->count;
    while (place > 0 && days->items[place - 1].day > day)
        place--;
    if (place > 0 && days->items[place - 1].day == day)
        return &days->items[place - 1];

    days->items = g_renew(ClickDay, days->items, days->count + 1);
    memmove(days->items + place + 1, days->items + place, (days->count - place) * sizeof(ClickDay));
    days->count++;
    days->items[place] = (ClickDay){.day = day};
    return &days->items[place];
}

size_t click_days_bytes(const ClickDays *days)
{
    size_t bytes = days->count * sizeof(ClickDay);
    for (uint32_t i = 0; i < days->count; i++)
        bytes += days->items[i].room;
    return bytes;
}

void click_days_clear(ClickDays *days)
{
    for (uint32_t i = 0; i < days->count; i++)
        click_day_clear(&days->items[i]);
    g_free(days->items);
    *days = (ClickDays){0};
}
