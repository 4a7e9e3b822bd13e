/* Only what this install wrote for a key decodes. Bytes that do bear its signature, as another
 * version's might, are refused or give an entry that a visit can use. */
#include "links/lookup/verdict.h"
#include "support/secrets.h"

#include "target.h"

#include <sodium.h>

static void check_signed(const uint8_t *data, size_t size)
{
    const Digest signing_key = digest_keyed("cache entry", "", 0);
    const size_t length = crypto_shorthash_BYTES + size;
    g_autofree char *bytes = g_malloc(length);

    crypto_shorthash((uint8_t *)bytes, data, size, signing_key.bytes);
    memcpy(bytes + crypto_shorthash_BYTES, data, size);
    g_autoptr(LinkEntry) entry = link_entry_decode("menu", bytes, length);
    if (!entry)
        return;

    const Visitor visitor = {
        .now = 1, .raw_query = "a=b", .accept_language = "de", .country = "DE"};
    g_auto(Verdict) verdict = verdict_for(entry, &visitor);
    g_assert(verdict.kind != VERDICT_REDIRECT || verdict.location);

    g_autoptr(GString) encoded = link_entry_encode(entry);
    g_autoptr(LinkEntry) again = link_entry_decode("menu", encoded->str, encoded->len);
    g_assert(again && again->kind == entry->kind && strcmp(again->location, entry->location) == 0);
    g_assert(!link_entry_decode("Menu", encoded->str, encoded->len));
    encoded->str[data[0] % encoded->len] ^= 1;
    g_assert(!link_entry_decode("menu", encoded->str, encoded->len));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    use_test_settings();
    g_assert(!link_entry_decode("menu", (const char *)data, size));
    check_signed(data, size);
    return 0;
}
