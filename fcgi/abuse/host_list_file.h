/* A loaded blocklist as a file of sorted hashes in site.state_dir. Workers map it, so a million
 * hosts take 8 MB for the whole host, and none of a worker's own memory. */
#pragma once

#include "model/blocklist.h"

/* With a million hosts listed, one other host in 18 trillion is mistaken for one of them. */
typedef struct {
    uint8_t bytes[8];
} HostHash;

/* Of a canonical host. It is the same on every install. */
HostHash host_hash(const char *host);
int host_hash_compare(const void *a, const void *b);

typedef struct HostListFile HostListFile;
/* NULL if this host has no whole copy. */
HostListFile *host_list_file_open(const char *name);
void host_list_file_close(HostListFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HostListFile, host_list_file_close)
bool host_list_file_has(const HostListFile *file, const HostHash *hash);
/* Whether it holds this loading of the list. `file` may be NULL. */
bool host_list_file_is(const HostListFile *file, const HostList *list);

/* Copies the list from MySQL, unless another process of this host just has. */
bool host_list_file_fetch(const HostList *list, Problem *problem);
void host_list_file_remove(const char *name);
