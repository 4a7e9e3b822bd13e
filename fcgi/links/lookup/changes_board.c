#include "links/lookup/changes_board.h"

#include "support/host.h"

#include <stdatomic.h>

enum {
    SLOT_COUNT = 16384,
};

/* The outbox has repeated a failed invalidation by then, if Memcached is back. */
static const GTimeSpan DISTRUST = 2 * G_TIME_SPAN_SECOND;

static _Atomic int64_t *changed_at;

bool changes_board_open(Problem *problem)
{
    changed_at = host_map("changes", sizeof *changed_at * SLOT_COUNT, problem);
    return changed_at != NULL;
}

static _Atomic int64_t *slot_of(const char *key)
{
    return &changed_at[g_str_hash(key) % SLOT_COUNT];
}

/* The file outlives a reboot, and the clock does not. */
static bool is_from_an_earlier_boot(int64_t mark, int64_t now)
{
    return mark > now + 10 * DISTRUST;
}

void changes_board_mark(const char *key, bool was_invalidated)
{
    if (!changed_at)
        return;

    const int64_t now = g_get_monotonic_time();
    const int64_t mark = was_invalidated ? now : now + DISTRUST;
    _Atomic int64_t *slot = slot_of(key);
    int64_t former = *slot;
    while ((former < mark || is_from_an_earlier_boot(former, now)) &&
           !atomic_compare_exchange_weak(slot, &former, mark))
        continue;
}

bool changes_board_allows(const char *key, int64_t fetched_at, int64_t now)
{
    const int64_t mark = changed_at ? *slot_of(key) : 0;
    return mark < fetched_at || is_from_an_earlier_boot(mark, now);
}

bool changes_board_distrusts_cache(const char *key, int64_t now)
{
    return !changes_board_allows(key, now + 1, now);
}
