#include "links/lookup/missed_changes.h"

#include "links/lookup/changes_board.h"
#include "store/link_cache.h"

#include <pthread.h>

enum {
    MAX_KEYS = 20000,
    KEYS_A_TRIP = 500,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static GHashTable *missed;

void missed_changes_add(const char *key, bool is_edit)
{
    pthread_mutex_lock(&lock);
    if (!missed)
        missed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (g_hash_table_size(missed) < (is_edit ? MAX_KEYS : MAX_KEYS / 2))
        g_hash_table_add(missed, g_strdup(key));
    pthread_mutex_unlock(&lock);
}

static void retry(const char *const *keys, size_t count)
{
    g_autofree CachedLink *cached = g_new0(CachedLink, count);

    for (size_t i = 0; i < count; i++)
        cached[i].key = keys[i];
    link_cache_invalidate(cached, count);
    for (size_t i = 0; i < count; i++) {
        if (cached[i].was_reached)
            changes_board_mark(keys[i], true);
        else
            missed_changes_add(keys[i], true);
    }
}

void missed_changes_retry(void)
{
    pthread_mutex_lock(&lock);
    g_autoptr(GHashTable) taken = g_steal_pointer(&missed);
    pthread_mutex_unlock(&lock);
    if (!taken)
        return;

    guint count = 0;
    g_autofree const char **keys = (const char **)g_hash_table_get_keys_as_array(taken, &count);
    for (guint first = 0; first < count; first += KEYS_A_TRIP)
        retry(keys + first, MIN(count - first, KEYS_A_TRIP));
}
