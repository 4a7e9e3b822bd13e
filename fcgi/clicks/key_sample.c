/* Samples by hash, so that a key's chance does not depend on how often it comes. */
#include "clicks/key_sample.h"

#include <stdint.h>

enum {
    MAX_KEYS = 1024,
    FIRST_SPARSENESS = 4,
    MAX_SPARSENESS = 31,
};

struct KeySample {
    GTree *keys;
    int sparseness; /* one key is kept in two to this power */
};

static int compare_keys(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    return strcmp(a, b);
}

KeySample *key_sample_new(void)
{
    KeySample *sample = g_new(KeySample, 1);
    *sample = (KeySample){g_tree_new_full(compare_keys, NULL, g_free, NULL), FIRST_SPARSENESS};
    return sample;
}

static gboolean is_chosen(const KeySample *sample, const char *key)
{
    return (uint32_t)(g_str_hash(key) * 2654435761U) >> (32 - sample->sparseness) == 0;
}

static void thin(KeySample *sample)
{
    sample->sparseness++;
    g_autoptr(GPtrArray) dropped = g_ptr_array_new();
    for (GTreeNode *node = g_tree_node_first(sample->keys); node; node = g_tree_node_next(node))
        if (!is_chosen(sample, g_tree_node_key(node)))
            g_ptr_array_add(dropped, g_tree_node_key(node));
    for (guint i = 0; i < dropped->len; i++)
        g_tree_remove(sample->keys, dropped->pdata[i]);
}

void key_sample_offer(KeySample *sample, const char *key)
{
    if (g_tree_nnodes(sample->keys) >= MAX_KEYS && sample->sparseness < MAX_SPARSENESS)
        thin(sample);
    if (g_tree_nnodes(sample->keys) < MAX_KEYS && is_chosen(sample, key) &&
        !g_tree_lookup_node(sample->keys, key))
        g_tree_insert(sample->keys, g_strdup(key), NULL);
}

const char *key_sample_ahead(KeySample *sample, const char *after, size_t count)
{
    GTreeNode *node = g_tree_upper_bound(sample->keys, after);
    for (size_t steps = MAX(count >> sample->sparseness, 1); node && steps > 0; steps--)
        node = g_tree_node_next(node);
    return node ? g_tree_node_key(node) : NULL;
}

void key_sample_free(KeySample *sample)
{
    g_tree_unref(sample->keys);
    g_free(sample);
}
