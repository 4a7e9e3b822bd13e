#include "service/backends.h"

#include "abuse/policy.h"
#include "accounts/sweep.h"
#include "clicks/journal.h"
#include "links/codes/codes.h"
#include "links/lookup/changes_board.h"
#include "links/lookup/entries.h"
#include "links/lookup/missed_changes.h"
#include "links/purge.h"
#include "links/search/indexer.h"
#include "store/db_pool.h"
#include "store/db_watch.h"
#include "store/link_requests.h"
#include "store/memcached.h"
#include "store/outbox.h"
#include "support/chore.h"
#include "support/log.h"
#include "support/metrics.h"
#include "support/settings.h"

#include <signal.h>
#include <stdatomic.h>

static atomic_bool has_served;

bool backends_connect(Problem *problem)
{
    Problem no_workers_here;
    Problem reads_use_the_primary;

    changes_board_open(&no_workers_here);
    if (!db_watch_primary(problem))
        return false;
    db_watch_replica(&reads_use_the_primary);
    return policy_refresh(problem);
}

static bool refresh_policy(Problem *problem)
{
    if (!db_pool_is_up(DB_PRIMARY))
        return true;
    if (!policy_refresh(problem))
        return false;
    has_served = policy_is_known();
    return true;
}

static bool watch_memcached(Problem *problem)
{
    const bool all_answer = cache_probe(problem);

    /* While only some servers answer, the outbox does better: it also refills the entries. */
    if (all_answer || (cache_servers_up() && !db_is_writable()))
        missed_changes_retry();
    return all_answer;
}

/* The watch has said what is wrong with a database that cannot be written. */
static bool drain_outbox(Problem *problem)
{
    return !db_is_writable() || entries_drain_outbox(problem);
}

static bool index_backlog(Problem *problem)
{
    return !db_is_writable() || links_index_backlog(problem);
}

static bool sweep(Problem *problem)
{
    return !db_is_writable() ||
           (receipts_sweep(problem) && outbox_sweep(problem) && accounts_sweep(problem));
}

static bool purge(Problem *problem)
{
    int64_t count = 0;

    if (!db_is_writable())
        return true;
    const bool is_done =
        links_purge(g_get_real_time() - settings->links.purge_after, &count, problem);
    if (count > 0)
        log_info("purged %" G_GINT64_FORMAT " ended links", count);
    return is_done;
}

static void start_chores(void)
{
    const GTimeSpan purge_after = settings->links.purge_after;

    chore_start(&(Chore){"MySQL", 200, false, db_watch_primary});
    chore_start(&(Chore){"policy", 250, false, refresh_policy});
    chore_start(&(Chore){"search index", 500, true, index_backlog});
    chore_start(&(Chore){"sweep", 60000, true, sweep});
    if (settings->links.code_strategy == CODE_STRATEGY_POOL)
        chore_start(&(Chore){"code pool", 1000, true, codes_prepare});
    if (settings->mysql.replicas[0])
        chore_start(&(Chore){"MySQL replica", 250, false, db_watch_replica});
    if (cache_server_count() > 0) {
        chore_start(&(Chore){"Memcached", 200, false, watch_memcached});
        chore_start(&(Chore){"cache outbox", 250, true, drain_outbox});
    }
    if (purge_after)
        chore_start(&(Chore){"purge", (int)MIN(purge_after / 1000, 60000), true, purge});
}

bool backends_start(Problem *problem)
{
    /* So that a limit on the size of files is an error, like a full disk, and not the end. */
    (void)signal(SIGXFSZ, SIG_IGN);
    if (!changes_board_open(problem) || !metrics_open(problem))
        return false;
    if (!db_watch_primary(problem) && db_schema_is_newer())
        return false;
    policy_start();
    refresh_policy(problem);
    if (!clicks_start(problem))
        return false;
    start_chores();
    return true;
}

void backends_stop(void)
{
    /* First, while the watch still guards the fold against a frozen server. */
    clicks_stop();
    chores_stop();
}

BackendsHealth backends_health(void)
{
    const unsigned caches = cache_server_count();
    const unsigned caches_up = cache_servers_up();
    BackendsHealth health = {has_served, "ok", caches ? "ok" : "off",
                             has_served && db_is_writable() && caches_up == caches};

    if (!db_is_writable())
        health.mysql = db_pool_is_up(DB_PRIMARY) ? "read-only" : "down";
    if (caches_up < caches)
        health.memcached = caches_up ? "partly down" : "down";
    return health;
}
