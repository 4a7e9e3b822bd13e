#include "abuse/policy.h"

#include "abuse/policy_sync.h"
#include "links/destination.h"
#include "support/settings.h"

#include <string.h>

bool policy_owner_is_banned(UserId owner_id)
{
    const PolicyCopy *copy = policy_hold();
    const bool is_banned = copy && g_hash_table_contains(copy->banned, &owner_id);
    policy_release();
    return is_banned;
}

char *policy_find_block(const char *location)
{
    const PolicyCopy *copy = policy_hold();
    const bool blocks_any = copy && (copy->lists->len > 0 || g_hash_table_size(copy->blocked) > 0);
    g_autofree char *host = blocks_any ? destination_host(location) : NULL;
    char *source = host ? g_strdup(policy_copy_find_block(copy, host)) : NULL;
    policy_release();
    return source;
}

bool policy_blocks_url(const char *location)
{
    g_autofree char *source = policy_find_block(location);
    return source != NULL;
}

/* An extra domain that has since become the base URL's host serves the main domain's links. */
static const PolicyDomain *find_domain(const PolicyCopy *copy, const char *host)
{
    const PolicyDomain *domain = copy && host ? g_hash_table_lookup(copy->domains, host) : NULL;
    return domain && strcmp(host, settings->base.host) != 0 ? domain : NULL;
}

static bool may_use(const User *user, const PolicyDomain *domain)
{
    if (!domain || domain->is_retired || user->id <= OWNER_ANONYMOUS)
        return false;
    return user->is_admin || domain->is_for_all || g_hash_table_contains(domain->users, &user->id);
}

bool policy_has_domain(const char *host)
{
    const bool has = find_domain(policy_hold(), host) != NULL;
    policy_release();
    return has;
}

bool policy_may_use_domain(const User *user, const char *host)
{
    const bool may = may_use(user, find_domain(policy_hold(), host));
    policy_release();
    return may;
}

GStrv policy_usable_domains(const User *user)
{
    g_autoptr(GStrvBuilder) usable = g_strv_builder_new();
    const PolicyCopy *copy = policy_hold();
    g_autoptr(GList) hosts =
        copy ? g_list_sort(g_hash_table_get_keys(copy->domains), (GCompareFunc)strcmp) : NULL;

    for (const GList *host = hosts; host; host = host->next)
        if (may_use(user, find_domain(copy, host->data)))
            g_strv_builder_add(usable, host->data);
    policy_release();
    return g_strv_builder_end(usable);
}

char *policy_domain_home(const char *host)
{
    const PolicyDomain *domain = find_domain(policy_hold(), host);
    char *location = domain ? g_strdup(domain->home) : NULL;
    policy_release();
    return location;
}

char *policy_domain_not_found(const char *host)
{
    const PolicyDomain *domain = find_domain(policy_hold(), host);
    char *location = domain ? g_strdup(domain->not_found) : NULL;
    policy_release();
    return location;
}
