#include "abuse/blocklist.h"

#include "abuse/policy_sync.h"
#include "abuse/typed_host.h"
#include "store/blocklist.h"

#include <string.h>

static bool check_counts(Problem *problem)
{
    BlocklistCounts counts;

    if (!blocklist_rows_count(&counts, problem))
        return false;
    if (counts.rules > BLOCKLIST_MAX_RULES)
        return problem_invalid(problem, "host",
                               "at most %d may be added singly; load the rest from a file",
                               BLOCKLIST_MAX_RULES);
    if (counts.lists > BLOCKLIST_MAX_LISTS)
        return problem_invalid(problem, "name", "there may be at most %d lists; unload one first",
                               BLOCKLIST_MAX_LISTS);
    return true;
}

static bool write_block(void *host, Problem *problem)
{
    return host_rule_save(host, false, problem) && check_counts(problem);
}

static bool write_exception(void *host, Problem *problem)
{
    return host_rule_save(host, true, problem) && check_counts(problem);
}

static bool write_removal(void *host, Problem *problem)
{
    bool existed;
    return host_rule_delete(host, &existed, problem) &&
           (existed ||
            problem_in_field(problem, PROBLEM_NOT_FOUND, "host",
                             "%s was not added singly; if a list blocks it, allow it instead",
                             (const char *)host));
}

static bool change_rule(DbTransactionBody *write, const char *host, Problem *problem)
{
    g_autofree char *canonical = typed_host_parse(host, problem);
    return canonical && policy_change(write, canonical, problem);
}

bool blocklist_add(const char *host, Problem *problem)
{
    return change_rule(write_block, host, problem);
}

bool blocklist_allow(const char *host, Problem *problem)
{
    return change_rule(write_exception, host, problem);
}

bool blocklist_remove(const char *host, Problem *problem)
{
    return change_rule(write_removal, host, problem);
}

GArray *blocklist_rules(const char *after, Problem *problem)
{
    return host_rules_page(after ? after : "", BLOCKLIST_PAGE_SIZE, problem);
}

/* The name becomes part of a file's. */
static bool check_list_name(const char *name, Problem *problem)
{
    const size_t length = strspn(name, BLOCKLIST_NAME_CHARACTERS);
    return (length > 0 && length <= HOST_LIST_NAME_MAX_LENGTH && name[length] == '\0') ||
           problem_invalid(problem, "name", "must be 1 to %d of A-Z a-z 0-9 . - _",
                           HOST_LIST_NAME_MAX_LENGTH);
}

typedef struct {
    HostList list;
    const GArray *hashes;
} Loading;

static bool write_hashes(void *context, Problem *problem)
{
    const Loading *loading = context;
    return host_list_save(&loading->list, loading->hashes->data,
                          loading->hashes->len * sizeof(HostHash), problem) &&
           check_counts(problem);
}

bool blocklist_load(const char *name, FILE *file, HostsFileReport *report, Problem *problem)
{
    *report = (HostsFileReport){0};
    if (!check_list_name(name, problem))
        return false;
    g_autoptr(GArray) hashes = hosts_file_read(file, report, problem);
    if (!hashes)
        return false;

    Loading loading = {{.hosts = hashes->len, .loaded_at = g_get_real_time()}, hashes};
    g_strlcpy(loading.list.name, name, sizeof loading.list.name);
    return policy_change_after(write_hashes, &loading, problem);
}

static bool write_unloading(void *name, Problem *problem)
{
    bool existed;
    return host_list_delete(name, &existed, problem) &&
           (existed || problem_in_field(problem, PROBLEM_NOT_FOUND, "name", "no list is named %s",
                                        (const char *)name));
}

bool blocklist_unload(const char *name, Problem *problem)
{
    return check_list_name(name, problem) && policy_change(write_unloading, (void *)name, problem);
}

GArray *blocklist_lists(Problem *problem)
{
    return host_lists_read(problem);
}
