/* Reading and rewriting packed days. */
#include "store/click_rows.h"

#include "store/db.h"
#include "support/log.h"

#define ROWS_AT_ONCE 250

enum {
    EXPIRY_BATCH = 1000,
};

#define REPLACE_COUNTS                                                                             \
    " ON DUPLICATE KEY UPDATE quarters = VALUES(quarters), breakdowns = VALUES(breakdowns)"

/* Each `select` gives the quarters, the breakdowns, the day, the name and the owner. */
typedef struct {
    const char *key_row;
    const char *whole_row;
    const char *select;
    const char *insert;
    const char *delete;
    const char *select_range;
} Table;

static const Table link_table = {
    .key_row = "(?,?)",
    .whole_row = "(?,?,?,?)",
    .select = "SELECT quarters, breakdowns, day, code, 0 FROM link_days FORCE INDEX (PRIMARY) "
              "WHERE (code, day) IN (",
    .insert = "INSERT INTO link_days (quarters, breakdowns, code, day) VALUES ",
    .delete = "DELETE FROM link_days WHERE code = ? AND day = ?",
    .select_range = "SELECT quarters, IF(?, breakdowns, ''), day FROM link_days "
                    "FORCE INDEX (PRIMARY) WHERE day <= ? AND code = ? AND day >= ? "
                    "ORDER BY day LIMIT " G_STRINGIFY(ROWS_AT_ONCE),
};

static const Table scope_table = {
    .key_row = "(?,?,?)",
    .whole_row = "(?,?,?,?,?)",
    .select = "SELECT quarters, breakdowns, day, tag, owner_id FROM scope_days "
              "FORCE INDEX (PRIMARY) WHERE (owner_id, tag, day) IN (",
    .insert = "INSERT INTO scope_days (quarters, breakdowns, owner_id, tag, day) VALUES ",
    .delete = "DELETE FROM scope_days WHERE owner_id = ? AND tag = ? AND day = ?",
    .select_range = "SELECT quarters, IF(?, breakdowns, ''), day FROM scope_days "
                    "FORCE INDEX (PRIMARY) WHERE day <= ? AND owner_id = ? AND tag = ? "
                    "AND day >= ? ORDER BY day LIMIT " G_STRINGIFY(ROWS_AT_ONCE),
};

static const Table *table_of(ClickSubject subject)
{
    return subject.owner_id ? &scope_table : &link_table;
}

/* Two values of the statement's own, then a row's key. Skip to KEY_START for the key alone. */
typedef struct {
    DbValue all[6];
} Values;
enum {
    KEY_START = 2,
};

static Values values_of(DbValue first, DbValue second, ClickSubject subject, int32_t day)
{
    Values values = {{first, second}};
    DbValue *next = values.all + KEY_START;
    if (subject.owner_id)
        *next++ = db_number(subject.owner_id);
    *next++ = db_bytes(subject.name, strlen(subject.name));
    *next = db_number(day);
    return values;
}

static Values empty_row(const ClickRowChange *change)
{
    return values_of(db_bytes("", 0), db_bytes("", 0), change->subject, change->amounts->day);
}

/* A damaged row yields what can be read of it: failing would hold up every other link's clicks. */
static void unpack_row(const DbRows *rows, ClickDay *day)
{
    day->day = (int32_t)db_get_number(rows, 2);
    for (unsigned column = 0; column < 2; column++)
        if (!click_day_unpack(day, db_get_text(rows, column), db_get_length(rows, column)))
            log_error("a row of click history for day %d is damaged", day->day);
}

/* A row that does not exist cannot be locked, and no other lock covers a scope. */
static bool ensure_rows(const ClickRowChange *changes, size_t count, Problem *problem)
{
    g_autoptr(DbBatch) batch = db_batch_new(scope_table.insert, scope_table.whole_row,
                                            " ON DUPLICATE KEY UPDATE day = day");
    for (size_t i = 0; i < count; i++) {
        Values row = empty_row(&changes[i]);
        db_batch_add(batch, row.all);
    }
    return db_batch_execute(batch, problem);
}

static guint hash_change(const void *data)
{
    const ClickRowChange *change = data;
    return g_str_hash(change->subject.name) * 31 + (guint)change->amounts->day * 7 +
           (guint)change->subject.owner_id;
}

static gboolean is_same_row(const void *first, const void *second)
{
    const ClickRowChange *a = first;
    const ClickRowChange *b = second;
    return a->amounts->day == b->amounts->day && a->subject.owner_id == b->subject.owner_id &&
           g_str_equal(a->subject.name, b->subject.name);
}

static bool lock_rows(const ClickRowChange *changes, size_t count, ClickDay *days, Problem *problem)
{
    const Table *table = table_of(changes->subject);
    g_autoptr(GHashTable) day_by_change = g_hash_table_new(hash_change, is_same_row);
    g_autoptr(DbBatch) batch = db_batch_new(table->select, table->key_row, ") FOR UPDATE");
    for (size_t i = 0; i < count; i++) {
        Values row = empty_row(&changes[i]);
        db_batch_add(batch, row.all + KEY_START);
        g_hash_table_insert(day_by_change, (void *)&changes[i], &days[i]);
    }
    g_autoptr(DbRows) rows = db_batch_query(batch, problem);
    while (rows && db_next(rows)) {
        ClickRowChange found = {
            .subject = {db_get_number(rows, 4), db_get_text(rows, 3)},
            .amounts = &(ClickDay){.day = (int32_t)db_get_number(rows, 2)},
        };
        unpack_row(rows, g_hash_table_lookup(day_by_change, &found));
    }
    return rows != NULL;
}

static bool change_some(ClickRowChange *changes, size_t count, bool is_removal, Problem *problem)
{
    const Table *table = table_of(changes->subject);
    if (table == &scope_table && !ensure_rows(changes, count, problem))
        return false;
    g_auto(ClickDays) days = {g_new0(ClickDay, count), (uint32_t)count};
    if (!lock_rows(changes, count, days.items, problem))
        return false;

    g_autoptr(GString) quarters = g_string_new(NULL);
    g_autoptr(GString) breakdowns = g_string_new(NULL);
    g_autoptr(DbBatch) batch = db_batch_new(table->insert, table->whole_row, REPLACE_COUNTS);
    for (size_t i = 0; i < count; i++) {
        ClickDay *day = &days.items[i];
        (is_removal ? click_day_subtract : click_day_add)(day, changes[i].amounts);
        changes[i].resulting_clicks = click_day_sum(day, CLICK_QUARTER);
        click_day_pack(day, quarters, breakdowns);
        click_day_clear(day);
        Values row = values_of(db_bytes(quarters->str, quarters->len),
                               db_bytes(breakdowns->str, breakdowns->len), changes[i].subject,
                               changes[i].amounts->day);
        if (quarters->len || breakdowns->len)
            db_batch_add(batch, row.all);
        else if (!db_execute(table->delete, row.all + KEY_START, problem))
            return false;
    }
    return db_batch_execute(batch, problem);
}

bool click_rows_change(ClickRowChange *changes, size_t count, bool is_removal, Problem *problem)
{
    for (size_t done = 0; done < count; done += ROWS_AT_ONCE)
        if (!change_some(changes + done, MIN(count - done, ROWS_AT_ONCE), is_removal, problem))
            return false;
    return true;
}

ClickRead click_read_for_link(const Link *link)
{
    const GTimeSpan age = g_get_real_time() - MAX(link->created_at, link->edited_at);
    return age < 2 * DB_REPLICA_MAX_LAG ? CLICK_READ_CURRENT : CLICK_READ_LAGGING;
}

bool click_rows_read(ClickSubject subject, int32_t first, int32_t last, ClickRead how,
                     ClickDayVisitor *visit, void *context, Problem *problem)
{
    const bool may_lag = how == CLICK_READ_LAGGING || how == CLICK_READ_QUARTERS;
    g_autofree char *sql = g_strconcat(table_of(subject)->select_range,
                                       how == CLICK_READ_LOCKED ? " FOR UPDATE" : "", NULL);

    for (;;) {
        Values values =
            values_of(db_number(how != CLICK_READ_QUARTERS), db_number(last), subject, first);
        g_autoptr(DbRows) rows = (may_lag ? db_query_replica : db_query)(sql, values.all, problem);
        if (!rows)
            return false;
        while (db_next(rows)) {
            g_auto(ClickDay) day = {0};
            unpack_row(rows, &day);
            if (!visit(&day, context, problem))
                return false;
            first = day.day + 1;
        }
        if (db_row_count(rows) < ROWS_AT_ONCE)
            return true;
    }
}

/* Runs `head`, a list of the keys and `tail` on a replica. `places` then maps each key to its
 * index in `keys`. */
static DbRows *query_links(const char *head, const char *tail, const char *const *keys,
                           size_t count, GHashTable *places, Problem *problem)
{
    g_autoptr(GString) sql = g_string_new(head);
    g_autofree DbValue *values = g_new0(DbValue, count + 1);
    for (size_t i = 0; i < count; i++) {
        g_string_append(sql, i ? ",?" : "?");
        values[i] = db_bytes(keys[i], strlen(keys[i]));
        g_hash_table_insert(places, (void *)keys[i], GSIZE_TO_POINTER(i));
    }
    g_string_append(sql, tail);
    return db_query_replica(sql->str, values, problem);
}

static size_t place_of(GHashTable *places, const char *key)
{
    return GPOINTER_TO_SIZE(g_hash_table_lookup(places, key));
}

/* It names `day` because Spider orders by the whole key, and fails if a part is not selected. */
bool click_rows_count(const char *const *keys, size_t count, int64_t *day_counts, Problem *problem)
{
    for (size_t i = 0; i < count; i++)
        day_counts[i] = 0;
    for (size_t done = 0; done < count; done += ROWS_AT_ONCE) {
        g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
        g_autoptr(DbRows) rows = query_links(
            "SELECT code, COUNT(day) FROM link_days FORCE INDEX (PRIMARY) WHERE code IN (",
            ") GROUP BY code", keys + done, MIN(count - done, ROWS_AT_ONCE), places, problem);
        if (!rows)
            return false;
        while (db_next(rows))
            day_counts[done + place_of(places, db_get_text(rows, 0))] = db_get_number(rows, 1);
    }
    return true;
}

bool click_rows_read_links(const char *const *keys, size_t count, ClickDays *days, Problem *problem)
{
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(DbRows) rows =
        query_links("SELECT quarters, breakdowns, day, code FROM link_days FORCE INDEX (PRIMARY) "
                    "WHERE code IN (",
                    ")", keys, count, places, problem);
    while (rows && db_next(rows)) {
        ClickDays *link_days = &days[place_of(places, db_get_text(rows, 3))];
        unpack_row(rows, click_days_at(link_days, (int32_t)db_get_number(rows, 2)));
    }
    return rows != NULL;
}

bool click_rows_erase_link(const char *key, Problem *problem)
{
    return db_execute("DELETE FROM link_days WHERE code = ?", DB_ARGS(db_text(key)), problem);
}

bool click_rows_expire(int32_t day, bool *has_more, Problem *problem)
{
    static const char *const statements[] = {
        "DELETE FROM link_days WHERE day < ? ORDER BY day LIMIT ?",
        "DELETE FROM scope_days WHERE day < ? ORDER BY day LIMIT ?",
    };
    *has_more = false;
    for (size_t i = 0; i < G_N_ELEMENTS(statements); i++) {
        g_autoptr(DbRows) rows =
            db_query(statements[i], DB_ARGS(db_number(day), db_number(EXPIRY_BATCH)), problem);
        if (!rows)
            return false;
        *has_more |= db_affected(rows) >= EXPIRY_BATCH;
    }
    return true;
}
