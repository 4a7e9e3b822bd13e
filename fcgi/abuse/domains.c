#include "abuse/domains.h"

#include "abuse/policy_sync.h"
#include "abuse/typed_host.h"
#include "accounts/users.h"
#include "links/destination.h"
#include "store/domains.h"
#include "support/settings.h"

#include <string.h>

#define EVERY_ACCOUNT "*"

/* Checked fields. NULL leaves one as it is. */
typedef struct {
    bool is_new;
    char *host;
    char *home_url;
    char *not_found_url;
    GArray *users; /* of UserId */
    bool is_for_all;
} DomainChange;

static void change_clear(DomainChange *change)
{
    g_free(change->host);
    g_free(change->home_url);
    g_free(change->not_found_url);
    g_clear_pointer(&change->users, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DomainChange, change_clear)

static bool read_url(const char *text, const char *field, const char *host, char **url,
                     Problem *problem)
{
    if (!text || text[strspn(text, " \t\r\n")] == '\0') {
        *url = text ? g_strdup("") : NULL;
        return true;
    }
    *url = destination_check(text, field, false, problem);
    if (!*url)
        return false;

    g_autofree char *location = destination_location(*url);
    g_autofree char *target = destination_host(*url);
    if (MAX(strlen(location), strlen(*url)) > DOMAIN_URL_MAX_BYTES)
        return problem_invalid(problem, field, "is longer than %d bytes", DOMAIN_URL_MAX_BYTES);
    if (g_strcmp0(target, host) == 0)
        return problem_invalid(problem, field, "is on this same domain, and so could loop");
    return true;
}

static bool read_users(const char *text, DomainChange *change, Problem *problem)
{
    if (!text)
        return true;
    g_auto(GStrv) names = g_strsplit_set(text, ",\n", -1);

    change->users = g_array_new(FALSE, FALSE, sizeof(UserId));
    for (char **name = names; *name; name++) {
        User user;
        if (*g_strstrip(*name) == '\0')
            continue;
        if (strcmp(*name, EVERY_ACCOUNT) == 0) {
            change->is_for_all = true;
            continue;
        }
        if (change->users->len == DOMAIN_MAX_USERS)
            return problem_invalid(problem, "users", "may name at most %d", DOMAIN_MAX_USERS);
        if (!user_find_by_name(*name, &user, problem)) {
            const Problem cause = *problem;
            return cause.kind == PROBLEM_NOT_FOUND &&
                   problem_invalid(problem, "users", "%s", cause.detail);
        }
        g_array_append_val(change->users, user.id);
    }
    return true;
}

static bool check_presence(const char *host, bool is_new, Problem *problem)
{
    int64_t count;
    bool is_present;

    if (!domain_rows_count(host, &count, &is_present, problem))
        return false;
    if (!is_new)
        return is_present || problem_in_field(problem, PROBLEM_NOT_FOUND, "host",
                                              "%s is not one of the extra domains", host);
    if (is_present)
        return problem_in_field(problem, PROBLEM_TAKEN, "host", "%s has been added already", host);
    return count < DOMAINS_MAX ||
           problem_invalid(problem, "host", "there may be at most %d domains", DOMAINS_MAX);
}

static bool write_change(void *context, Problem *problem)
{
    const DomainChange *change = context;
    const GArray *users = change->users;

    return check_presence(change->host, change->is_new, problem) &&
           (!change->is_new || domain_row_insert(change->host, problem)) &&
           domain_row_set_urls(change->host, change->home_url, change->not_found_url, problem) &&
           (!users || domain_row_set_users(change->host, change->is_for_all,
                                           (const UserId *)users->data, users->len, problem));
}

static bool check_new_host(const char *host, Problem *problem)
{
    if (strcmp(host, settings->base.host) == 0)
        return problem_invalid(problem, "host", "is the main domain");
    if (g_hostname_is_ip_address(host))
        return problem_invalid(problem, "host", "must be a name, not an IP address");
    return true;
}

static bool save(const char *host, const DomainFields *fields, bool is_new, Problem *problem)
{
    g_auto(DomainChange) change = {.is_new = is_new, .host = typed_host_parse(host, problem)};

    return change.host && (!is_new || check_new_host(change.host, problem)) &&
           read_users(fields->users, &change, problem) &&
           read_url(fields->home_url, "home_url", change.host, &change.home_url, problem) &&
           read_url(fields->not_found_url, "not_found_url", change.host, &change.not_found_url,
                    problem) &&
           policy_change(write_change, &change, problem);
}

bool domain_add(const char *host, const DomainFields *fields, Problem *problem)
{
    return save(host, fields, true, problem);
}

bool domain_edit(const char *host, const DomainFields *fields, Problem *problem)
{
    return save(host, fields, false, problem);
}

static bool write_removal(void *host, Problem *problem)
{
    return check_presence(host, false, problem) && domain_row_remove(host, problem);
}

bool domain_remove(const char *host, Problem *problem)
{
    g_autofree char *canonical = typed_host_parse(host, problem);
    return canonical && policy_change(write_removal, canonical, problem);
}

GPtrArray *domains_list(Problem *problem)
{
    return domain_rows_read(problem);
}

char *domain_users_text(const Domain *domain)
{
    return domain->is_for_all ? g_strdup(EVERY_ACCOUNT) : g_strjoinv(", ", domain->user_names);
}
