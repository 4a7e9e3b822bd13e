/* Keeps each scope's days equal to the sum of its links' days. Whoever changes a link's days holds
 * its `links` row exclusively, and locks the link's rows before any scope's. */
#include "store/click_history.h"

#include "store/click_rows.h"
#include "store/owner_totals.h"

enum {
    /* A tally is written early at this size, which takes links with very many tags or days. */
    TALLY_MAX_BYTES = 512 * 1024,
};

typedef struct {
    UserId owner_id;
    char *tag;
    ClickDay amounts;
} ScopeDay;

/* Amounts for scopes, gathered so that each row is written once, and in key order. */
typedef struct {
    GTree *days;
    size_t bytes;
    bool is_removal;
} ScopeTally;

static int compare_scope_days(const void *first, const void *second, void *unused G_GNUC_UNUSED)
{
    const ScopeDay *a = first;
    const ScopeDay *b = second;
    if (a->owner_id != b->owner_id)
        return a->owner_id < b->owner_id ? -1 : 1;
    int by_tag = strcmp(a->tag, b->tag);
    return by_tag ? by_tag : a->amounts.day - b->amounts.day;
}

static void scope_day_free(void *data)
{
    ScopeDay *day = data;
    click_day_clear(&day->amounts);
    g_free(day->tag);
    g_free(day);
}

static ScopeTally tally_new(bool is_removal)
{
    return (ScopeTally){g_tree_new_full(compare_scope_days, NULL, scope_day_free, NULL), 0,
                        is_removal};
}

static void tally_clear(ScopeTally *tally)
{
    g_tree_unref(tally->days);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScopeTally, tally_clear)

static bool tally_write(ScopeTally *tally, Problem *problem)
{
    g_autofree ClickRowChange *changes = g_new(ClickRowChange, g_tree_nnodes(tally->days));
    size_t count = 0;
    for (GTreeNode *node = g_tree_node_first(tally->days); node; node = g_tree_node_next(node)) {
        const ScopeDay *day = g_tree_node_key(node);
        changes[count++] = (ClickRowChange){{day->owner_id, day->tag}, &day->amounts, 0};
    }
    bool is_written = click_rows_change(changes, count, tally->is_removal, problem);
    g_tree_remove_all(tally->days);
    tally->bytes = 0;
    return is_written;
}

/* `link_day` is what a link's day gained or lost, and its clicks in all. */
static bool tally_add(ScopeTally *tally, UserId owner_id, GStrv scopes,
                      const ClickRowChange *link_day, Problem *problem)
{
    for (GStrv tag = scopes; *tag; tag++) {
        ScopeDay wanted = {owner_id, *tag, {.day = link_day->amounts->day}};
        ScopeDay *day = g_tree_lookup(tally->days, &wanted);
        if (!day) {
            wanted.tag = g_strdup(*tag);
            day = g_memdup2(&wanted, sizeof wanted);
            g_tree_insert(tally->days, day, day);
            tally->bytes += sizeof wanted + strlen(*tag);
        }
        tally->bytes -= day->amounts.room;
        click_day_add(&day->amounts, link_day->amounts);
        click_day_add_name(&day->amounts, CLICK_TOP_LINK, link_day->subject.name,
                           link_day->resulting_clicks);
        tally->bytes += day->amounts.room;
    }
    return tally->bytes < TALLY_MAX_BYTES || tally_write(tally, problem);
}

static bool add_to_scopes(const GArray *links, const ClickRowChange *changes, Problem *problem)
{
    g_auto(ScopeTally) tally = tally_new(false);
    for (guint i = 0; i < links->len; i++) {
        const ClickedLink *link = &g_array_index(links, ClickedLink, i);
        g_auto(GStrv) scopes = owner_scopes((const char *const *)link->tags);
        for (uint32_t day = 0; day < link->clicks->days.count; day++, changes++)
            if (link->owner_id > 0 && !tally_add(&tally, link->owner_id, scopes, changes, problem))
                return false;
    }
    return tally_write(&tally, problem);
}

bool click_history_add(LinkClicks *const *clicks, size_t count, Problem *problem)
{
    g_autoptr(GArray) links = clicked_links_lock(clicks, count, true, problem);
    if (!links)
        return false;

    g_autoptr(GArray) changes = g_array_new(false, false, sizeof(ClickRowChange));
    for (guint i = 0; i < links->len; i++) {
        const LinkClicks *link = g_array_index(links, ClickedLink, i).clicks;
        for (uint32_t day = 0; day < link->days.count; day++) {
            ClickRowChange change = {{0, link->key}, &link->days.items[day], 0};
            g_array_append_val(changes, change);
        }
    }
    return click_rows_change((ClickRowChange *)changes->data, changes->len, false, problem) &&
           add_to_scopes(links, (ClickRowChange *)changes->data, problem);
}

/* The scopes that a link's history leaves, or those that it joins. */
typedef struct {
    UserId owner_id;
    GStrv scopes;
    ScopeTally tally;
} Side;

typedef struct {
    const char *key;
    Side left;
    Side joined;
} Move;

static void move_clear(Move *move)
{
    g_strfreev(move->left.scopes);
    g_strfreev(move->joined.scopes);
    tally_clear(&move->left.tally);
    tally_clear(&move->joined.tally);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Move, move_clear)

static GStrv scopes_of(const Link *link)
{
    return link && !link->deleted_at ? owner_scopes((const char *const *)link->tags)
                                     : g_new0(char *, 1);
}

/* The scopes that `link` is in and `other` is not. Either may be NULL. */
static Side side_of(const Link *link, const Link *other, bool is_removal)
{
    g_auto(GStrv) own = scopes_of(link);
    g_auto(GStrv) shared =
        scopes_of(link && other && link->owner_id == other->owner_id ? other : NULL);
    g_autoptr(GStrvBuilder) scopes = g_strv_builder_new();
    for (GStrv tag = own; *tag; tag++)
        if (!g_strv_contains((const char *const *)shared, *tag))
            g_strv_builder_add(scopes, *tag);
    return (Side){link ? link->owner_id : 0, g_strv_builder_end(scopes), tally_new(is_removal)};
}

static bool move_day(const ClickDay *day, void *context, Problem *problem)
{
    Move *move = context;
    ClickRowChange whole = {{0, move->key}, day, click_day_sum(day, CLICK_QUARTER)};
    return tally_add(&move->left.tally, move->left.owner_id, move->left.scopes, &whole, problem) &&
           tally_add(&move->joined.tally, move->joined.owner_id, move->joined.scopes, &whole,
                     problem);
}

bool click_history_follow(const Link *before, const Link *after, Problem *problem)
{
    const Link *heir = after && after->generation == before->generation ? after : NULL;
    g_auto(Move) move = {before->key, side_of(before, heir, true), side_of(heir, before, false)};
    if ((*move.left.scopes || *move.joined.scopes) &&
        !(click_rows_read((ClickSubject){0, before->key}, 0, CLICK_LAST_DAY, CLICK_READ_LOCKED,
                          move_day, &move, problem) &&
          tally_write(&move.left.tally, problem) && tally_write(&move.joined.tally, problem)))
        return false;
    return heir || click_rows_erase_link(before->key, problem);
}
