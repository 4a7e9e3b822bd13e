/* The frame round every page: security headers, head, navigation and notices. */
#pragma once

#include "pages/html.h"

typedef enum {
    SECTION_VISITOR, /* a lone card without navigation, which also suits an extra domain */
    SECTION_NONE,    /* in the app, under none of its headings */
    SECTION_SHORTEN,
    SECTION_LINKS,
    SECTION_OVERVIEW,
    SECTION_TRANSFER,
    SECTION_KEYS,
    SECTION_ADMIN,
    SECTION_ACCOUNT,
} Section;

typedef struct {
    const char *title;
    Section section;
    int status;             /* 0 is 200, or the refusal's */
    const Problem *refusal; /* why the posted form is shown again */
    bool is_narrow;
    bool posts_lead_away;   /* browsers apply form-action to the redirects that follow a post */
    const char *forward_to; /* where the browser goes at once */
} Layout;

/* Finish what can fail before this. */
Page page_begin(Request *request, Layout layout);
/* Returns true, for a handler to return. */
bool page_end(Page *page);
/* Starts a reply whose markup the caller already has. */
GString *page_start_reply(Request *request, const Layout *layout);

/* Redirects to `path`, where the next page shows `notice` once. Returns true. */
bool page_done(Request *request, const char *path, const char *notice);
/* The same for work of which a part failed. */
bool page_done_in_part(Request *request, const char *path, const char *warning);
