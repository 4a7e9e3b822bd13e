/* The pool strategy: random codes, made and found free ahead of need, and leased in batches. */
#include "links/codes/code_strategy.h"

#include "store/code_leases.h"

enum {
    POOL_BATCHES = 20,
    CROWDED_BELOW = CODE_BATCH_SIZE * 9 / 10, /* free codes among a batch of candidates */
};

/* Codes that were checked do not collide, so crowding has to be noticed here. */
static GStrv make_batch(int length, Problem *problem)
{
    for (;; length++) {
        g_autoptr(GHashTable) codes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        while (g_hash_table_size(codes) < CODE_BATCH_SIZE)
            g_hash_table_add(codes, code_random(length));
        if (!codes_drop_taken(codes, problem))
            return NULL;
        if (g_hash_table_size(codes) >= CROWDED_BELOW || length == CODE_MAX_LENGTH) {
            GStrv batch = (GStrv)g_hash_table_get_keys_as_array(codes, NULL);
            g_hash_table_steal_all(codes);
            return batch;
        }
    }
}

static CodeShape shape_of(int length)
{
    return (CodeShape){settings->links.code_alphabet, length};
}

bool code_pool_fill(int length, Problem *problem)
{
    int64_t batches = 0;
    if (!code_pool_count_batches(shape_of(length), &batches, problem))
        return false;
    for (; batches < POOL_BATCHES; batches++) {
        g_auto(GStrv) codes = make_batch(length, problem);
        if (!codes || !code_pool_add(shape_of(length), codes, problem))
            return false;
    }
    return true;
}

/* An empty pool costs this create one more query; it does not fail it. */
static GStrv lease_batch(int length, Problem *problem)
{
    g_auto(GStrv) codes = code_pool_lease(shape_of(length), problem);
    if (codes && !codes[0])
        return make_batch(length, problem);
    return g_steal_pointer(&codes);
}

char *code_from_pool(const CodeRequest *request, Problem *problem)
{
    return code_from_stock(lease_batch, request->length, problem);
}
