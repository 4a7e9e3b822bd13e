/* Bans, the blocklist and the extra domains, as each process knows them. The questions ask no
 * backend and suit any thread, the event loop too. A change made on this host shows at once, and
 * one made elsewhere after the next refresh. */
#pragma once

#include "model/user.h"

/* For a worker, before it serves: reads the host's saved copy, and starts the chore that fetches
 * large blocklists, so that policy_refresh() never keeps a ban waiting behind one. */
void policy_start(void);
/* One small read, unless something has changed. */
bool policy_refresh(Problem *problem);
/* Whether it has been loaded, from MySQL or from the host's saved copy. */
bool policy_is_known(void);

bool policy_owner_is_banned(UserId owner_id);
/* `location` is ASCII, as destination_location() gives it. Sub-domains are included. */
bool policy_blocks_url(const char *location);
/* What blocks it: a list's name, "" for a host that was added singly, or NULL. */
char *policy_find_block(const char *location);

/* Hosts are lower-case ASCII, without a port. The caller frees the results. */
bool policy_has_domain(const char *host);
bool policy_may_use_domain(const User *user, const char *host);
/* The extra domains that this account may use, sorted. */
GStrv policy_usable_domains(const User *user);
/* A Location, or NULL. */
char *policy_domain_home(const char *host);
char *policy_domain_not_found(const char *host);
