/* A link as it is stored. It owns all that it points to. */
#pragma once

#include "model/link_controls.h"
#include "model/link_key.h"

/* Stored in links.kind. */
typedef enum {
    LINK_EXACT = 0,   /* a generated or imported code: letter case matters */
    LINK_ALIAS = 1,   /* answers in any letter case */
    LINK_POINTER = 2, /* reserves another spelling of an alias; `url` is that alias's key */
} LinkKind;

typedef enum {
    LINK_ACTIVE,
    LINK_SCHEDULED,
    LINK_ENDED, /* expired, or out of clicks */
    LINK_DISABLED,
    LINK_BANNED,
    LINK_DELETED,
} LinkState;

typedef struct {
    int64_t clicks;
    int64_t bot_clicks;
    Timestamp last_clicked_at;
} ClickTotals;

typedef struct {
    char *key;
    LinkKind kind;
    UserId owner_id;
    uint32_t generation; /* clicks recorded under another generation are dropped */
    char *url;           /* as given; "" once purged */
    char *title;         /* "" for none */
    GStrv tags;          /* never NULL */
    Timestamp created_at;
    Timestamp edited_at; /* 0 until somebody changes it here; an import does not count */
    Timestamp expires_at;
    Timestamp deleted_at;
    int64_t used_clicks; /* counted against controls.max_clicks */
    LinkControls controls;
    ClickTotals totals;
} Link;

Link *link_new(UserId owner_id, Timestamp created_at);
Link *link_copy(const Link *link);
void link_free(Link *link);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Link, link_free)
/* An array that frees its links. */
GPtrArray *link_array_new(void);
/* For g_ptr_array_sort(). Writers lock rows in this order. */
int link_compare_keys(const void *first, const void *second);

LinkState link_state(const Link *link, Timestamp now);
/* The same, from the parts that a cache entry has. */
LinkState link_state_of(const LinkControls *controls, Timestamp expires_at, Timestamp now);
/* "active", "scheduled", "ended", "disabled", "banned" or "deleted". */
const char *link_state_name(LinkState state);
/* When it was or will be deleted, expired or used up, whichever is first; 0 for never. */
Timestamp link_ends_at(const Link *link);
bool link_is_purged(const Link *link);
/* Ends a link that is out of clicks, or revives one that no longer is. */
void link_settle_click_limit(Link *link);
/* Tags ignore letter case: this is the form to compare and to index. The caller frees it. */
char *link_tag_fold(const char *tag);
