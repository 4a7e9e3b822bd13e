/* The settings of this process. conf/linklet.conf describes each and supplies its default. */
#pragma once

#include "support/problem.h"

typedef enum {
    CODE_STRATEGY_RANDOM,
    CODE_STRATEGY_COUNTER,
    CODE_STRATEGY_HASH,
    CODE_STRATEGY_POOL,
} CodeStrategyName;

typedef enum {
    CODE_ALPHABET_BASE62,
    CODE_ALPHABET_READABLE,
} CodeAlphabetName;

/* Unset text is "" and an unset list is empty; neither is NULL. Durations are microseconds. */
typedef struct {
    struct {
        char *base_url; /* without a trailing slash */
        char *secret;
        char *state_dir;
        GStrv trusted_proxies;
        char *metrics_token;
        int64_t threads;
    } site;
    struct {
        bool is_https;
        char *host; /* lower-case ASCII */
        int port;
        char *path; /* "" or "/tools/go" */
    } base;         /* the parts of site.base_url */
    struct {
        GStrv hosts;
        GStrv replicas;
        char *database;
        char *user;
        char *password;
        bool tls;
        char *tls_ca;
    } mysql;
    struct {
        GStrv servers;
        char *prefix;
        GTimeSpan ttl;
        int64_t hot_megabytes;
    } memcached;
    struct {
        GStrv schemes;
        CodeStrategyName code_strategy;
        int64_t code_length;
        CodeAlphabetName code_alphabet;
        GTimeSpan default_lifetime;
        GTimeSpan purge_after;
        bool reuse_purged_codes;
    } links;
    struct {
        int64_t journal_megabytes;
        GTimeSpan retention;
        char *country_database;
        char *country_header;
        char *user_agent_rules;
    } clicks;
    struct {
        bool open_registration;
        bool trust_remote_user;
        GTimeSpan session_lifetime;
    } accounts;
    struct {
        int64_t links_per_hour;
        int64_t max_links;
        bool anonymous;
        int64_t anonymous_links_per_hour;
        GTimeSpan anonymous_lifetime;
    } limits;
    struct {
        bool unique_urls;
        int64_t duplicate_status;
    } yourls;
} Settings;

/* Filled once, before any thread starts. */
extern const Settings *const settings;

/* Both name the setting that is unknown, missing or malformed, and initialise libsodium. */
bool settings_load(const char *path, Problem *problem);
bool settings_parse(const char *text, const char *folder, Problem *problem);

/* Forms and options spell these as the settings do. */
bool switch_parse(const char *text, const char *field, bool *value, Problem *problem);
bool duration_parse(const char *text, const char *field, GTimeSpan *span, Problem *problem);
