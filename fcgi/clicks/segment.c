/* Writing and reading the records of a journal segment. */
#include "clicks/segment.h"

#include "clicks/agent.h"
#include "clicks/referrer.h"
#include "model/link_key.h"

#include <sodium.h>

typedef enum {
    RECORD_CLICK = 1,
    RECORD_TEXT = 2,
} RecordType;

enum {
    RECORD_ALIGNMENT = 4,
    RECORD_MAX_BYTES = 1020,
};

/* Every record ends with a text and one to four NULs. A click's text is its key. */
typedef struct __attribute__((packed)) {
    uint32_t checksum; /* of the rest */
    uint8_t words;     /* the size, in units of RECORD_ALIGNMENT */
    uint8_t type;
} RecordHead;

typedef struct __attribute__((packed)) {
    RecordHead head;
    char country[2];
    int64_t at;
    uint32_t generation;
    uint32_t agent; /* the offset of a text record, or 0 */
    uint32_t referrer;
} ClickRecord;

G_STATIC_ASSERT(sizeof(ClickRecord) + LINK_KEY_MAX_BYTES < RECORD_MAX_BYTES);
G_STATIC_ASSERT(sizeof(RecordHead) + AGENT_MAX_BYTES < RECORD_MAX_BYTES);
G_STATIC_ASSERT(sizeof(SegmentHeader) % RECORD_ALIGNMENT == 0);

/* Keyed by the segment and the place, so that a stale disk block never passes for a record. */
static uint32_t checksum(const SegmentName *name, const uint8_t *segment, uint32_t offset,
                         uint32_t size)
{
    const char *key = name->text + SEGMENT_NAME_LENGTH - crypto_shorthash_KEYBYTES;
    uint64_t hash = 0;
    crypto_shorthash((unsigned char *)&hash, segment + offset + sizeof(uint32_t),
                     size - sizeof(uint32_t), (const unsigned char *)key);
    return (uint32_t)hash ^ offset;
}

static struct SegmentText text_of(const char *bytes, size_t length)
{
    static const unsigned char key[crypto_shorthash_KEYBYTES];
    uint64_t hash = 0;
    if (length)
        crypto_shorthash((unsigned char *)&hash, (const unsigned char *)bytes, length, key);
    return (struct SegmentText){bytes, length, (uint32_t)hash};
}

SegmentEntry segment_entry(const Click *click)
{
    size_t host_length = 0;
    const char *host = referrer_find_host(click->referrer, &host_length);
    size_t agent_length = click->user_agent ? strnlen(click->user_agent, AGENT_MAX_BYTES) : 0;
    return (SegmentEntry){click, text_of(click->user_agent, agent_length),
                          text_of(host, host_length)};
}

void segment_begin(SegmentWriter *writer, SegmentName name, void *bytes, uint32_t size)
{
    *writer = (SegmentWriter){.name = name, .bytes = bytes, .size = size};
    SegmentHeader *header = bytes;
    memcpy(header->magic, SEGMENT_MAGIC, sizeof header->magic);
    header->version = SEGMENT_VERSION;
    atomic_store(&header->length, sizeof *header);
}

/* Writes a record at `*end`, and moves that past it. `head` starts the record's fixed part. */
static void put_record(SegmentWriter *writer, uint32_t *end, RecordHead *head, size_t fixed_size,
                       const char *text, size_t length)
{
    head->words = (uint8_t)((fixed_size + length) / RECORD_ALIGNMENT + 1);
    uint32_t size = (uint32_t)head->words * RECORD_ALIGNMENT;
    uint8_t *record = writer->bytes + *end;
    memcpy(record, head, fixed_size);
    memcpy(record + fixed_size, text, length);
    uint32_t sum = checksum(&writer->name, writer->bytes, *end, size);
    memcpy(record, &sum, sizeof sum);
    *end += size;
}

static uint32_t put_text(SegmentWriter *writer, uint32_t *end, const struct SegmentText *text)
{
    if (!text->length)
        return 0;
    /* Two slots to choose from keep a pair of common texts from evicting each other. */
    uint32_t *slots[] = {&writer->texts[text->hash % SEGMENT_TEXT_SLOTS],
                         &writer->texts[(text->hash >> 16) % SEGMENT_TEXT_SLOTS]};
    for (size_t i = 0; i < G_N_ELEMENTS(slots); i++) {
        const uint8_t *known = writer->bytes + *slots[i] + sizeof(RecordHead);
        if (*slots[i] && memcmp(known, text->bytes, text->length) == 0 && !known[text->length])
            return *slots[i];
    }
    uint32_t *older = *slots[0] <= *slots[1] ? slots[0] : slots[1];
    *older = *end;
    RecordHead head = {.type = RECORD_TEXT};
    put_record(writer, end, &head, sizeof head, text->bytes, text->length);
    return *older;
}

bool segment_append(SegmentWriter *writer, const SegmentEntry *entry)
{
    SegmentHeader *header = (SegmentHeader *)writer->bytes;
    uint32_t end = atomic_load_explicit(&header->length, memory_order_relaxed);
    if (end < sizeof *header || end > writer->size - 3 * RECORD_MAX_BYTES)
        return false;

    const Click *click = entry->click;
    ClickRecord record = {
        .head.type = RECORD_CLICK,
        .country = {click->country[0], click->country[1]},
        .at = click->at,
        .generation = click->generation,
    };
    record.agent = put_text(writer, &end, &entry->agent);
    record.referrer = put_text(writer, &end, &entry->referrer);
    put_record(writer, &end, &record.head, sizeof record, click->key,
               strnlen(click->key, LINK_KEY_MAX_BYTES));

    uint32_t clicks = atomic_load_explicit(&header->clicks, memory_order_relaxed);
    atomic_store_explicit(&header->length, end, memory_order_release);
    atomic_store_explicit(&header->clicks, clicks + 1, memory_order_release);
    return true;
}

/* The size of the record at `offset`, or 0 if there is no sound one. */
static inline uint32_t check_record(const SegmentReader *reader, uint32_t offset, bool is_trusted,
                                    RecordHead *head)
{
    if (offset >= reader->length || reader->length - offset < sizeof *head)
        return 0;
    memcpy(head, reader->bytes + offset, sizeof *head);
    uint32_t size = (uint32_t)head->words * RECORD_ALIGNMENT;
    size_t fixed_size = head->type == RECORD_CLICK ? sizeof(ClickRecord) : sizeof *head;
    if ((head->type != RECORD_CLICK && head->type != RECORD_TEXT) || size <= fixed_size ||
        size > reader->length - offset ||
        size - fixed_size > LINK_KEY_MAX_BYTES + RECORD_ALIGNMENT ||
        reader->bytes[offset + size - 1])
        return 0;
    return is_trusted || head->checksum == checksum(&reader->name, reader->bytes, offset, size)
               ? size
               : 0;
}

uint64_t segment_key_prefix(const char *key)
{
    uint64_t prefix = 0;
    memcpy(&prefix, key, strnlen(key, sizeof prefix));
    return GUINT64_FROM_BE(prefix);
}

void segment_skip(SegmentReader *reader, uint64_t lowest, uint64_t highest)
{
    uint64_t prefix = 0;
    const size_t peek_size = sizeof(ClickRecord) + sizeof prefix;
    uint32_t offset = reader->offset;
    while (reader->is_known_intact && offset + peek_size <= reader->length) {
        const uint8_t *record = reader->bytes + offset;
        uint32_t size = (uint32_t)record[offsetof(RecordHead, words)] * RECORD_ALIGNMENT;
        memcpy(&prefix, record + sizeof(ClickRecord), sizeof prefix);
        /* A key of under four bytes leaves half of the prefix to the next record. */
        prefix = GUINT64_FROM_BE(prefix) & (size < peek_size ? UINT64_MAX << 32 : UINT64_MAX);
        if (!size || prefix - lowest <= highest - lowest)
            break;
        offset += size;
    }
    reader->offset = offset;
}

bool segment_next(SegmentReader *reader, SegmentClick *click)
{
    while (reader->offset < reader->length) {
        RecordHead head;
        const uint8_t *start = reader->bytes + reader->offset;
        uint32_t size = check_record(reader, reader->offset, reader->is_known_intact, &head);
        if (!size) {
            /* Looking for the next sound record keeps the loss to the damaged ones. */
            reader->damaged_bytes += RECORD_ALIGNMENT;
            reader->offset += RECORD_ALIGNMENT;
            continue;
        }
        reader->offset += size;
        if (head.type != RECORD_CLICK)
            continue;
        ClickRecord record;
        memcpy(&record, start, sizeof record);
        *click = (SegmentClick){
            .key = (const char *)start + sizeof record,
            .generation = record.generation,
            .at = record.at,
            .agent = record.agent,
            .referrer = record.referrer,
            .country = {record.country[0], record.country[1]},
        };
        return true;
    }
    return false;
}

const char *segment_text(const SegmentReader *reader, uint32_t offset)
{
    RecordHead head;
    if (!offset || !check_record(reader, offset, false, &head) || head.type != RECORD_TEXT)
        return "";
    return (const char *)reader->bytes + offset + sizeof head;
}
