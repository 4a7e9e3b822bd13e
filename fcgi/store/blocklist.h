/* The `host_rules`, `host_lists` and `host_list_parts` tables. Call the writes in a transaction. */
#pragma once

#include "model/blocklist.h"

typedef struct {
    int64_t rules;
    int64_t lists;
} BlocklistCounts;

bool blocklist_rows_count(BlocklistCounts *counts, Problem *problem);

bool host_rule_save(const char *host, bool is_allowed, Problem *problem);
bool host_rule_delete(const char *host, bool *existed, Problem *problem);
/* Of HostRule, by host. */
GArray *host_rules_page(const char *after, int limit, Problem *problem);

/* Replaces the list of that name. */
bool host_list_save(const HostList *list, const void *hashes, size_t size, Problem *problem);
bool host_list_delete(const char *name, bool *existed, Problem *problem);
/* Of HostList, by name. */
GArray *host_lists_read(Problem *problem);
/* A piece of the hashes, counting from 0. PROBLEM_NOT_FOUND if the list has been replaced. */
GBytes *host_list_part_read(const HostList *list, int part, Problem *problem);
