/* Managing the extra domains. The caller has checked that an admin or the operator asks. */
#pragma once

#include "model/domain.h"

enum {
    DOMAINS_MAX = 1000,
    DOMAIN_MAX_USERS = 1000,
    DOMAIN_URL_MAX_BYTES = 2000,
};

/* As typed. NULL leaves a field as it is, and "" clears it. Problems name these fields or "host".
 */
typedef struct {
    const char *users; /* account names separated by commas or lines, or "*" for every account */
    const char *home_url;
    const char *not_found_url;
} DomainFields;

/* PROBLEM_TAKEN if it is there already. */
bool domain_add(const char *host, const DomainFields *fields, Problem *problem);
bool domain_edit(const char *host, const DomainFields *fields, Problem *problem);
/* A domain that has links is retired instead: it leaves the list and takes no new links, but goes
 * on serving its own. Forgotten, it would answer their codes with the main domain's links. */
bool domain_remove(const char *host, Problem *problem);
/* Of Domain, by host. The caller frees it. */
GPtrArray *domains_list(Problem *problem);
/* The `users` field that would give this domain's present users. The caller frees it. */
char *domain_users_text(const Domain *domain);
