#include "links/drafts.h"

#include "links/codes/codes.h"
#include "links/fields.h"
#include "links/saving.h"
#include "store/links.h"
#include "support/settings.h"

#include <string.h>

enum {
    MAX_COMMIT_ATTEMPTS = 30,
};

struct Drafts {
    GPtrArray *all;
    DraftsBody *body;
    void *context;
    StaleKeys *stale;

    /* Of the current transaction. */
    GHashTable *stored; /* key -> Link: the rows under the chosen keys */
    GPtrArray *pointers;
    GPtrArray *saved;
};

/* The lower-case key that an alias also needs, or that an exact code must not shadow. */
static char *other_spelling(const char *key)
{
    const char *code = link_key_code(key);
    return strpbrk(code, G_CSET_A_2_Z) && link_alias_is_well_formed(code) ? g_ascii_strdown(key, -1)
                                                                          : NULL;
}

static void add_keys(GPtrArray *keys, const Link *link)
{
    char *lower = other_spelling(link->key);
    g_ptr_array_add(keys, g_strdup(link->key));
    if (lower)
        g_ptr_array_add(keys, lower);
}

static GHashTable *read_keys(const GPtrArray *keys, LinkRead how, Problem *problem)
{
    return link_store_read((const char *const *)keys->pdata, keys->len, how, problem);
}

static bool draw(Draft *draft, Problem *problem)
{
    if (draft->attempt >= CODE_MAX_ATTEMPTS)
        return problem_set(problem, PROBLEM_UNAVAILABLE, "no free code was found; try again");

    g_autofree char *code = code_generate(draft->link->owner_id, draft->link->url, draft->length,
                                          draft->attempt++, problem);
    if (!code)
        return false;
    g_free(draft->link->key);
    draft->link->key = link_key_new(draft->domain, code);
    draft->is_drawn = true;
    return true;
}

/* After a duplicate key: finds the drawn codes that are taken, and draws them again. */
static bool redraw_taken(GPtrArray *all, Problem *problem)
{
    for (bool has_redrawn = true; has_redrawn;) {
        g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
        g_autoptr(GHashTable) planned = g_hash_table_new(g_str_hash, g_str_equal);
        for (guint i = 0; i < all->len; i++) {
            const Draft *draft = all->pdata[i];
            const guint first = keys->len;
            add_keys(keys, draft->link);
            for (guint k = first; !draft->is_drawn && k < keys->len; k++)
                g_hash_table_add(planned, keys->pdata[k]);
        }
        g_autoptr(GHashTable) stored = read_keys(keys, LINK_READ_PLAIN, problem);
        if (!stored)
            return false;

        has_redrawn = false;
        for (guint i = 0; i < all->len; i++) {
            Draft *draft = all->pdata[i];
            char *key = draft->link->key;
            if (!draft->is_drawn)
                continue;
            if (!g_hash_table_contains(stored, key) && !g_hash_table_contains(planned, key)) {
                g_hash_table_add(planned, key);
                continue;
            }
            if (!draw(draft, problem))
                return false;
            has_redrawn = true;
        }
    }
    return true;
}

/* Reads the rows under the chosen keys, and the aliases that those point to. Only a row that may
 * be reclaimed needs a lock; the primary key settles any other race. */
static bool read_stored(Drafts *drafts, Problem *problem)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    LinkRead how = LINK_READ_TOTALS;

    for (guint i = 0; i < drafts->all->len; i++) {
        const Draft *draft = drafts->all->pdata[i];
        if (draft->is_wanted && !draft->is_drawn) {
            add_keys(keys, draft->link);
            how |= draft->may_reclaim ? LINK_READ_LOCKED : 0;
        }
    }
    for (guint asked = 0; asked < keys->len;) {
        asked = keys->len;
        g_clear_pointer(&drafts->stored, g_hash_table_unref);
        drafts->stored = read_keys(keys, how, problem);
        if (!drafts->stored)
            return false;

        GHashTableIter rows;
        const Link *row = NULL;
        g_hash_table_iter_init(&rows, drafts->stored);
        while (g_hash_table_iter_next(&rows, NULL, (void **)&row)) {
            if (row->kind == LINK_POINTER && !g_hash_table_contains(drafts->stored, row->url) &&
                !g_ptr_array_find_with_equal_func(keys, row->url, g_str_equal, NULL))
                g_ptr_array_add(keys, g_strdup(row->url));
        }
    }
    return true;
}

static const Link *holder_of(GHashTable *rows, const char *key)
{
    const Link *row = key ? g_hash_table_lookup(rows, key) : NULL;
    const Link *alias =
        row && row->kind == LINK_POINTER ? g_hash_table_lookup(rows, row->url) : NULL;
    return alias ? alias : row;
}

static bool can_reclaim(const Draft *draft, const Link *holder)
{
    return draft->may_reclaim && holder->deleted_at && !holder->controls.banned &&
           (holder->owner_id == draft->link->owner_id ||
            (link_is_purged(holder) && settings->links.reuse_purged_codes));
}

static const Link *find_obstacle(const Draft *draft, const char *lower, GHashTable *rows)
{
    const Link *exact = holder_of(rows, draft->link->key);
    const Link *other = holder_of(rows, lower);

    if (exact && !can_reclaim(draft, exact))
        return exact;
    /* Two exact codes may differ in case alone. */
    if (other && (draft->link->kind == LINK_ALIAS || other->kind != LINK_EXACT) &&
        !can_reclaim(draft, other))
        return other;
    return NULL;
}

bool drafts_claim(Drafts *drafts, Problem *problem)
{
    g_autoptr(GHashTable) planned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    if (!read_stored(drafts, problem))
        return false;
    for (guint i = 0; i < drafts->all->len; i++) {
        Draft *draft = drafts->all->pdata[i];
        if (!draft->is_wanted || draft->is_drawn)
            continue;

        g_autofree char *lower = other_spelling(draft->link->key);
        const Link *obstacle = find_obstacle(draft, lower, drafts->stored);
        if (!obstacle)
            obstacle = find_obstacle(draft, lower, planned);
        if (obstacle) {
            draft->in_the_way = link_copy(obstacle);
            draft->is_wanted = false;
            continue;
        }
        g_hash_table_insert(planned, g_strdup(draft->link->key), draft->link);
        if (lower && draft->link->kind == LINK_ALIAS)
            g_hash_table_insert(planned, g_steal_pointer(&lower), draft->link);
    }
    return true;
}

/* Removes the deleted link under `key` with its pointer. Its heir gets a higher generation, so
 * that clicks still in a journal are not counted for the heir. */
static bool evict(Drafts *drafts, const char *key, Link *heir, Problem *problem)
{
    const Link *holder = holder_of(drafts->stored, key);
    if (!holder)
        return true;

    g_autofree char *holder_key = g_strdup(holder->key);
    g_autofree char *lower = holder->kind == LINK_ALIAS ? other_spelling(holder_key) : NULL;
    const char *const keys[] = {holder_key, lower};

    heir->generation = MAX(heir->generation, holder->generation + 1);
    for (size_t i = 0; i < G_N_ELEMENTS(keys) && keys[i]; i++) {
        const Link *row = g_hash_table_lookup(drafts->stored, keys[i]);
        if (row && !link_save_change(row, NULL, drafts->stale, problem))
            return false;
        g_hash_table_remove(drafts->stored, keys[i]);
    }
    return true;
}

static Link *pointer_new(const char *key, const Link *alias)
{
    Link *pointer = link_new(0, alias->created_at);
    pointer->key = g_strdup(key);
    pointer->kind = LINK_POINTER;
    g_free(pointer->url);
    pointer->url = g_strdup(alias->key);
    return pointer;
}

bool drafts_save(Drafts *drafts, Problem *problem)
{
    for (guint i = 0; i < drafts->all->len; i++) {
        const Draft *draft = drafts->all->pdata[i];
        Link *link = draft->link;
        if (!draft->is_wanted)
            continue;

        g_autofree char *lower = link->kind == LINK_ALIAS ? other_spelling(link->key) : NULL;
        if (draft->may_reclaim && !draft->is_drawn &&
            (!evict(drafts, link->key, link, problem) || !evict(drafts, lower, link, problem)))
            return false;
        g_ptr_array_add(drafts->saved, link);
        if (lower) {
            Link *pointer = pointer_new(lower, link);
            g_ptr_array_add(drafts->pointers, pointer);
            g_ptr_array_add(drafts->saved, pointer);
        }
    }
    return links_save_new(drafts->saved, problem);
}

static bool run_body(void *context, Problem *problem)
{
    Drafts *drafts = context;

    g_clear_pointer(&drafts->stored, g_hash_table_unref);
    g_ptr_array_set_size(drafts->saved, 0);
    g_ptr_array_set_size(drafts->pointers, 0);
    for (guint i = 0; i < drafts->all->len; i++) {
        Draft *draft = drafts->all->pdata[i];
        draft->is_wanted = true;
        g_clear_pointer(&draft->in_the_way, link_free);
    }
    return drafts->body(drafts, drafts->context, problem);
}

bool drafts_commit(GPtrArray *all, bool warm, DraftsBody *body, void *context, Problem *problem)
{
    g_autoptr(StaleKeys) stale = stale_keys_new();
    g_autoptr(GPtrArray) pointers = link_array_new();
    g_autoptr(GPtrArray) saved = g_ptr_array_new();
    Drafts drafts = {all, body, context, stale, NULL, pointers, saved};

    for (guint i = 0; i < all->len; i++) {
        Draft *draft = all->pdata[i];
        if (!draft->link->key && !draw(draft, problem))
            return false;
    }
    for (int attempt = 0; attempt < MAX_COMMIT_ATTEMPTS; attempt++) {
        const int64_t since = g_get_monotonic_time();
        const bool is_committed = db_transaction(run_body, &drafts, problem);
        g_clear_pointer(&drafts.stored, g_hash_table_unref);
        if (is_committed) {
            stale_keys_refresh(stale);
            entries_announce(saved, warm, since);
            return true;
        }
        if (problem->kind != PROBLEM_TAKEN || !redraw_taken(all, problem))
            return false;
    }
    return problem_set(problem, PROBLEM_UNAVAILABLE, "others kept taking these codes; try again");
}

void draft_explain_conflict(const Draft *draft, const char *field, Problem *problem)
{
    const Link *holder = draft->in_the_way;
    const char *code = link_key_code(draft->link->key);

    if (holder->owner_id != draft->link->owner_id || holder->controls.banned)
        problem_in_field(problem, PROBLEM_TAKEN, field, "%s is taken", code);
    else if (link_state(holder, g_get_real_time()) == LINK_ENDED)
        problem_in_field(problem, PROBLEM_TAKEN, field,
                         "%s is taken by your link %s, which has ended; edit or delete that one",
                         code, link_key_code(holder->key));
    else
        problem_in_field(problem, PROBLEM_TAKEN, field, "%s is taken by your %slink %s", code,
                         holder->deleted_at ? "deleted " : "", link_key_code(holder->key));
}
