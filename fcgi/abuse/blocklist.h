/* Managing the hosts that no link may lead to; policy.h answers whether one is blocked.
 * The caller has checked that an admin or the operator asks. */
#pragma once

#include "abuse/hosts_file.h"
#include "model/blocklist.h"

#define BLOCKLIST_NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS ".-_"

enum {
    BLOCKLIST_MAX_RULES = 10000,
    BLOCKLIST_MAX_LISTS = 32,
    BLOCKLIST_PAGE_SIZE = 100,
};

/* `host` is a host name, an IP address or a URL, whose host is taken. The field is "host". */
bool blocklist_add(const char *host, Problem *problem);
/* Makes an exception for a host that a list or a parent domain blocks. */
bool blocklist_allow(const char *host, Problem *problem);
/* Undoes either. */
bool blocklist_remove(const char *host, Problem *problem);
/* Of HostRule, by host, from after the host `after` (NULL or "" for the start). A page of
 * BLOCKLIST_PAGE_SIZE may have another behind it. The caller frees it. */
GArray *blocklist_rules(const char *after, Problem *problem);

/* Reads a hosts file into the list `name`, replacing what it held. A file without any host is
 * refused. It takes 16 bytes of memory a host while it runs. */
bool blocklist_load(const char *name, FILE *file, HostsFileReport *report, Problem *problem);
bool blocklist_unload(const char *name, Problem *problem);
/* Of HostList, by name. The caller frees it. */
GArray *blocklist_lists(Problem *problem);
