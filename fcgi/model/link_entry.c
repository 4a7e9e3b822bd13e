#include "model/link_entry.h"

#include "support/secrets.h"

#include <pthread.h>
#include <sodium.h>
#include <string.h>

/* Little-endian. The key, the location and the controls follow, each ended by a NUL. */
typedef struct __attribute__((packed)) {
    uint8_t signature[crypto_shorthash_BYTES]; /* of all that follows it */
    uint8_t kind;
    uint8_t is_alias;
    uint32_t generation;
    int64_t owner_id;
    int64_t expires_at;
} Header;

static const LinkControls PLAIN;
static Digest signing_key;

static void derive_signing_key(void)
{
    signing_key = digest_keyed("cache entry", "", 0);
}

static void sign(const char *bytes, size_t length, uint8_t signature[crypto_shorthash_BYTES])
{
    static pthread_once_t derived = PTHREAD_ONCE_INIT;
    pthread_once(&derived, derive_signing_key);
    crypto_shorthash(signature, (const uint8_t *)bytes + crypto_shorthash_BYTES,
                     length - crypto_shorthash_BYTES, signing_key.bytes);
}

/* One allocation for a plain link, since most redirects decode one. */
static LinkEntry *allocate(const char *key, const char *location, const char *controls)
{
    const size_t key_size = strlen(key) + 1;
    const size_t location_size = strlen(location) + 1;
    LinkEntry *entry = g_malloc(sizeof *entry + key_size + location_size);

    *entry = (LinkEntry){.references = 1, .controls = &PLAIN};
    entry->size = sizeof *entry + key_size + location_size;
    memcpy(entry->key, key, key_size);
    entry->location = memcpy(entry->key + key_size, location, location_size);
    if (controls && *controls) {
        LinkControls *decoded = g_new(LinkControls, 1);
        if (!link_controls_decode(controls, decoded))
            decoded->disabled = true;
        entry->controls = decoded;
        entry->size += sizeof *decoded + strlen(controls);
    }
    return entry;
}

LinkEntry *link_entry_new(const char *key, const Link *link, const char *location)
{
    if (!link)
        return allocate(key, "", NULL);

    g_autofree char *controls = link->deleted_at ? NULL : link_controls_encode(&link->controls);
    LinkEntry *entry = allocate(key, link->deleted_at ? "" : location, controls);
    entry->kind = link->kind == LINK_POINTER ? ENTRY_POINTER : ENTRY_LINK;
    if (link->deleted_at)
        entry->kind = ENTRY_DELETED;
    entry->is_alias = link->kind != LINK_EXACT;
    entry->generation = link->generation;
    entry->owner_id = link->owner_id;
    entry->expires_at = link->expires_at;
    return entry;
}

LinkEntry *link_entry_ref(LinkEntry *entry)
{
    atomic_fetch_add_explicit(&entry->references, 1, memory_order_relaxed);
    return entry;
}

void link_entry_unref(LinkEntry *entry)
{
    if (!entry || atomic_fetch_sub(&entry->references, 1) > 1)
        return;
    if (entry->controls != &PLAIN) {
        link_controls_clear((LinkControls *)entry->controls);
        g_free((LinkControls *)entry->controls);
    }
    g_free(entry);
}

GString *link_entry_encode(const LinkEntry *entry)
{
    const Header header = {
        .kind = entry->kind,
        .is_alias = entry->is_alias,
        .generation = GUINT32_TO_LE(entry->generation),
        .owner_id = GINT64_TO_LE(entry->owner_id),
        .expires_at = GINT64_TO_LE(entry->expires_at),
    };
    g_autofree char *controls = link_controls_encode(entry->controls);
    const char *const texts[] = {entry->key, entry->location, controls ? controls : ""};
    GString *bytes = g_string_sized_new(entry->size);

    g_string_append_len(bytes, (const char *)&header, sizeof header);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_string_append_len(bytes, texts[i], (gssize)strlen(texts[i]) + 1);
    sign(bytes->str, bytes->len, (uint8_t *)bytes->str);
    return bytes;
}

LinkEntry *link_entry_decode(const char *key, const char *bytes, size_t length)
{
    uint8_t signature[crypto_shorthash_BYTES];
    const char *texts[3];
    Header header;

    if (length <= sizeof header)
        return NULL;
    memcpy(&header, bytes, sizeof header);
    sign(bytes, length, signature);
    if (sodium_memcmp(signature, header.signature, sizeof signature) != 0)
        return NULL;

    size_t offset = sizeof header;
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        texts[i] = bytes + offset;
        offset += strnlen(texts[i], length - offset) + 1;
        if (offset > length)
            return NULL;
    }
    if (strcmp(texts[0], key) != 0 || header.kind > ENTRY_LINK)
        return NULL;

    LinkEntry *entry = allocate(key, texts[1], texts[2]);
    entry->kind = header.kind;
    entry->is_alias = header.is_alias;
    entry->generation = GUINT32_FROM_LE(header.generation);
    entry->owner_id = GINT64_FROM_LE(header.owner_id);
    entry->expires_at = GINT64_FROM_LE(header.expires_at);
    return entry;
}
