#include "store/link_index.h"

#include "store/db.h"

#include <string.h>

/* Lists and probes must look at the same rows. */
#define MAX_PENDING "1000"
#define MAX_PROBED_ROWS 2000

static void clear_place(void *place)
{
    g_free(((LinkPlace *)place)->key);
}

GArray *link_places_new(void)
{
    GArray *places = g_array_new(FALSE, FALSE, sizeof(LinkPlace));
    g_array_set_clear_func(places, clear_place);
    return places;
}

/* The statement selects clicks, time and key. */
static bool read_places(const char *sql, const DbValue *args, GArray *places, Problem *problem)
{
    g_autoptr(DbRows) rows = db_query(sql, args, problem);
    while (rows && db_next(rows)) {
        const LinkPlace place = {db_get_number(rows, 0), db_get_number(rows, 1),
                                 g_strdup(db_get_text(rows, 2))};
        g_array_append_val(places, place);
    }
    return rows != NULL;
}

bool link_index_walk(const LinkWalk *walk, const LinkPlace *after, int limit, GArray *places,
                     Problem *problem)
{
    const int64_t end = walk->is_ascending ? INT64_MIN : INT64_MAX;
    const DbValue owner = db_number(walk->index == WALK_DELETED ? -walk->owner_id : walk->owner_id);
    const DbValue clicks = db_number(after ? after->clicks : end);
    const DbValue at = db_number(after ? after->at : end);
    const DbValue key = db_text(after ? after->key : "");
    const DbValue most = db_number(limit);
    const char past = walk->is_ascending ? '>' : '<';
    const char *order = walk->is_ascending ? "ASC" : "DESC";
    g_autofree char *sql = NULL;

    /* Spelled out with OR, since MariaDB seeks on that and scans on a comparison of rows. */
    if (walk->index == WALK_CLICKS) {
        sql = g_strdup_printf(
            "SELECT clicks, created_at, code FROM link_totals FORCE INDEX (by_clicks) "
            "WHERE owner_id = ? AND (clicks %c ? OR (clicks = ? AND created_at %c ?) "
            "OR (clicks = ? AND created_at = ? AND code %c ?)) "
            "ORDER BY clicks %s, created_at %s, code %s LIMIT ?",
            past, past, past, order, order, order);
        return read_places(sql, DB_ARGS(owner, clicks, clicks, at, clicks, at, key, most), places,
                           problem);
    }
    if (walk->index == WALK_TERM) {
        sql = g_strdup_printf("SELECT 0, sorted_at, code FROM link_terms FORCE INDEX (PRIMARY) "
                              "WHERE owner_id = ? AND term = ? "
                              "AND (sorted_at %c ? OR (sorted_at = ? AND code %c ?)) "
                              "ORDER BY sorted_at %s, code %s LIMIT ?",
                              past, past, order, order);
        return read_places(sql, DB_ARGS(owner, db_text(walk->term), at, at, key, most), places,
                           problem);
    }
    sql = g_strdup_printf(
        "SELECT 0, created_at, code FROM links FORCE INDEX (by_owner) "
        "WHERE owner_id = ? AND (created_at %c ? OR (created_at = ? AND code %c ?)) "
        "ORDER BY created_at %s, code %s LIMIT ?",
        past, past, order, order);
    return read_places(sql, DB_ARGS(owner, at, at, key, most), places, problem);
}

#define IN_TERM_RANGE                                                                              \
    " FROM link_terms FORCE INDEX (PRIMARY) WHERE owner_id = ? AND term >= ? AND term < ? "

static DbRows *query_range(const char *sql, const TermRange *range, int number, Problem *problem)
{
    return db_query(sql,
                    DB_ARGS(db_number(range->owner_id), db_text(range->first),
                            db_bytes(range->end, strlen(range->end)), db_number(number)),
                    problem);
}

bool link_index_read_range(const TermRange *range, int limit, GArray *places, LastTerm *last,
                           Problem *problem)
{
    g_autoptr(DbRows) rows =
        query_range("SELECT sorted_at, code, term" IN_TERM_RANGE "ORDER BY term LIMIT ?", range,
                    limit, problem);
    const char *term = "";

    last->count = 0;
    while (rows && db_next(rows)) {
        const LinkPlace place = {0, db_get_number(rows, 0), g_strdup(db_get_text(rows, 1))};
        g_array_append_val(places, place);
        last->count = strcmp(term, db_get_text(rows, 2)) == 0 ? last->count + 1 : 1;
        term = db_get_text(rows, 2);
    }
    last->term = g_strdup(term);
    return rows != NULL;
}

bool link_index_range_exceeds(const TermRange *range, int most, bool *exceeds, Problem *problem)
{
    g_autoptr(DbRows) rows =
        query_range("SELECT owner_id" IN_TERM_RANGE "LIMIT 1 OFFSET ?", range, most, problem);
    *exceeds = rows && db_next(rows);
    return rows != NULL;
}

bool link_index_pending(UserId owner_id, const char *url, GArray *places, Problem *problem)
{
    const DbValue first = db_number(owner_id);
    const DbValue last = db_number(owner_id == OWNER_ANY ? INT64_MAX : owner_id);
    g_autoptr(DbRows) rows = db_query(
        "SELECT created_at, code, url_hash FROM index_backlog WHERE owner_id BETWEEN ? AND ? "
        "ORDER BY owner_id DESC, created_at DESC LIMIT " MAX_PENDING,
        DB_ARGS(first, last), problem);
    const int64_t url_hash = url ? g_str_hash(url) : 0;

    while (rows && db_next(rows)) {
        if (url && db_get_number(rows, 2) != url_hash)
            continue;
        const LinkPlace place = {0, db_get_number(rows, 0), g_strdup(db_get_text(rows, 1))};
        g_array_append_val(places, place);
    }
    return rows != NULL;
}

static void clear_probe(void *probe)
{
    g_free(((UrlProbe *)probe)->term);
}

GArray *url_probes_new(void)
{
    GArray *probes = g_array_new(FALSE, FALSE, sizeof(UrlProbe));
    g_array_set_clear_func(probes, clear_probe);
    return probes;
}

bool link_index_probe_urls(UserId owner_id, GArray *probes, Problem *problem)
{
    g_autoptr(DbBatch) by_hash =
        db_batch_new("SELECT url_hash FROM (SELECT url_hash FROM index_backlog WHERE owner_id = ? "
                     "ORDER BY created_at DESC LIMIT " MAX_PENDING ") newest WHERE url_hash IN (",
                     "?", ")");
    g_autoptr(DbBatch) by_term = db_batch_new(
        "SELECT term FROM link_terms FORCE INDEX (PRIMARY) WHERE owner_id = ? AND term IN (", "?",
        ") LIMIT " G_STRINGIFY(MAX_PROBED_ROWS));
    g_autoptr(GHashTable) hashes = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) terms = g_hash_table_new(g_str_hash, g_str_equal);
    UrlProbe *const all = (UrlProbe *)probes->data;

    db_batch_bind_head(by_hash, DB_ARGS(db_number(owner_id)));
    db_batch_bind_head(by_term, DB_ARGS(db_number(owner_id)));
    for (const UrlProbe *probe = all; probe < all + probes->len; probe++) {
        db_batch_add(by_hash, DB_ARGS(db_number(g_str_hash(probe->url))));
        db_batch_add(by_term, DB_ARGS(db_text(probe->term)));
    }
    /* In this order, so that a link which is being indexed is in one or the other. */
    g_autoptr(DbRows) pending = db_batch_query(by_hash, problem);
    g_autoptr(DbRows) indexed = pending ? db_batch_query(by_term, problem) : NULL;
    if (!indexed)
        return false;

    while (db_next(pending))
        g_hash_table_add(hashes, GUINT_TO_POINTER(db_get_number(pending, 0)));
    while (db_next(indexed))
        g_hash_table_add(terms, (char *)db_get_text(indexed, 0));
    for (UrlProbe *probe = all; probe < all + probes->len; probe++)
        probe->may_be_known =
            db_row_count(indexed) >= MAX_PROBED_ROWS || g_hash_table_contains(terms, probe->term) ||
            g_hash_table_contains(hashes, GUINT_TO_POINTER(g_str_hash(probe->url)));
    return true;
}

bool link_index_add_clicks(GArray *places, Problem *problem)
{
    g_autoptr(GHashTable) clicks = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(DbBatch) batch =
        db_batch_new("SELECT code, clicks FROM link_totals WHERE code IN (", "?", ")");

    for (guint i = 0; i < places->len; i++)
        db_batch_add(batch, DB_ARGS(db_text(g_array_index(places, LinkPlace, i).key)));
    g_autoptr(DbRows) rows = db_batch_query(batch, problem);
    while (rows && db_next(rows))
        g_hash_table_insert(clicks, (char *)db_get_text(rows, 0),
                            g_memdup2(&(int64_t){db_get_number(rows, 1)}, sizeof(int64_t)));
    for (guint i = 0; i < places->len; i++) {
        LinkPlace *place = &g_array_index(places, LinkPlace, i);
        const int64_t *count = g_hash_table_lookup(clicks, place->key);
        place->clicks = count ? *count : 0;
    }
    return rows != NULL;
}

static void clear_term(void *term)
{
    g_free(((LinkTerm *)term)->term);
}

GArray *link_terms_new(void)
{
    GArray *terms = g_array_new(FALSE, FALSE, sizeof(LinkTerm));
    g_array_set_clear_func(terms, clear_term);
    return terms;
}

static int compare_terms(const void *first, const void *second)
{
    const LinkTerm *a = first;
    const LinkTerm *b = second;
    if (a->owner_id != b->owner_id)
        return a->owner_id < b->owner_id ? -1 : 1;
    const int by_term = strcmp(a->term, b->term);
    return by_term ? by_term : (a->at > b->at) - (a->at < b->at);
}

static bool run_for_terms(DbBatch *batch, GArray *terms, Problem *problem)
{
    g_array_sort(terms, compare_terms);
    for (guint i = 0; i < terms->len; i++) {
        const LinkTerm *term = &g_array_index(terms, LinkTerm, i);
        db_batch_add(batch, DB_ARGS(db_number(term->owner_id), db_text(term->term),
                                    db_number(term->at), db_text(term->key)));
    }
    return db_batch_execute(batch, problem);
}

bool link_index_add(GArray *terms, Problem *problem)
{
    g_autoptr(DbBatch) batch =
        db_batch_new("INSERT INTO link_terms (owner_id, term, sorted_at, code) VALUES ",
                     "(?,?,?,?)", " ON DUPLICATE KEY UPDATE code = code");
    return run_for_terms(batch, terms, problem);
}

bool link_index_remove(GArray *terms, Problem *problem)
{
    g_autoptr(DbBatch) batch =
        db_batch_new_any("DELETE FROM link_terms WHERE ",
                         "(owner_id = ? AND term = ? AND sorted_at = ? AND code = ?)", "");
    return run_for_terms(batch, terms, problem);
}

bool link_backlog_add(const GPtrArray *links, Problem *problem)
{
    g_autoptr(DbBatch) batch =
        db_batch_new("INSERT INTO index_backlog (owner_id, created_at, code, url_hash) VALUES ",
                     "(?,?,?,?)", " ON DUPLICATE KEY UPDATE url_hash = VALUES(url_hash)");
    for (guint i = 0; i < links->len; i++) {
        const Link *link = links->pdata[i];
        db_batch_add(batch, DB_ARGS(db_number(link->owner_id), db_number(link->created_at),
                                    db_text(link->key), db_number(g_str_hash(link->url))));
    }
    return db_batch_execute(batch, problem);
}

bool link_backlog_remove(const GPtrArray *links, Problem *problem)
{
    g_autoptr(DbBatch) batch = db_batch_new_any(
        "DELETE FROM index_backlog WHERE ", "(owner_id = ? AND created_at = ? AND code = ?)", "");
    for (guint i = 0; i < links->len; i++) {
        const Link *link = links->pdata[i];
        db_batch_add(batch, DB_ARGS(db_number(link->owner_id), db_number(link->created_at),
                                    db_text(link->key)));
    }
    return db_batch_execute(batch, problem);
}

bool link_backlog_next_owner(UserId *owner_id, Problem *problem)
{
    g_autoptr(DbRows) next =
        db_query("SELECT owner_id FROM index_backlog WHERE owner_id > ? ORDER BY owner_id LIMIT 1",
                 DB_ARGS(db_number(*owner_id)), problem);
    *owner_id = next && db_next(next) ? db_get_number(next, 0) : OWNER_ANY;
    return next != NULL;
}

bool link_backlog_peek(UserId owner_id, int offset, GArray *places, Problem *problem)
{
    return read_places("SELECT 0, created_at, code FROM index_backlog WHERE owner_id = ? "
                       "ORDER BY created_at, code LIMIT 1 OFFSET ?",
                       DB_ARGS(db_number(owner_id), db_number(offset)), places, problem);
}

bool link_backlog_take(UserId owner_id, const LinkPlace *after, int limit, GArray *places,
                       Problem *problem)
{
    const DbValue at = db_number(after ? after->at : INT64_MIN);

    if (!read_places("SELECT 0, created_at, code FROM index_backlog WHERE owner_id = ? "
                     "AND (created_at > ? OR (created_at = ? AND code > ?)) "
                     "ORDER BY created_at, code LIMIT ? FOR UPDATE",
                     DB_ARGS(db_number(owner_id), at, at, db_text(after ? after->key : ""),
                             db_number(limit)),
                     places, problem))
        return false;
    if (places->len == 0)
        return true;

    /* The range finds them, and the names spare the rows that were committed among them since. */
    const LinkPlace *last = &g_array_index(places, LinkPlace, places->len - 1);
    g_autoptr(DbBatch) batch =
        db_batch_new("DELETE FROM index_backlog WHERE owner_id = ? AND created_at >= ? "
                     "AND (created_at < ? OR (created_at = ? AND code <= ?)) AND code IN (",
                     "?", ")");
    db_batch_bind_head(
        batch, DB_ARGS(db_number(owner_id), db_number(g_array_index(places, LinkPlace, 0).at),
                       db_number(last->at), db_number(last->at), db_text(last->key)));
    for (guint i = 0; i < places->len; i++)
        db_batch_add(batch, DB_ARGS(db_text(g_array_index(places, LinkPlace, i).key)));
    return db_batch_execute(batch, problem);
}
