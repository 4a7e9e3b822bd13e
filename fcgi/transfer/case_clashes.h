/* Which of a source's codes differ from another in letter case alone, and so cannot be aliases. */
#pragma once

#include "model/link.h"

typedef GHashTable CaseClashes;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CaseClashes, g_hash_table_unref)

/* It takes about 40 bytes a key. */
CaseClashes *case_clashes_new(void);
void case_clashes_add(CaseClashes *clashes, const char *key);
/* LINK_ALIAS if the key can be one. NULL is an import that keeps codes exact. */
LinkKind case_clashes_kind(CaseClashes *clashes, const char *key);
