/* The terms under which a link is indexed. They only propose links: a list checks each against the
 * link itself, so a term may be cut short or be stale. Results are the caller's. */
#pragma once

#include "model/link.h"

/* Kept under OWNER_ANY: every link by its creation, and every link that ends by terms_idle_at(). */
#define TERM_ALL "a"
#define TERM_ENDS "e"

/* Runs of letters and digits, case-folded and in the form of terms, so that a search's word finds
 * the link words that it is a prefix of. */
GPtrArray *terms_of_text(const char *text);
/* Those of its code, title and destination. */
GPtrArray *terms_of_link_text(const Link *link);
/* False for the start of a word that nearly every link has, which is not indexed. */
bool term_is_indexed(const char *word_prefix);

char *term_of_tag(const char *tag);
char *term_of_url(const char *url);
/* Finds the links that are in this state or can come to be; NULL if that may be any link. */
const char *term_of_state(LinkState state);

/* When the link stops leading anywhere, or 0. One with a fallback does so only by a delete. */
Timestamp terms_idle_at(const Link *link);

/* Appends the link's LinkTerm rows. */
void terms_collect(const Link *link, GArray *terms);
