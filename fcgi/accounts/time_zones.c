/* The time zones that an account may choose. users.h declares these. */
#include "accounts/users.h"

#include "store/users.h"

#include <string.h>

#define ZONE_TABLE "/usr/share/zoneinfo/zone.tab"

enum {
    ZONE_NAME_COLUMN = 2,
};

/* GLib would also take an offset, a POSIX rule or the path of any file. */
static bool is_zone_name(const char *name)
{
    const size_t length = strspn(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "/_+-");

    if (name[length] || length >= sizeof((User){0}).time_zone || !g_ascii_isupper(name[0]))
        return false;
    if (!strchr(name, '/'))
        return strcmp(name, "UTC") == 0;
    g_autoptr(GTimeZone) zone = g_time_zone_new_identifier(name);
    return zone != NULL;
}

bool user_set_time_zone(UserId id, const char *time_zone, Problem *problem)
{
    if (!is_zone_name(time_zone))
        return problem_invalid(problem, "time_zone", "must be a name such as Europe/Paris or UTC");
    return user_row_set_time_zone(id, time_zone, problem);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GStrv user_time_zones(void)
{
    GPtrArray *names = g_ptr_array_new();
    g_autofree char *table = NULL;

    if (g_file_get_contents(ZONE_TABLE, &table, NULL, NULL)) {
        g_auto(GStrv) lines = g_strsplit(table, "\n", -1);
        for (char **line = lines; *line; line++) {
            g_auto(GStrv) columns = g_strsplit(*line, "\t", -1);
            if (**line != '#' && g_strv_length(columns) > ZONE_NAME_COLUMN)
                g_ptr_array_add(names, g_strdup(columns[ZONE_NAME_COLUMN]));
        }
    }
    g_ptr_array_sort(names, compare_names);
    g_ptr_array_insert(names, 0, g_strdup("UTC"));
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, FALSE);
}
