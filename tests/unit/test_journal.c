/* The journal's format, its writer under threads and at its cap, and the passes that read it. */
#include "clicks/agent.h"
#include "clicks/gather.h"
#include "clicks/recorder.h"
#include "clicks/referrer.h"
#include "clicks/segment_files.h"
#include "support/host.h"
#include "support/settings.h"

#include <glib/gstdio.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define MOMENT INT64_C(1773194400000000)

enum {
    THREADS = 4,
    CLICKS_A_THREAD = 25000,
    BIG_SEGMENT_BYTES = 8 << 20,
};

static const SegmentName NAME = {"0123456789abcdef0123456789abcdef"};

static void free_writer(SegmentWriter *writer)
{
    g_free(writer->bytes);
    g_free(writer);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SegmentWriter, free_writer)

static SegmentWriter *new_writer(uint32_t size)
{
    SegmentWriter *writer = g_new(SegmentWriter, 1);
    segment_begin(writer, NAME, g_malloc0(size), size);
    return writer;
}

static void append(SegmentWriter *writer, Click click)
{
    SegmentEntry entry = segment_entry(&click);
    assert_true(segment_append(writer, &entry));
}

static SegmentReader reader_of(const SegmentWriter *writer)
{
    return (SegmentReader){.name = NAME,
                           .bytes = writer->bytes,
                           .offset = sizeof(SegmentHeader),
                           .length = ((SegmentHeader *)writer->bytes)->length};
}

static int count_clicks(SegmentReader reader)
{
    int count = 0;
    for (SegmentClick click; segment_next(&reader, &click);)
        count++;
    return count;
}

static int make_state(void **state G_GNUC_UNUSED)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *text = g_strdup_printf(
        "[site]\nbase_url = https://s.example\nsecret = 0123456789abcdef0123456789abcdef\n"
        "state_dir = %s\n[clicks]\njournal_megabytes = 8\n",
        folder);
    Problem problem = {0};
    return !settings_parse(text, NULL, &problem) || !agents_load(&problem) ||
           !segment_files_prepare(&problem);
}

static int remove_state(void **state G_GNUC_UNUSED)
{
    g_autofree char *journal = host_path("journal");
    return g_rmdir(journal) || g_rmdir(settings->site.state_dir);
}

static void only_a_referrers_host_is_kept(void **state G_GNUC_UNUSED)
{
    static const char *const cases[][2] = {
        {"https://www.example.org/a?user=me", "example.org"},
        {"http://me:secret@Mail.example.org.:8080#x", "Mail.example.org"},
        {"android-app://com.example.mail/", "com.example.mail"},
        {"https://good.example\\@other.example/", "good.example"},
        {"https://<script>/", ""},
        {"https://a b/", ""},
        {"https://[2001:db8::1]/", ""},
        {"https://", ""},
        {"direct", ""},
        {NULL, ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        size_t length = 0;
        const char *host = referrer_find_host(cases[i][0], &length);
        g_autofree char *kept = g_strndup(host ? host : "", length);
        assert_string_equal(kept, cases[i][1]);
    }
}

static void a_click_reads_back_and_its_texts_are_written_once(void **state G_GNUC_UNUSED)
{
    g_autoptr(SegmentWriter) writer = new_writer(SEGMENT_MAX_BYTES);
    Click click = {"Ab3dE7g", 5, MOMENT, "curl/8.5.0", "https://example.org/private", "DE"};
    append(writer, click);
    uint32_t first_length = reader_of(writer).length;
    append(writer, click);
    assert_int_equal(reader_of(writer).length - first_length, 36);
    assert_null(memmem(writer->bytes, writer->size, "private", strlen("private")));

    SegmentReader reader = reader_of(writer);
    reader.offset = first_length;
    SegmentClick read;
    assert_true(segment_next(&reader, &read));
    assert_string_equal(read.key, "Ab3dE7g");
    assert_int_equal(read.generation, 5);
    assert_int_equal(read.at, MOMENT);
    assert_string_equal(read.country, "DE");
    assert_string_equal(segment_text(&reader, read.agent), "curl/8.5.0");
    assert_string_equal(segment_text(&reader, read.referrer), "example.org");
    assert_false(segment_next(&reader, &read));
}

static void the_longest_click_never_overruns_a_segment(void **state G_GNUC_UNUSED)
{
    g_autoptr(SegmentWriter) writer = new_writer(16 << 10);
    g_autofree char *key = g_strnfill(LINK_KEY_MAX_BYTES, 'k');
    int count = 0;
    for (;; count++) {
        g_autofree char *agent = g_strnfill(10000, (char)('a' + count));
        Click click = {.key = key, .at = MOMENT, .user_agent = agent};
        SegmentEntry entry = segment_entry(&click);
        if (!segment_append(writer, &entry))
            break;
    }
    assert_in_range(count, 10, 14);
    assert_int_equal(count_clicks(reader_of(writer)), count);
}

static void damage_costs_only_the_record_that_it_hits(void **state G_GNUC_UNUSED)
{
    g_autoptr(SegmentWriter) writer = new_writer(SEGMENT_MAX_BYTES);
    for (int i = 0; i < 10; i++)
        append(writer, (Click){.key = "Ab3dE7g", .at = MOMENT + i});
    SegmentReader whole = reader_of(writer);
    for (uint32_t offset = whole.offset; offset < whole.length; offset++) {
        writer->bytes[offset] ^= 0x10;
        assert_int_equal(count_clicks(whole), 9);
        writer->bytes[offset] ^= 0x10;

        SegmentReader torn = whole;
        torn.length = offset;
        assert_int_equal(count_clicks(torn), (offset - whole.offset) / 36);
    }
    whole.name.text[SEGMENT_NAME_LENGTH - 1] = '0';
    assert_int_equal(count_clicks(whole), 0);
}

static void passes_take_every_link_once_and_in_order(void **state G_GNUC_UNUSED)
{
    enum {
        LINKS = 30011, /* a prime, so that the stride visits them all */
    };
    static const char *const prefixes[] = {"", "\xc3\xa9", "-/extra.example/"};
    g_autoptr(SegmentWriter) writer = new_writer(BIG_SEGMENT_BYTES);
    for (int i = 0; i < LINKS * 2; i++) {
        int link = (int)((int64_t)i * 7919 % LINKS);
        g_autofree char *key = g_strdup_printf("%s%x", prefixes[link % 3], link);
        append(writer, (Click){.key = key, .at = MOMENT, .user_agent = "curl/8.5.0"});
    }

    Gather *gather = gather_new(FOLD_HISTORY);
    g_autofree char *after = g_strdup("");
    int links = 0;
    int passes = 0;
    for (bool has_more = true; has_more; passes++) {
        SegmentReader reader = reader_of(writer);
        reader.is_known_intact = passes > 0;
        gather_begin_pass(gather, after);
        gather_segment(gather, &reader);
        g_autoptr(GPtrArray) found = gather_links(gather);
        for (guint i = 0; i < found->len; i++, links++) {
            const LinkClicks *link = found->pdata[i];
            assert_true(strcmp(link->key, after) > 0);
            assert_int_equal(click_day_sum(&link->days.items[0], CLICK_QUARTER), 2);
            g_free(after);
            after = g_strdup(link->key);
        }
        has_more = gather_has_more(gather);
        gather_end_pass(gather);
    }
    gather_free(gather);
    assert_int_equal(links, LINKS);
    assert_in_range(passes, 3, 20);
}

static void only_the_newest_generation_is_gathered(void **state G_GNUC_UNUSED)
{
    g_autoptr(SegmentWriter) writer = new_writer(SEGMENT_MAX_BYTES);
    static const uint32_t generations[] = {1, 1, 2, 1, 2, 2};
    for (size_t i = 0; i < G_N_ELEMENTS(generations); i++)
        append(writer, (Click){.key = "k", .generation = generations[i], .at = MOMENT});
    Gather *gather = gather_new(FOLD_TOTALS);
    SegmentReader reader = reader_of(writer);
    gather_begin_pass(gather, "");
    gather_segment(gather, &reader);
    g_autoptr(GPtrArray) found = gather_links(gather);
    const LinkClicks *link = found->pdata[0];
    assert_int_equal(link->generation, 2);
    assert_int_equal(link->totals.clicks, 3);
    gather_free(gather);
}

static void *record_many(void *unused G_GNUC_UNUSED)
{
    for (int i = 0; i < CLICKS_A_THREAD; i++)
        clicks_record(&(Click){.key = "Ab3dE7g", .at = MOMENT, .user_agent = "curl/8.5.0"});
    return NULL;
}

/* Returns how many clicks the journal had. */
static int empty_the_journal(void)
{
    Problem problem = {0};
    g_autoptr(GArray) files = segment_files_list(&problem);
    g_autofree uint8_t *bytes = g_malloc(SEGMENT_MAX_BYTES);
    int count = 0;
    for (guint i = 0; i < files->len; i++) {
        const SegmentFile *file = &g_array_index(files, SegmentFile, i);
        assert_true(file->is_closed);
        assert_true(segment_file_read(&file->name, bytes, file->length, &problem));
        count += count_clicks(
            (SegmentReader){file->name, bytes, sizeof(SegmentHeader), file->length, false, 0});
        assert_true(segment_file_remove(&file->name, &problem));
    }
    return count;
}

static void threads_lose_no_click_as_segments_turn_over(void **state G_GNUC_UNUSED)
{
    recorder_start();
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, record_many, NULL), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    recorder_stop();
    assert_int_equal(empty_the_journal(), THREADS * CLICKS_A_THREAD);
}

static void the_journal_stops_at_its_cap(void **state G_GNUC_UNUSED)
{
    recorder_start();
    for (int i = 0; i < 12; i++)
        record_many(NULL);
    recorder_stop();
    assert_in_range(clicks_backlog_bytes(), 7 << 20, 8 << 20);
    assert_in_range(empty_the_journal(), 200000, 233000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_referrers_host_is_kept),
        cmocka_unit_test(a_click_reads_back_and_its_texts_are_written_once),
        cmocka_unit_test(the_longest_click_never_overruns_a_segment),
        cmocka_unit_test(damage_costs_only_the_record_that_it_hits),
        cmocka_unit_test(passes_take_every_link_once_and_in_order),
        cmocka_unit_test(only_the_newest_generation_is_gathered),
        cmocka_unit_test(threads_lose_no_click_as_segments_turn_over),
        cmocka_unit_test(the_journal_stops_at_its_cap),
    };
    return cmocka_run_group_tests(tests, make_state, remove_state);
}
