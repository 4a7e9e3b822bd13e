/* The two kinds of entry in the blocklist. Both are plain values. */
#pragma once

#include "support/timestamp.h"

enum {
    HOST_MAX_LENGTH = 253,
    HOST_LIST_NAME_MAX_LENGTH = 64,
};

/* A host that an admin added singly. It covers its sub-domains. */
typedef struct {
    char host[HOST_MAX_LENGTH + 1];
    bool is_allowed; /* an exception to a list, or to a blocked parent domain */
    Timestamp created_at;
} HostRule;

/* A loaded file, of which only the hosts' hashes are kept. */
typedef struct {
    char name[HOST_LIST_NAME_MAX_LENGTH + 1];
    int64_t hosts;
    Timestamp loaded_at; /* also tells one loading from the next */
} HostList;
