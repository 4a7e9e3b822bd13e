/* What the caches hold for one key: all that a redirect needs. Immutable, and shared by count. */
#pragma once

#include "model/link.h"

#include <stdatomic.h>

typedef enum {
    ENTRY_ABSENT,
    ENTRY_DELETED,
    ENTRY_POINTER, /* `location` is the key of the alias */
    ENTRY_LINK,
} EntryKind;

typedef struct {
    atomic_int references;
    uint32_t generation;
    uint32_t size; /* of all the memory that it holds, roughly */
    uint8_t kind;  /* an EntryKind */
    bool is_alias;
    UserId owner_id;
    Timestamp expires_at;
    const LinkControls *controls; /* never NULL */
    const char *location;
    char key[];
} LinkEntry;

/* `link` is NULL for an absent key. */
LinkEntry *link_entry_new(const char *key, const Link *link, const char *location);
LinkEntry *link_entry_ref(LinkEntry *entry);
void link_entry_unref(LinkEntry *entry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LinkEntry, link_entry_unref)

/* The bytes for Memcached, which the caller frees. They are signed with site.secret. */
GString *link_entry_encode(const LinkEntry *entry);
/* NULL for anything that this install did not write for this key. */
LinkEntry *link_entry_decode(const char *key, const char *bytes, size_t length);
