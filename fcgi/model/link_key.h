/* A link's key: its code on the main domain, and "-/HOST/CODE" on an extra one. No code starts
 * with "-/", so each domain has names of its own. Results that are not const are the caller's. */
#pragma once

#include <stdbool.h>

enum {
    LINK_CODE_MAX_BYTES = 400, /* 100 characters of an imported code */
    LINK_KEY_MAX_BYTES = 660,
};

/* A domain as someone typed it, in the form that keys have; NULL for none and for the main one. */
char *link_domain_canonical(const char *typed);
/* `domain` is NULL or "" for the main one. */
char *link_key_new(const char *domain, const char *code);
const char *link_key_code(const char *key);
/* NULL on the main domain. */
char *link_key_domain(const char *key);
char *link_key_short_url(const char *key);
/* Whether any link could have this code: UTF-8 of a fitting length, no controls, no "-/". */
bool link_code_is_possible(const char *code);
