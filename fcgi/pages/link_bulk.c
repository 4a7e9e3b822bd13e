/* Acting on the links that are ticked in a list. */
#include "links/change.h"
#include "links/fields.h"
#include "links/list.h"
#include "pages/form.h"
#include "pages/handlers.h"
#include "pages/layout.h"
#include "pages/link_list.h"
#include "pages/link_page.h"
#include "pages/paths.h"
#include "server/response.h"

#include <string.h>

enum {
    UNDO_PATH_MAX_BYTES = 3000, /* well within what web servers take as a header or a URL */
};

typedef enum {
    ACTION_TAG,
    ACTION_UNTAG,
    ACTION_MOVE,
    ACTION_DELETE,
    ACTION_RESTORE,
    ACTION_COUNT,
} Action;

static const struct {
    const char *name;
    const char *past_tense;
} actions[ACTION_COUNT] = {
    [ACTION_TAG] = {"tag", "Tagged"},           [ACTION_UNTAG] = {"untag", "Untagged"},
    [ACTION_MOVE] = {"move", "Moved"},          [ACTION_DELETE] = {"delete", "Deleted"},
    [ACTION_RESTORE] = {"restore", "Restored"},
};

typedef struct {
    Action action;
    UserId scope;
    const char **keys;
    const char *tag;
    User new_owner;
} Bulk;

static bool read_bulk(Request *request, Bulk *bulk, Problem *problem)
{
    while (strcmp(actions[bulk->action].name, form_text(request, "action")) != 0)
        if (++bulk->action == ACTION_COUNT)
            return problem_invalid(problem, "action", "is not one that this page offers");

    bulk->keys = form_values(request, &request->form, "key");
    guint count = g_strv_length((char **)bulk->keys);
    if (count == 0)
        return problem_invalid(problem, "key", "select some links first");
    if (count > LINK_PAGE_DEFAULT)
        return problem_invalid(problem, "key", "select at most %d links", LINK_PAGE_DEFAULT);

    bulk->tag = request_keep(request, g_strstrip(g_strdup(form_text(request, "tags"))));
    if ((bulk->action == ACTION_TAG || bulk->action == ACTION_UNTAG) && !*bulk->tag)
        return problem_invalid(problem, "tags", "type a tag first");
    return bulk->action != ACTION_MOVE ||
           form_account(request, "new_owner", &bulk->new_owner, problem);
}

/* The field takes several tags, as it does for adding. */
static bool untag(const Bulk *bulk, const char *key, Problem *problem)
{
    g_auto(GStrv) tags = g_strsplit(bulk->tag, ",", LINK_MAX_TAGS);
    for (char **tag = tags; *tag; tag++)
        if (!link_retag(bulk->scope, key, NULL, *tag, problem))
            return false;
    return true;
}

static bool apply(const Bulk *bulk, const char *key, Problem *problem)
{
    switch (bulk->action) {
    case ACTION_TAG:
        return link_retag(bulk->scope, key, bulk->tag, NULL, problem);
    case ACTION_UNTAG:
        return untag(bulk, key, problem);
    case ACTION_MOVE:
        return link_move(bulk->scope, key, bulk->new_owner.id, problem);
    case ACTION_DELETE:
        return link_delete(bulk->scope, key, problem);
    default:
        return link_restore(bulk->scope, key, problem);
    }
}

static bool act(Request *request, const LinkList *list, Problem *problem)
{
    Bulk bulk = {.scope = link_page_scope(request)};
    Problem refusal = {0};
    if (!read_bulk(request, &bulk, &refusal))
        return link_list_show(request, list, &refusal, problem);

    const char *path = link_list_current_path(request, list);
    const char *undo_path = path;
    const char *refused_key = NULL;
    int done = 0;
    for (const char **key = bulk.keys; *key && refusal.kind != PROBLEM_UNAVAILABLE; key++) {
        if (apply(&bulk, *key, &refusal)) {
            undo_path = path_with(request, undo_path, "undo", *key);
            done++;
        } else {
            refused_key = *key;
        }
    }
    if (done == 0)
        return link_list_show(request, list, &refusal, problem);

    bool can_undo = bulk.action == ACTION_DELETE && strlen(undo_path) <= UNDO_PATH_MAX_BYTES;
    const char *summary = text_format(request, "%s %s", actions[bulk.action].past_tense,
                                      text_count(request, done, "link"));
    if (refused_key)
        return page_done_in_part(request, can_undo ? undo_path : path,
                                 text_format(request, "%s of %u. %s: %s", summary,
                                             g_strv_length((char **)bulk.keys),
                                             link_key_code(refused_key),
                                             text_sentence(request, problem_cause(&refusal))));
    if (can_undo)
        return response_see_other(request, undo_path);
    return page_done(request, path,
                     text_format(request, "%s.%s", summary,
                                 bulk.action == ACTION_DELETE
                                     ? " To restore them, choose the state Deleted."
                                     : ""));
}

bool page_change_links(Request *request, Problem *problem)
{
    return act(request, &own_links, problem);
}

bool page_change_all_links(Request *request, Problem *problem)
{
    return act(request, &all_links, problem);
}
