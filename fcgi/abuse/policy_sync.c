/* MySQL holds the policy, and a stamp that workers poll. The first process of a host to see a new
 * stamp saves the policy in site.state_dir and raises a serial number in shared memory. The others
 * compare that number before every answer, and read the saved copy when it has moved. */
#include "abuse/policy_sync.h"

#include "abuse/policy.h"
#include "abuse/state_file.h"
#include "store/policy.h"
#include "support/chore.h"
#include "support/host.h"
#include "support/log.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#define SAVED_COPY "policy"
#define SAVE_WAIT (250 * G_TIME_SPAN_MILLISECOND)

enum {
    FETCH_INTERVAL_MS = 100,
    /* Of two saves by others that overtake a refresh, the second began after it did. */
    REFRESH_ATTEMPTS = 3,
};

static atomic_uint_fast64_t private_serial; /* until, or unless, the shared one is mapped */
static atomic_uint_fast64_t *_Atomic serial = &private_serial;
static atomic_uint_fast64_t serial_seen;
static atomic_bool is_known;
static atomic_bool has_fetch_chore;

/* Taken in this order. */
static pthread_mutex_t refreshing = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t installing = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t reading = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static PolicyCopy *current;

static bool has_list(const PolicyCopy *copy, const char *name)
{
    for (guint i = 0; i < copy->lists->len; i++)
        if (strcmp(g_array_index(copy->lists, PolicyList, i).wanted.name, name) == 0)
            return true;
    return false;
}

static bool has_every_file(const PolicyCopy *copy)
{
    for (guint i = 0; i < copy->lists->len; i++)
        if (!g_array_index(copy->lists, PolicyList, i).file)
            return false;
    return true;
}

/* Under `installing`. Returns the copy that it replaces. */
static PolicyCopy *install(PolicyCopy *copy)
{
    pthread_rwlock_wrlock(&reading);
    PolicyCopy *old = current;
    current = copy;
    pthread_rwlock_unlock(&reading);
    if (has_every_file(copy))
        is_known = true;
    return old;
}

static void read_saved_copy(bool even_if_seen)
{
    pthread_mutex_lock(&installing);
    const uint64_t latest = *serial;
    if (even_if_seen || latest != serial_seen) {
        g_autofree char *path = host_path(SAVED_COPY);
        g_autofree char *text = NULL;
        PolicyCopy *copy =
            g_file_get_contents(path, &text, NULL, NULL) ? policy_copy_parse(text) : NULL;
        if (copy)
            policy_copy_free(install(copy));
        serial_seen = latest;
    }
    pthread_mutex_unlock(&installing);
}

static void catch_up(void)
{
    if (*serial != serial_seen)
        read_saved_copy(false);
}

const PolicyCopy *policy_hold(void)
{
    catch_up();
    pthread_rwlock_rdlock(&reading);
    return current;
}

void policy_release(void)
{
    pthread_rwlock_unlock(&reading);
}

bool policy_is_known(void)
{
    catch_up();
    return is_known;
}

static void join_host(void)
{
    Problem problem;
    atomic_uint_fast64_t *shared = host_map("policy.serial", sizeof *shared, &problem);

    if (shared)
        serial = shared;
    else
        log_error("policy: %s", problem.detail);
    read_saved_copy(true);
}

static void join_host_once(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, join_host);
}

static bool write_text(FILE *out, const void *text, G_GNUC_UNUSED Problem *problem)
{
    fputs(text, out);
    return true;
}

/* Under the host's lock, if it could be had. A copy that cannot be saved still serves here. */
static void adopt(PolicyCopy *copy, bool was_saved)
{
    pthread_mutex_lock(&installing);
    g_autoptr(PolicyCopy) old = install(copy);
    if (was_saved && ++*serial == serial_seen + 1)
        serial_seen++;
    for (guint i = 0; was_saved && old && i < old->lists->len; i++) {
        const char *name = g_array_index(old->lists, PolicyList, i).wanted.name;
        if (!has_list(copy, name))
            host_list_file_remove(name);
    }
    pthread_mutex_unlock(&installing);
}

/* `is_overtaken` if another process saved a copy meanwhile, which may be newer than this one. */
static bool try_refresh(bool *is_overtaken, Problem *problem)
{
    const uint64_t serial_before = *serial;
    int64_t stamp;

    *is_overtaken = false;
    if (!policy_stamp_read(&stamp, problem))
        return false;
    const PolicyCopy *held = policy_hold();
    const bool is_current = held && held->stamp == stamp;
    policy_release();
    if (is_current)
        return true;

    g_autofree char *text = policy_text_read(stamp, problem);
    if (!text)
        return false;
    g_autoptr(PolicyCopy) copy = policy_copy_parse(text);
    if (!copy)
        return problem_set(problem, PROBLEM_INTERNAL, "a domain or blocklist row is malformed");

    Problem save_problem;
    const int lock = state_file_lock("policy.lock", SAVE_WAIT, &save_problem);
    *is_overtaken = *serial != serial_before;
    if (!*is_overtaken) {
        const bool is_saved =
            lock >= 0 && state_file_replace(SAVED_COPY, write_text, text, &save_problem);
        if (!is_saved)
            log_error("policy: %s", save_problem.detail);
        adopt(g_steal_pointer(&copy), is_saved);
    }
    if (lock >= 0)
        close(lock);
    return true;
}

static bool fetch_lists(Problem *problem)
{
    g_autoptr(GArray) missing = g_array_new(FALSE, FALSE, sizeof(HostList));
    const PolicyCopy *held = policy_hold();

    for (guint i = 0; held && i < held->lists->len; i++) {
        const PolicyList *list = &g_array_index(held->lists, PolicyList, i);
        if (!host_list_file_is(list->file, &list->wanted))
            g_array_append_val(missing, list->wanted);
    }
    policy_release();

    for (guint i = 0; i < missing->len; i++) {
        if (host_list_file_fetch(&g_array_index(missing, HostList, i), problem))
            ++*serial;
        else if (problem->kind != PROBLEM_NOT_FOUND) /* which means that it has been replaced */
            return false;
    }
    return true;
}

bool policy_refresh(Problem *problem)
{
    bool is_read = true;
    bool is_overtaken = true;

    join_host_once();
    pthread_mutex_lock(&refreshing);
    for (int attempt = 0; attempt < REFRESH_ATTEMPTS && is_read && is_overtaken; attempt++)
        is_read = try_refresh(&is_overtaken, problem);
    pthread_mutex_unlock(&refreshing);
    if (!is_read)
        return false;
    if (has_fetch_chore && is_known)
        return true;

    /* A new host waits for its lists, but one with no room for them must still redirect. */
    const bool is_fetched = fetch_lists(problem);
    is_known = true;
    return is_fetched;
}

/* Pauses after a failure, which would otherwise read a list ten times a second. */
static bool fetch_lists_patiently(Problem *problem)
{
    static int64_t next_try;

    if (g_get_monotonic_time() < next_try || fetch_lists(problem))
        return true;
    next_try = g_get_monotonic_time() + 5 * G_TIME_SPAN_SECOND;
    return false;
}

void policy_start(void)
{
    join_host_once();
    has_fetch_chore = true;
    chore_start(&(Chore){"blocklist", FETCH_INTERVAL_MS, false, fetch_lists_patiently});
}

typedef struct {
    DbTransactionBody *body;
    void *context;
} Change;

static bool stamp_and_change(void *context, Problem *problem)
{
    const Change *change = context;
    return policy_stamp_renew(problem) && change->body(change->context, problem);
}

static bool change_and_stamp(void *context, Problem *problem)
{
    const Change *change = context;
    return change->body(change->context, problem) && policy_stamp_renew(problem);
}

static bool commit_and_refresh(DbTransactionBody *transaction, Change change, Problem *problem)
{
    Problem refresh_problem;

    if (!db_transaction(transaction, &change, problem))
        return false;
    /* The change is made, and the workers' next refresh brings it even if this one fails. */
    if (!policy_refresh(&refresh_problem))
        log_error("policy: %s", refresh_problem.detail);
    return true;
}

bool policy_change(DbTransactionBody *body, void *context, Problem *problem)
{
    return commit_and_refresh(stamp_and_change, (Change){body, context}, problem);
}

bool policy_change_after(DbTransactionBody *body, void *context, Problem *problem)
{
    return commit_and_refresh(change_and_stamp, (Change){body, context}, problem);
}
