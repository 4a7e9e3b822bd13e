/* Storing links that were made elsewhere, under the codes that they have. Nothing is overwritten.
 */
#pragma once

#include "model/link.h"
#include "transfer/import.h"

enum {
    ADOPTION_BATCH_LINKS = 1000,
};

typedef struct {
    Link *link;   /* a NULL key is drawn, unless this is a dry run; the totals are stored too */
    char *domain; /* for a key that is drawn */

    Problem problem; /* PROBLEM_NONE if it was stored, or in a dry run would be */
    Link *existing;  /* with PROBLEM_TAKEN: the link in the way, deleted or not */
} Adoption;

/* Frees all that it points to. */
void adoption_clear(Adoption *adoption);

/* Called inside the transaction, after the links are written, to store what belongs with them. */
typedef bool AdoptionHook(void *context, Problem *problem);

/* Start with all but `import` zeroed. */
typedef struct {
    const Import *import;
    /* What a dry run would have stored so far: fingerprints, from key to destination. */
    GHashTable *foreseen;
    int64_t foreseen_count;
} Adopter;

/* One transaction for an array of pointers to Adoption. False only if MySQL failed. */
bool adopter_store(Adopter *adopter, const GPtrArray *adoptions, AdoptionHook *hook, void *context,
                   Problem *problem);
void adopter_clear(Adopter *adopter);
