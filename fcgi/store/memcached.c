#include "store/memcached.h"

#include "support/address.h"
#include "support/log.h"
#include "support/metrics.h"
#include "support/settings.h"

#include <libmemcached/memcached.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

enum {
    DEFAULT_PORT = 11211,
    TIMEOUT_MILLISECONDS = 150,
};

/* A handle a server, so that a failure names its server, and one that only picks among them. */
typedef struct {
    memcached_st *ring;
    memcached_st *servers[];
} Handles;

static pthread_once_t started = PTHREAD_ONCE_INIT;
static pthread_key_t handles_key;
static unsigned server_count;
static atomic_bool *is_down;

static void free_handles(void *pointer)
{
    Handles *handles = pointer;
    for (unsigned server = 0; server < server_count; server++)
        g_clear_pointer(&handles->servers[server], memcached_free);
    g_clear_pointer(&handles->ring, memcached_free);
    g_free(handles);
}

static void start(void)
{
    server_count = g_strv_length(settings->memcached.servers);
    is_down = g_new0(atomic_bool, server_count);
    pthread_key_create(&handles_key, free_handles);
}

unsigned cache_server_count(void)
{
    pthread_once(&started, start);
    return server_count;
}

unsigned cache_servers_up(void)
{
    unsigned count = 0;
    for (unsigned server = 0; server < cache_server_count(); server++)
        count += !is_down[server];
    return count;
}

static void add_server(memcached_st *handle, unsigned server)
{
    ServerAddress address;
    Problem already_checked;

    server_address_parse(settings->memcached.servers[server], DEFAULT_PORT, &address,
                         &already_checked);
    if (address.is_socket)
        memcached_server_add_unix_socket(handle, address.name);
    else
        memcached_server_add(handle, address.name, address.port);
}

static Handles *own_handles(void)
{
    Handles *handles = pthread_getspecific(handles_key);
    if (handles)
        return handles;

    handles = g_malloc0(sizeof *handles + server_count * sizeof(memcached_st *));
    if (server_count > 1) {
        handles->ring = memcached_create(NULL);
        memcached_behavior_set(handles->ring, MEMCACHED_BEHAVIOR_KETAMA_WEIGHTED, 1);
        for (unsigned server = 0; server < server_count; server++)
            add_server(handles->ring, server);
    }
    pthread_setspecific(handles_key, handles);
    return handles;
}

static memcached_st *open_server(unsigned server)
{
    memcached_st *handle = memcached_create(NULL);
    memcached_behavior_set(handle, MEMCACHED_BEHAVIOR_SUPPORT_CAS, 1);
    memcached_behavior_set(handle, MEMCACHED_BEHAVIOR_VERIFY_KEY, 1);
    memcached_behavior_set(handle, MEMCACHED_BEHAVIOR_TCP_NODELAY, 1);
    memcached_behavior_set(handle, MEMCACHED_BEHAVIOR_POLL_TIMEOUT, TIMEOUT_MILLISECONDS);
    memcached_behavior_set(handle, MEMCACHED_BEHAVIOR_CONNECT_TIMEOUT, TIMEOUT_MILLISECONDS);
    /* Writes go unanswered; the read behind them shows what they did. */
    memcached_behavior_set(handle, MEMCACHED_BEHAVIOR_NOREPLY, 1);
    memcached_behavior_set(handle, MEMCACHED_BEHAVIOR_BUFFER_REQUESTS, 1);
    add_server(handle, server);
    return handle;
}

static memcached_return_t write_item(memcached_st *handle, const CacheItem *item)
{
    const size_t key_length = strlen(item->key);

    if (item->write == CACHE_ADD)
        return memcached_add(handle, item->key, key_length, item->value, item->length,
                             item->seconds, 0);
    if (item->write == CACHE_SET)
        return memcached_set(handle, item->key, key_length, item->value, item->length,
                             item->seconds, 0);
    /* A zero token would break the protocol. */
    if (item->write == CACHE_SWAP && item->token)
        return memcached_cas(handle, item->key, key_length, item->value, item->length,
                             item->seconds, 0, item->token);
    return MEMCACHED_SUCCESS;
}

static memcached_return_t read_items(memcached_st *handle, CacheItem *const *items, size_t count)
{
    g_autofree const char **keys = g_new(const char *, count);
    g_autofree size_t *lengths = g_new(size_t, count);
    memcached_result_st result;

    for (size_t i = 0; i < count; i++) {
        keys[i] = items[i]->key;
        lengths[i] = strlen(keys[i]);
        g_clear_pointer(&items[i]->found, g_free);
    }
    memcached_return_t status = memcached_mget(handle, keys, lengths, count);
    if (status != MEMCACHED_SUCCESS)
        return status;

    /* Answers come in the order asked, less the absent. */
    size_t next = 0;
    memcached_result_create(handle, &result);
    while (memcached_fetch_result(handle, &result, &status)) {
        while (next < count && strcmp(keys[next], memcached_result_key_value(&result)) != 0)
            next++;
        if (next < count) {
            CacheItem *item = items[next++];
            item->found_length = memcached_result_length(&result);
            item->found = g_memdup2(item->found_length ? memcached_result_value(&result) : "",
                                    MAX(item->found_length, 1));
            item->token = memcached_result_cas(&result);
        }
    }
    memcached_result_free(&result);
    return status == MEMCACHED_END || status == MEMCACHED_NOTFOUND ? MEMCACHED_SUCCESS : status;
}

static memcached_return_t talk(unsigned server, CacheItem *const *items, size_t count)
{
    memcached_st **handle = &own_handles()->servers[server];
    memcached_return_t status = MEMCACHED_SUCCESS;

    if (!*handle)
        *handle = open_server(server);
    for (size_t i = 0; i < count && memcached_success(status); i++)
        status = write_item(*handle, items[i]);
    if (memcached_success(status))
        status = read_items(*handle, items, count);
    /* The library would shun the server for seconds, and may have replies left unread. */
    if (status != MEMCACHED_SUCCESS)
        g_clear_pointer(handle, memcached_free);
    return status;
}

static bool exchange_with(unsigned server, CacheItem *const *items, size_t count, Problem *problem)
{
    const bool was_connected = own_handles()->servers[server] != NULL;
    memcached_return_t status = talk(server, items, count);

    /* The connection may date from before a restart. A swap's token does too, so it is dropped. */
    if (status != MEMCACHED_SUCCESS && status != MEMCACHED_TIMEOUT && was_connected) {
        for (size_t i = 0; i < count; i++)
            items[i]->token = 0;
        status = talk(server, items, count);
    }
    for (size_t i = 0; i < count; i++) {
        items[i]->was_reached = status == MEMCACHED_SUCCESS;
        if (!items[i]->was_reached)
            g_clear_pointer(&items[i]->found, g_free);
    }
    if (status == MEMCACHED_SUCCESS)
        return true;

    is_down[server] = true;
    metrics_add(METRIC_MEMCACHED_ERRORS, 1);
    return problem_set(problem, PROBLEM_UNAVAILABLE, "cannot use Memcached at %s: %s",
                       settings->memcached.servers[server], memcached_strerror(NULL, status));
}

void cache_exchange(CacheItem *items, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        items[i].was_reached = false;
        g_clear_pointer(&items[i].found, g_free);
    }
    if (count == 0 || cache_servers_up() == 0)
        return;

    const memcached_st *ring = own_handles()->ring;
    g_autofree unsigned *homes = g_new0(unsigned, count);
    g_autofree CacheItem **share = g_new(CacheItem *, count);
    for (size_t i = 0; ring && i < count; i++)
        homes[i] = memcached_generate_hash(ring, items[i].key, strlen(items[i].key));

    for (unsigned server = 0; server < server_count; server++) {
        size_t share_count = 0;
        Problem problem;
        for (size_t i = 0; i < count; i++) {
            if (homes[i] == server)
                share[share_count++] = &items[i];
        }
        if (share_count && !is_down[server] && !exchange_with(server, share, share_count, &problem))
            log_error("%s", problem.detail);
    }
}

void cache_items_free(CacheItem *items, size_t count)
{
    for (size_t i = 0; i < count; i++)
        g_free(items[i].found);
    g_free(items);
}

bool cache_probe(Problem *problem)
{
    bool all_answer = true;

    for (unsigned server = 0; server < cache_server_count(); server++) {
        CacheItem item = {.write = CACHE_NO_WRITE};
        g_snprintf(item.key, sizeof item.key, "%s:probe", settings->memcached.prefix);
        if (!exchange_with(server, &(CacheItem *){&item}, 1, problem))
            all_answer = false;
        else if (atomic_exchange(&is_down[server], false))
            log_info("using Memcached at %s", settings->memcached.servers[server]);
        g_free(item.found);
    }
    return all_answer;
}
