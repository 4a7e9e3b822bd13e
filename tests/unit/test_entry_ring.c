/* The memory behind the hot tier. */
#include "links/lookup/entry_ring.h"
#include "support/host.h"
#include "support/settings.h"

#include <glib/gstdio.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

enum {
    RING_BYTES = 1 << 20,
    PATIENCE_SECONDS = 60,
};

/* All that it holds follows from its number, so a reader can tell a mixture. */
static void put(const char *stem, int number)
{
    g_autofree char *key = g_strdup_printf("%s%d", stem, number);
    g_autofree char *location = g_strdup_printf("https://example.com/%0*d", number % 90, number);
    g_autoptr(Link) link = link_new(number, 1);
    g_autoptr(LinkEntry) entry = link_entry_new(key, link, location);
    entry_ring_put(entry, number);
}

static bool has(const char *stem, int number)
{
    g_autofree char *key = g_strdup_printf("%s%d", stem, number);
    int64_t fetched_at = -1;
    const LinkEntry *entry = entry_ring_get(key, &fetched_at);

    if (entry) {
        assert_string_equal(entry->key, key);
        assert_int_equal(g_ascii_strtoll(strrchr(entry->location, '/') + 1, NULL, 10), number);
        assert_true(entry->owner_id == number && fetched_at == number);
    }
    return entry != NULL;
}

static int count_kept(const char *stem, int count)
{
    int kept = 0;
    for (int number = 0; number < count; number++)
        kept += has(stem, number);
    return kept;
}

static void a_later_entry_replaces_an_earlier(void **state G_GNUC_UNUSED)
{
    g_autoptr(LinkEntry) absent = link_entry_new("key7", NULL, NULL);
    int64_t fetched_at = 0;

    assert_false(has("key", 7));
    put("key", 7);
    assert_true(has("key", 7));
    entry_ring_put(absent, 99);
    assert_int_equal(entry_ring_get("key7", &fetched_at)->kind, ENTRY_ABSENT);
    assert_int_equal(fetched_at, 99);
}

static void a_scan_evicts_only_what_nobody_asks_for(void **state G_GNUC_UNUSED)
{
    put("favourite", 1);
    put("forgotten", 1);
    for (int number = 0; number < 50000; number++) {
        put("scan", number);
        if (number % 500 == 0)
            assert_true(has("favourite", 1));
    }
    assert_false(has("forgotten", 1));
}

static void another_process_finds_what_was_put(void **state G_GNUC_UNUSED)
{
    Problem problem;
    int status = -1;

    if (fork() == 0) {
        if (!entry_ring_open(RING_BYTES, &problem))
            _exit(1);
        for (int number = 0; number < 1000; number++)
            put("theirs", number);
        _exit(0);
    }
    wait(&status);
    assert_int_equal(status, 0);
    assert_in_range(count_kept("theirs", 1000), 990, 1000);
}

static void a_writer_that_is_killed_leaves_no_wrong_entry(void **state G_GNUC_UNUSED)
{
    int kept = 0;

    for (int round = 0; round < 5; round++) {
        const pid_t writer = fork();
        assert_true(writer >= 0);
        alarm(PATIENCE_SECONDS); /* in both, so that neither spins on after a failure */
        if (writer == 0) {
            for (int number = 0;; number = (number + 1) % 20000)
                put("raced", number);
        }
        for (const int before = kept; kept < before + 10000;)
            kept += count_kept("raced", 20000);
        kill(writer, SIGKILL);
        waitpid(writer, NULL, 0);
    }
    alarm(0);
}

static void damaged_memory_gives_misses(void **state G_GNUC_UNUSED)
{
    Problem problem;
    uint8_t *bytes = host_share("hot-tier", RING_BYTES, &problem);

    for (int number = 0; number < 3000; number++)
        put("damaged", number);
    for (size_t i = 64; i < RING_BYTES; i += 251)
        bytes[i] ^= 1;
    assert_in_range(count_kept("damaged", 3000), 500, 2500);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_later_entry_replaces_an_earlier),
        cmocka_unit_test(a_scan_evicts_only_what_nobody_asks_for),
        cmocka_unit_test(another_process_finds_what_was_put),
        cmocka_unit_test(a_writer_that_is_killed_leaves_no_wrong_entry),
        cmocka_unit_test(damaged_memory_gives_misses),
    };
    g_autofree char *folder = g_dir_make_tmp("linklet-ring-XXXXXX", NULL);
    g_autofree char *note = g_build_filename(folder, "hot-tier", NULL);
    g_autofree char *text = g_strconcat("[site]\nbase_url=https://s.example\n"
                                        "secret=0123456789abcdef0123456789abcdef\nstate_dir=",
                                        folder, NULL);
    Problem problem;

    if (!settings_parse(text, NULL, &problem) || !entry_ring_open(RING_BYTES, &problem))
        return 1;
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return g_unlink(note) || g_rmdir(folder) || failures;
}
