/* The table leads from a key in lower case to its one spelling, or to NULL if it has several. */
#include "transfer/case_clashes.h"

#include "links/fields.h"
#include "transfer/import.h"

static gpointer folded(const char *key)
{
    g_autofree char *lower = g_ascii_strdown(key, -1);
    return import_fingerprint(lower);
}

CaseClashes *case_clashes_new(void)
{
    return g_hash_table_new(NULL, NULL);
}

void case_clashes_add(CaseClashes *clashes, const char *key)
{
    gpointer lower = folded(key);
    gpointer spelling = import_fingerprint(key);
    gpointer earlier = NULL;
    const bool has_clashed =
        g_hash_table_lookup_extended(clashes, lower, NULL, &earlier) && earlier != spelling;

    g_hash_table_insert(clashes, lower, has_clashed ? NULL : spelling);
}

LinkKind case_clashes_kind(CaseClashes *clashes, const char *key)
{
    return clashes && link_alias_is_well_formed(link_key_code(key)) &&
                   g_hash_table_lookup(clashes, folded(key))
               ? LINK_ALIAS
               : LINK_EXACT;
}
