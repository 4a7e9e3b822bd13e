#include "abuse/policy_copy.h"

#include "links/destination.h"

#include <string.h>

static GHashTable *id_set_new(void)
{
    return g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
}

static int64_t number(const char *text)
{
    return g_ascii_strtoll(text, NULL, 10);
}

static void id_set_add(GHashTable *set, const char *text)
{
    const UserId id = number(text);
    g_hash_table_add(set, g_memdup2(&id, sizeof id));
}

static void free_domain(void *memory)
{
    PolicyDomain *domain = memory;
    g_free(domain->home);
    g_free(domain->not_found);
    g_hash_table_unref(domain->users);
    g_free(domain);
}

static void clear_list(void *list)
{
    host_list_file_close(((PolicyList *)list)->file);
}

static void read_ban(PolicyCopy *copy, char **columns)
{
    id_set_add(copy->banned, columns[0]);
}

static void read_domain(PolicyCopy *copy, char **columns)
{
    PolicyDomain *domain = g_new(PolicyDomain, 1);
    *domain = (PolicyDomain){
        .is_for_all = number(columns[1]),
        .is_retired = number(columns[2]),
        .home = *columns[3] ? destination_location(columns[3]) : NULL,
        .not_found = *columns[4] ? destination_location(columns[4]) : NULL,
        .users = id_set_new(),
    };
    g_hash_table_insert(copy->domains, g_strdup(columns[0]), domain);
}

static void read_grant(PolicyCopy *copy, char **columns)
{
    const PolicyDomain *domain = g_hash_table_lookup(copy->domains, columns[0]);
    if (domain)
        id_set_add(domain->users, columns[1]);
}

static void read_rule(PolicyCopy *copy, char **columns)
{
    g_hash_table_add(number(columns[1]) ? copy->allowed : copy->blocked, g_strdup(columns[0]));
}

static void read_list(PolicyCopy *copy, char **columns)
{
    PolicyList list = {.wanted = {.hosts = number(columns[1]), .loaded_at = number(columns[2])}};
    g_strlcpy(list.wanted.name, columns[0], sizeof list.wanted.name);
    list.file = host_list_file_open(list.wanted.name);
    g_array_append_val(copy->lists, list);
}

static void read_stamp(PolicyCopy *copy, char **columns)
{
    copy->stamp = number(columns[0]);
}

static const struct {
    const char *name;
    unsigned columns;
    void (*read)(PolicyCopy *copy, char **columns);
} kinds[] = {
    {"ban", 1, read_ban},   {"domain", 5, read_domain}, {"grant", 2, read_grant},
    {"rule", 2, read_rule}, {"list", 3, read_list},     {"stamp", 1, read_stamp},
};

static bool read_line(PolicyCopy *copy, const char *start, size_t length)
{
    g_autofree char *line = g_strndup(start, length);
    g_auto(GStrv) columns = g_strsplit(line, "\t", -1);

    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (g_strv_length(columns) == kinds[i].columns + 1 &&
            strcmp(columns[0], kinds[i].name) == 0) {
            kinds[i].read(copy, columns + 1);
            return true;
        }
    }
    return false;
}

PolicyCopy *policy_copy_parse(const char *text)
{
    g_autoptr(PolicyCopy) copy = g_new0(PolicyCopy, 1);

    copy->banned = id_set_new();
    copy->domains = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_domain);
    copy->blocked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    copy->allowed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    copy->lists = g_array_new(FALSE, FALSE, sizeof(PolicyList));
    g_array_set_clear_func(copy->lists, clear_list);

    for (const char *end; (end = strchr(text, '\n')); text = end + 1) {
        if (!read_line(copy, text, end - text))
            break;
        if (end[1] == '\0' && g_str_has_prefix(text, "stamp\t"))
            return g_steal_pointer(&copy);
    }
    return NULL;
}

void policy_copy_free(PolicyCopy *copy)
{
    if (!copy)
        return;
    g_hash_table_unref(copy->banned);
    g_hash_table_unref(copy->domains);
    g_hash_table_unref(copy->blocked);
    g_hash_table_unref(copy->allowed);
    g_array_unref(copy->lists);
    g_free(copy);
}

static const char *find_in_lists(const PolicyCopy *copy, const char *host)
{
    if (copy->lists->len == 0)
        return NULL;
    const HostHash hash = host_hash(host);
    for (guint i = 0; i < copy->lists->len; i++) {
        const PolicyList *list = &g_array_index(copy->lists, PolicyList, i);
        if (list->file && host_list_file_has(list->file, &hash))
            return list->wanted.name;
    }
    return NULL;
}

const char *policy_copy_find_block(const PolicyCopy *copy, const char *host)
{
    for (;;) {
        if (g_hash_table_contains(copy->allowed, host))
            return NULL;
        if (g_hash_table_contains(copy->blocked, host))
            return "";
        const char *list = find_in_lists(copy, host);
        const char *dot = strchr(host, '.');
        if (list || !dot)
            return list;
        host = dot + 1;
    }
}
