/* Names for a user agent from the ua-parser rules, remembered in a table of fixed size. */
#include "clicks/agent.h"

#include "clicks/agent_rules.h"
#include "support/settings.h"

#include <pthread.h>
#include <sodium.h>

enum {
    MEMO_SETS = 2048,
    MEMO_WAYS = 4,
    NAME_MAX_BYTES = 40,
    /* Some rules copy an app's name from the header, so visitors could add names without end. */
    MAX_UNLISTED_NAMES = 500,
    MAX_NAMES = 4000,
};

/* The header itself is not kept: its hash is keyed, so nobody can aim at a collision. */
typedef struct {
    uint64_t hash;
    Agent agent;
} Memo;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/* Set once, under the lock. */
static AgentRules *rules;
static unsigned char hash_key[crypto_shorthash_KEYBYTES];
/* Guarded by the lock. The ways of a set run from the most recently used. */
static Memo memos[MEMO_SETS][MEMO_WAYS];
static GHashTable *names;
static size_t unlisted_name_count;

bool agents_load(Problem *problem)
{
    pthread_mutex_lock(&lock);
    if (!names) {
        names = g_hash_table_new(g_str_hash, g_str_equal);
        crypto_shorthash_keygen(hash_key);
    }
    if (!rules)
        rules = agent_rules_read(settings->clicks.user_agent_rules, problem);
    bool is_loaded = rules != NULL;
    pthread_mutex_unlock(&lock);
    return is_loaded;
}

static uint64_t hash_of(const char *user_agent)
{
    uint64_t hash = 0;
    crypto_shorthash((unsigned char *)&hash, (const unsigned char *)user_agent,
                     strnlen(user_agent, AGENT_MAX_BYTES), hash_key);
    return hash;
}

/* Puts `memo` first in its set, in place of the one at `way`. */
static void promote(Memo memo, size_t way)
{
    Memo *set = memos[memo.hash % MEMO_SETS];
    memmove(set + 1, set, way * sizeof *set);
    set[0] = memo;
}

bool agent_recall(const char *user_agent, Agent *agent)
{
    uint64_t hash = hash_of(user_agent ? user_agent : "");
    const Memo *set = memos[hash % MEMO_SETS];
    bool is_found = false;
    pthread_mutex_lock(&lock);
    for (size_t way = 0; way < MEMO_WAYS && !is_found; way++) {
        is_found = set[way].hash == hash && set[way].agent.browser;
        if (is_found) {
            *agent = set[way].agent;
            promote(set[way], way);
        }
    }
    pthread_mutex_unlock(&lock);
    return is_found;
}

static const char *name_by_rules(AgentRuleList list, const char *user_agent)
{
    bool is_listed = false;
    g_autofree char *name = agent_rules_match(rules, list, user_agent, &is_listed);
    if (!name || !*name || strlen(name) > NAME_MAX_BYTES || !g_utf8_validate(name, -1, NULL))
        return AGENT_UNKNOWN;
    for (const char *byte = name; *byte; byte++)
        if (g_ascii_iscntrl(*byte))
            return AGENT_UNKNOWN;

    pthread_mutex_lock(&lock);
    char *kept = g_hash_table_lookup(names, name);
    if (!kept && g_hash_table_size(names) < MAX_NAMES &&
        (is_listed || unlisted_name_count < MAX_UNLISTED_NAMES)) {
        unlisted_name_count += !is_listed;
        kept = g_steal_pointer(&name);
        g_hash_table_add(names, kept);
    }
    pthread_mutex_unlock(&lock);
    return kept ? kept : AGENT_UNKNOWN;
}

Agent agent_parse(const char *user_agent)
{
    g_assert(rules);
    Agent agent;
    if (agent_recall(user_agent, &agent))
        return agent;

    g_autofree char *text = g_strndup(user_agent ? user_agent : "", AGENT_MAX_BYTES);
    agent = agent_glance(text);
    agent.browser = name_by_rules(AGENT_RULES_BROWSER, text);
    if (g_str_equal(agent.system, AGENT_UNKNOWN)) {
        const char *system = name_by_rules(AGENT_RULES_SYSTEM, text);
        agent.system = g_str_equal(system, "Mac OS X") ? "macOS" : system;
    }

    pthread_mutex_lock(&lock);
    promote((Memo){hash_of(text), agent}, MEMO_WAYS - 1);
    pthread_mutex_unlock(&lock);
    return agent;
}
