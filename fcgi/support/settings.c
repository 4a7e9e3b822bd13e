#include "support/settings.h"

#include "support/address.h"
#include "support/byte_order_mark.h"
#include "support/embed.h"

#include <inttypes.h>
#include <sodium.h>
#include <string.h>

EMBED(default_settings, "conf/linklet.conf");

typedef enum {
    SETTING_TEXT,
    SETTING_PATH,
    SETTING_LIST,
    SETTING_SWITCH,
    SETTING_NUMBER,
    SETTING_DURATION,
    SETTING_CHOICE,
} SettingType;

typedef struct {
    const char *group;
    const char *name;
    size_t offset;
    SettingType type;
    int64_t least; /* of a number, or of a duration in seconds */
    int64_t most;
    const char *choices;
} Setting;

enum {
    DAY = 86400,
    SECRET_MIN_LENGTH = 32,
    PREFIX_MAX_LENGTH = 40,
};
#define CENTURY (INT64_C(36500) * DAY)
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define AT(group, name) #group, #name, offsetof(Settings, group.name)

static const Setting SETTINGS[] = {
    {AT(site, base_url), .type = SETTING_TEXT},
    {AT(site, secret), .type = SETTING_TEXT},
    {AT(site, state_dir), .type = SETTING_PATH},
    {AT(site, trusted_proxies), .type = SETTING_LIST},
    {AT(site, metrics_token), .type = SETTING_TEXT},
    {AT(site, threads), .type = SETTING_NUMBER, 1, 64},
    {AT(mysql, hosts), .type = SETTING_LIST},
    {AT(mysql, replicas), .type = SETTING_LIST},
    {AT(mysql, database), .type = SETTING_TEXT},
    {AT(mysql, user), .type = SETTING_TEXT},
    {AT(mysql, password), .type = SETTING_TEXT},
    {AT(mysql, tls), .type = SETTING_SWITCH},
    {AT(mysql, tls_ca), .type = SETTING_PATH},
    {AT(memcached, servers), .type = SETTING_LIST},
    {AT(memcached, prefix), .type = SETTING_TEXT},
    {AT(memcached, ttl), .type = SETTING_DURATION, 1, INT64_C(30) * DAY},
    {AT(memcached, hot_megabytes), .type = SETTING_NUMBER, 0, 4096},
    {AT(links, schemes), .type = SETTING_LIST},
    {AT(links, code_strategy), .type = SETTING_CHOICE, .choices = "random, counter, hash, pool"},
    {AT(links, code_length), .type = SETTING_NUMBER, 5, 64},
    {AT(links, code_alphabet), .type = SETTING_CHOICE, .choices = "base62, readable"},
    {AT(links, default_lifetime), .type = SETTING_DURATION, 0, CENTURY},
    {AT(links, purge_after), .type = SETTING_DURATION, 0, CENTURY},
    {AT(links, reuse_purged_codes), .type = SETTING_SWITCH},
    {AT(clicks, journal_megabytes), .type = SETTING_NUMBER, 1, 1 << 20},
    {AT(clicks, retention), .type = SETTING_DURATION, 0, CENTURY},
    {AT(clicks, country_database), .type = SETTING_PATH},
    {AT(clicks, country_header), .type = SETTING_TEXT},
    {AT(clicks, user_agent_rules), .type = SETTING_PATH},
    {AT(accounts, open_registration), .type = SETTING_SWITCH},
    {AT(accounts, trust_remote_user), .type = SETTING_SWITCH},
    {AT(accounts, session_lifetime), .type = SETTING_DURATION, 1, CENTURY},
    {AT(limits, links_per_hour), .type = SETTING_NUMBER, 0, INT64_C(1) << 50},
    {AT(limits, max_links), .type = SETTING_NUMBER, 0, INT64_C(1) << 50},
    {AT(limits, anonymous), .type = SETTING_SWITCH},
    {AT(limits, anonymous_links_per_hour), .type = SETTING_NUMBER, 1, INT64_C(1) << 50},
    {AT(limits, anonymous_lifetime), .type = SETTING_DURATION, 1, CENTURY},
    {AT(yourls, unique_urls), .type = SETTING_SWITCH},
    {AT(yourls, duplicate_status), .type = SETTING_NUMBER, 200, 499},
};

static Settings loaded;
const Settings *const settings = &loaded;

static GStrv split_list(const char *text)
{
    GStrv items = g_strsplit_set(text, ", \t", -1);
    size_t kept = 0;
    for (size_t i = 0; items[i]; i++) {
        if (*items[i])
            items[kept++] = items[i];
        else
            g_free(items[i]);
    }
    items[kept] = NULL;
    return items;
}

bool switch_parse(const char *text, const char *field, bool *value, Problem *problem)
{
    static const char *const on[] = {"true", "yes", "on", "1", NULL};
    static const char *const off[] = {"false", "no", "off", "0", NULL};
    g_autofree char *lower = g_ascii_strdown(text, -1);

    *value = g_strv_contains(on, lower);
    return *value || g_strv_contains(off, lower) ||
           problem_invalid(problem, field, "must be true or false");
}

bool duration_parse(const char *text, const char *field, GTimeSpan *span, Problem *problem)
{
    static const char units[] = "smhd";
    static const int64_t unit_seconds[] = {1, 60, 3600, DAY};
    char *end = NULL;
    const int64_t number = g_ascii_strtoll(text, &end, 10);
    const char *unit = *end && !end[1] ? strchr(units, *end) : NULL;

    *span = 0;
    if (strcmp(text, "0") == 0)
        return true;
    if (!unit || end == text || number < 0 || number > CENTURY / unit_seconds[unit - units])
        return problem_invalid(problem, field, "must be a duration such as 30s, 15m, 12h or 90d");
    *span = number * unit_seconds[unit - units] * G_USEC_PER_SEC;
    return true;
}

static bool read_choice(const Setting *setting, const char *text, const char *field, int *choice,
                        Problem *problem)
{
    g_auto(GStrv) choices = split_list(setting->choices);
    for (*choice = 0; choices[*choice]; ++*choice) {
        if (g_ascii_strcasecmp(choices[*choice], text) == 0)
            return true;
    }
    return problem_invalid(problem, field, "must be one of %s", setting->choices);
}

static bool read_setting(const Setting *setting, const char *text, const char *folder,
                         Problem *problem)
{
    g_autofree char *field = g_strconcat(setting->group, ".", setting->name, NULL);
    void *value = (char *)&loaded + setting->offset;

    switch (setting->type) {
    case SETTING_TEXT:
    case SETTING_PATH:
        g_free(*(char **)value);
        *(char **)value = setting->type == SETTING_PATH && *text
                              ? g_canonicalize_filename(text, folder)
                              : g_strdup(text);
        return true;
    case SETTING_LIST:
        g_strfreev(*(GStrv *)value);
        *(GStrv *)value = split_list(text);
        return true;
    case SETTING_SWITCH:
        return switch_parse(text, field, value, problem);
    case SETTING_CHOICE:
        return read_choice(setting, text, field, value, problem);
    case SETTING_NUMBER:
        return g_ascii_string_to_signed(text, 10, setting->least, setting->most, value, NULL) ||
               problem_invalid(problem, field,
                               "must be a whole number from %" PRId64 " to %" PRId64,
                               setting->least, setting->most);
    case SETTING_DURATION:
        break;
    }
    if (!duration_parse(text, field, value, problem))
        return false;
    const int64_t seconds = *(GTimeSpan *)value / G_USEC_PER_SEC;
    return (seconds >= setting->least && seconds <= setting->most) ||
           problem_invalid(problem, field, "must be from %" PRId64 "s to %" PRId64 "d",
                           setting->least, setting->most / DAY);
}

static const Setting *find_setting(const char *group, const char *name, Problem *problem)
{
    const char *proper_group = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(SETTINGS); i++) {
        if (strcmp(SETTINGS[i].name, name) != 0)
            continue;
        if (strcmp(SETTINGS[i].group, group) == 0)
            return &SETTINGS[i];
        proper_group = SETTINGS[i].group;
    }
    if (proper_group)
        problem_set(problem, PROBLEM_INVALID, "the setting %s belongs under [%s], not [%s]", name,
                    proper_group, group);
    else
        problem_set(problem, PROBLEM_INVALID, "unknown setting %s under [%s]", name, group);
    return NULL;
}

static bool read_settings(const char *text, const char *folder, Problem *problem)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autoptr(GError) error = NULL;

    if (g_str_has_prefix(text, BYTE_ORDER_MARK))
        text += strlen(BYTE_ORDER_MARK);
    if (!g_key_file_load_from_data(file, text, (gsize)-1, G_KEY_FILE_KEEP_TRANSLATIONS, &error))
        return problem_set(problem, PROBLEM_INVALID, "%s", error->message);

    g_auto(GStrv) groups = g_key_file_get_groups(file, NULL);
    for (GStrv group = groups; *group; group++) {
        g_auto(GStrv) names = g_key_file_get_keys(file, *group, NULL, NULL);
        for (GStrv name = names; *name; name++) {
            /* Raw, so that a backslash in a password is a backslash. */
            g_autofree char *value = g_strstrip(g_key_file_get_value(file, *group, *name, NULL));
            const Setting *setting = find_setting(*group, *name, problem);
            if (!setting || !read_setting(setting, value, folder, problem))
                return false;
        }
    }
    return true;
}

static bool split_base_url(Problem *problem)
{
    char *url = loaded.site.base_url;
    while (g_str_has_suffix(url, "/"))
        url[strlen(url) - 1] = '\0';

    g_autoptr(GUri) parts = g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL);
    const char *scheme = parts ? g_uri_get_scheme(parts) : "";
    const char *host = parts ? g_uri_get_host(parts) : NULL;
    loaded.base.is_https = strcmp(scheme, "https") == 0;
    if ((!loaded.base.is_https && strcmp(scheme, "http") != 0) || !host || !*host ||
        strpbrk(url, "?#@ \t\"<>;") || !g_str_is_ascii(g_uri_get_path(parts)))
        return problem_invalid(problem, "site.base_url",
                               "must be set to an address such as https://s.example or "
                               "https://example.com/go");

    g_free(loaded.base.host);
    g_free(loaded.base.path);
    loaded.base.host = g_ascii_strdown(host, -1);
    loaded.base.path = g_strdup(g_uri_get_path(parts));
    loaded.base.port = g_uri_get_port(parts);
    if (loaded.base.port < 0)
        loaded.base.port = loaded.base.is_https ? 443 : 80;
    return true;
}

static bool check_addresses(const char *field, GStrv addresses, Problem *problem)
{
    ServerAddress address;
    for (; *addresses; addresses++) {
        if (!server_address_parse(*addresses, 0, &address, problem))
            return problem_invalid(problem, field, "%s", problem->detail);
    }
    return true;
}

static bool check_whole(Problem *problem)
{
    const char *prefix = loaded.memcached.prefix;

    if (strlen(loaded.site.secret) < SECRET_MIN_LENGTH)
        return problem_invalid(problem, "site.secret",
                               "must be set to %d or more random characters: openssl rand -hex 32",
                               SECRET_MIN_LENGTH);
    if (!*loaded.site.state_dir)
        return problem_invalid(problem, "site.state_dir", "must name a folder");
    if (!loaded.mysql.hosts[0])
        return problem_invalid(problem, "mysql.hosts", "must name a socket or a host");
    if (strlen(prefix) > PREFIX_MAX_LENGTH ||
        prefix[strspn(prefix, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-_.")])
        return problem_invalid(problem, "memcached.prefix",
                               "must be up to %d letters, digits, hyphens, underscores and dots",
                               PREFIX_MAX_LENGTH);
    return check_addresses("mysql.hosts", loaded.mysql.hosts, problem) &&
           check_addresses("mysql.replicas", loaded.mysql.replicas, problem) &&
           check_addresses("memcached.servers", loaded.memcached.servers, problem);
}

bool settings_parse(const char *text, const char *folder, Problem *problem)
{
    g_autofree char *absolute = g_canonicalize_filename(folder ? folder : ".", NULL);

    if (sodium_init() < 0)
        return problem_set(problem, PROBLEM_INTERNAL, "cannot start libsodium");
    return read_settings(default_settings, absolute, problem) &&
           read_settings(text, absolute, problem) && split_base_url(problem) &&
           check_whole(problem);
}

bool settings_load(const char *path, Problem *problem)
{
    g_autofree char *text = NULL;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GError) error = NULL;

    if (!g_file_get_contents(path, &text, NULL, &error))
        return problem_set(problem, PROBLEM_INVALID, "%s; name the settings with --config FILE",
                           error->message);
    return settings_parse(text, folder, problem) ||
           problem_set(problem, PROBLEM_INVALID, "%s: %s", path, problem->detail);
}
