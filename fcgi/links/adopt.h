/* Storing links that were made elsewhere, under the codes that they already have. */
#pragma once

#include "model/link.h"

typedef struct {
    /* Borrowed. A NULL key is given a generated code. Kind LINK_ALIAS also reserves the lower-case
     * key. The totals are stored with it. */
    Link *link;

    /* PROBLEM_NONE if it was stored. PROBLEM_TAKEN if the key is in use or would shadow an alias;
     * `existing` is then the link in the way, deleted or not, and the caller frees it. */
    Problem problem;
    Link *existing;
} LinkAdoption;

/* Called inside the transaction, after the links are written, to store what belongs with them. */
typedef bool LinkAdoptionHook(LinkAdoption *adoptions, size_t count, void *context,
                              Problem *problem);

/* One transaction; about a thousand links is a good size. It never overwrites, and applies no
 * rate limit or quota. False only if nothing could be stored. `hook` may be NULL. */
bool links_adopt(LinkAdoption *adoptions, size_t count, LinkAdoptionHook *hook, void *context,
                 Problem *problem);
