/* What a visitor gets, decided from the cached entry alone. The event loop and the threads both
 * ask this; whatever needs a backend comes back as a question for the caller to settle. */
#pragma once

#include "model/link_entry.h"

typedef struct {
    Timestamp now;
    bool is_head;
    const char *raw_query;
    const char *user_agent;      /* or NULL */
    const char *accept_language; /* or NULL */
    const char *country;         /* or "" */
    UserId viewer_id;            /* 0 unless someone is logged in */
    bool knows_password;
} Visitor;

typedef enum {
    VERDICT_NOT_FOUND,
    VERDICT_FALLBACK, /* it has ended; no click */
    VERDICT_NEEDS_LOGIN,
    VERDICT_FORBIDDEN,
    VERDICT_NEEDS_PASSWORD,
    VERDICT_WITHHELD,      /* a HEAD or a bot on a click-limited link */
    VERDICT_NEEDS_A_CLICK, /* a redirect, if the limit has a click left */
    VERDICT_REDIRECT,
} VerdictKind;

typedef struct {
    VerdictKind kind;
    int status;
    const char *location;
    int64_t cache_seconds; /* for which a browser may keep the redirect */
    char *own_location;
} Verdict;

/* `entry` may be NULL. The verdict borrows from it. */
Verdict verdict_for(const LinkEntry *entry, const Visitor *visitor);
/* For a link that is found to be out of clicks. */
Verdict verdict_for_ended(const LinkEntry *entry);
void verdict_clear(Verdict *verdict);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Verdict, verdict_clear)

/* Whether the destination is kept from some who know the code. */
bool link_is_guarded(const LinkControls *controls);
