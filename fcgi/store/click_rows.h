/* The rows of link_days and scope_days, which differ only in their keys. */
#pragma once

#include "model/link.h"
#include "model/user.h"
#include "store/click_day.h"

/* Whose days: a link's (owner 0 and its key), or a scope's (an owner and a folded tag). */
typedef struct {
    UserId owner_id;
    const char *name;
} ClickSubject;

typedef struct {
    ClickSubject subject;
    const ClickDay *amounts;
    int64_t resulting_clicks; /* set: what that day now has, without bots */
} ClickRowChange;

/* Inside a transaction. The changes are all for links, whose `links` rows the caller has locked
 * exclusively, or all for scopes. They are in key order, and no two are for one row. */
bool click_rows_change(ClickRowChange *changes, size_t count, bool is_removal, Problem *problem);

typedef enum {
    CLICK_READ_LOCKED,   /* in a transaction. It waits for a fold that is being committed */
    CLICK_READ_CURRENT,  /* from the primary */
    CLICK_READ_LAGGING,  /* from a replica */
    CLICK_READ_QUARTERS, /* likewise, and without the breakdowns */
} ClickRead;
/* A replica may still have the history that a link had before it was remade or reset. */
ClickRead click_read_for_link(const Link *link);

typedef bool ClickDayVisitor(const ClickDay *day, void *context, Problem *problem);
/* Visits the stored days from `first` to `last`, in order, holding a few at a time. */
bool click_rows_read(ClickSubject subject, int32_t first, int32_t last, ClickRead how,
                     ClickDayVisitor *visit, void *context, Problem *problem);

/* From a replica: how many days each of these links has. */
bool click_rows_count(const char *const *keys, size_t count, int64_t *day_counts, Problem *problem);
/* From a replica: all the days of these links, into `days`, which start empty. */
bool click_rows_read_links(const char *const *keys, size_t count, ClickDays *days,
                           Problem *problem);

bool click_rows_erase_link(const char *key, Problem *problem);
/* Deletes a batch of the days before `day`, and says whether there may be more. */
bool click_rows_expire(int32_t day, bool *has_more, Problem *problem);
