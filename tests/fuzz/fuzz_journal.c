/* Reads any bytes as a journal segment, and writes any headers into one and reads them back. */
#include "clicks/agent.h"
#include "clicks/gather.h"
#include "clicks/referrer.h"

#include "target.h"

enum {
    SEGMENT_BYTES = 16 << 10,
};

static const SegmentName NAME = {"0123456789abcdef0123456789abcdef"};

static void read_anything(const uint8_t *data, uint32_t size, bool is_known_intact)
{
    const SegmentReader start = {NAME, data, 0, size, is_known_intact, 0};
    SegmentReader reader = start;
    for (SegmentClick click; segment_next(&reader, &click);) {
        g_assert(strlen(click.key) < size);
        g_assert(strlen(segment_text(&reader, click.referrer)) < size);
    }

    reader = start;
    Gather *gather = gather_new(FOLD_TOTALS);
    gather_begin_pass(gather, "m");
    gather_segment(gather, &reader);
    gather_free(gather);
}

static void write_and_read(const char *text)
{
    g_autofree uint8_t *bytes = g_malloc0(SEGMENT_BYTES);
    g_autofree SegmentWriter *writer = g_new(SegmentWriter, 1);
    segment_begin(writer, NAME, bytes, SEGMENT_BYTES);
    const Click click = {.key = text, .at = 1, .user_agent = text, .referrer = text};
    const SegmentEntry entry = segment_entry(&click);
    g_assert(segment_append(writer, &entry));

    SegmentReader reader = {NAME, bytes, sizeof(SegmentHeader), SEGMENT_BYTES, false, 0};
    SegmentClick read;
    g_assert(segment_next(&reader, &read));
    g_assert(strncmp(read.key, text, LINK_KEY_MAX_BYTES) == 0);
    const char *agent = segment_text(&reader, read.agent);
    g_assert(strncmp(agent, text, AGENT_MAX_BYTES) == 0);
    g_assert(agent_glance(agent).is_bot == agent_glance(text).is_bot);
    const char *host = segment_text(&reader, read.referrer);
    g_assert(strlen(host) <= REFERRER_MAX_BYTES && !strpbrk(host, "/?#@:<> "));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* No fuzzer guesses a checksum, so the records are also read as if they had passed it. */
    read_anything(data, (uint32_t)size, false);
    read_anything(data, (uint32_t)size, true);
    g_autofree char *text = g_strndup((const char *)data, size);
    write_and_read(text ? text : "");
    return 0;
}
