/* One state of the policy, arranged for quick answers. It does not change once it is made. */
#pragma once

#include "abuse/host_list_file.h"
#include "model/user.h"

typedef struct {
    bool is_for_all;
    bool is_retired;
    char *home;        /* a Location, or NULL */
    char *not_found;   /* likewise */
    GHashTable *users; /* a set of UserId */
} PolicyDomain;

typedef struct {
    HostList wanted;    /* as MySQL has it */
    HostListFile *file; /* NULL or an earlier loading, until this host has fetched it */
} PolicyList;

typedef struct {
    int64_t stamp;
    GHashTable *banned;  /* a set of UserId */
    GHashTable *domains; /* host -> PolicyDomain */
    GHashTable *blocked; /* a set of hosts */
    GHashTable *allowed; /* likewise */
    GArray *lists;       /* of PolicyList */
} PolicyCopy;

/* From the text of store/policy.h, mapping the lists' files. NULL if it is cut short or garbled. */
PolicyCopy *policy_copy_parse(const char *text);
void policy_copy_free(PolicyCopy *copy);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PolicyCopy, policy_copy_free)

/* The name of the list that blocks a canonical host, "" for a rule, or NULL. The longest name with
 * an entry decides, and there a rule comes before the lists. */
const char *policy_copy_find_block(const PolicyCopy *copy, const char *host);
