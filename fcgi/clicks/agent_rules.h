/* The ua-parser rules, which name a browser and a system. */
#pragma once

#include "support/problem.h"

typedef enum {
    AGENT_RULES_BROWSER,
    AGENT_RULES_SYSTEM,
    AGENT_RULES_COUNT,
} AgentRuleList;

typedef struct AgentRules AgentRules;
AgentRules *agent_rules_read(const char *path, Problem *problem);
void agent_rules_free(AgentRules *rules);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AgentRules, agent_rules_free)

/* The name that the first matching rule gives, which the caller frees, or NULL.
 * `is_listed` tells a name that the rule spells out from one that the visitor made up. */
char *agent_rules_match(const AgentRules *rules, AgentRuleList list, const char *user_agent,
                        bool *is_listed);
