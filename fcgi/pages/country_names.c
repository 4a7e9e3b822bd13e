/* Countries' names. */
#include "pages/country_names.h"

#include <glib.h>
#include <pthread.h>
#include <string.h>

static GHashTable *names;

/* Its lines are comments, or a code, a tab and a name. */
static void load_names(void)
{
    names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *table = NULL;
    if (!g_file_get_contents("/usr/share/zoneinfo/iso3166.tab", &table, NULL, NULL))
        return;
    g_auto(GStrv) lines = g_strsplit(table, "\n", -1);
    for (char **line = lines; *line; line++)
        if (**line != '#' && strlen(*line) > 3 && (*line)[2] == '\t')
            g_hash_table_insert(names, g_strndup(*line, 2), g_strdup(*line + 3));
}

const char *country_name(const char *code)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_names);
    const char *name = g_hash_table_lookup(names, code);
    return name ? name : code;
}
