/* The `domains` and `domain_users` tables. Call the writes in a transaction. */
#pragma once

#include "model/domain.h"

/* Of Domain, by host, without the retired ones. */
GPtrArray *domain_rows_read(Problem *problem);
/* How many there are, and whether `host` is among them. Retired ones do not count. */
bool domain_rows_count(const char *host, int64_t *count, bool *has_host, Problem *problem);

/* With no users and no redirects. It replaces a retired one. */
bool domain_row_insert(const char *host, Problem *problem);
/* NULL leaves a URL as it is. */
bool domain_row_set_urls(const char *host, const char *home_url, const char *not_found_url,
                         Problem *problem);
bool domain_row_set_users(const char *host, bool is_for_all, const UserId *users, size_t count,
                          Problem *problem);
/* Retires it instead if any link, in whatever state, is on it. */
bool domain_row_remove(const char *host, Problem *problem);
