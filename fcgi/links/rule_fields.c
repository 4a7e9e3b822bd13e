#include "links/rule_fields.h"

#include "links/destination.h"
#include "links/field_values.h"
#include "links/fields.h"

#include <string.h>

enum {
    MAX_CONDITION_LENGTH = 35,
    MAX_WEIGHT = 1000000,
};

static const struct {
    const char *name;
    size_t offset;
    char *(*fold)(const char *text, gssize length);
    const char *pattern;
    const char *expected;
} CONDITIONS[] = {
    {"device", offsetof(LinkRule, device), g_ascii_strdown,
     "^(mobile|tablet|desktop|ios|android|windows|macos|linux)$",
     "mobile, tablet, desktop, ios, android, windows, macos or linux"},
    {"language", offsetof(LinkRule, language), g_ascii_strdown, "^[a-z]{2,3}(-[a-z0-9]{1,8})*$",
     "a language tag such as de or pt-BR"},
    {"country", offsetof(LinkRule, country), g_ascii_strup, "^[A-Z]{2}$",
     "a two-letter country code such as DE"},
};

static bool read_condition(const char *name, json_object *value, LinkRule *rule, Problem *problem)
{
    for (size_t i = 0; i < G_N_ELEMENTS(CONDITIONS); i++) {
        if (strcmp(name, CONDITIONS[i].name) != 0)
            continue;
        g_autofree char *text = field_read_line(value, name, MAX_CONDITION_LENGTH, problem);
        if (!text || !*text)
            return text != NULL;
        char *folded = CONDITIONS[i].fold(g_strdelimit(text, "_", '-'), -1);
        *(char **)((char *)rule + CONDITIONS[i].offset) = folded;
        return g_regex_match_simple(CONDITIONS[i].pattern, folded, 0, 0) ||
               problem_invalid(problem, name, "must be %s", CONDITIONS[i].expected);
    }
    return problem_invalid(problem, name,
                           "is unknown; a rule has url, device, language, country and weight");
}

static bool read_rule(json_object *object, bool is_import, LinkRule *rule, size_t *url_bytes,
                      Problem *problem)
{
    const char *url = NULL;

    if (!json_object_is_type(object, json_type_object))
        return problem_set(problem, PROBLEM_INVALID, "must be an object");
    json_object_object_foreach(object, name, value)
    {
        bool is_read = false;
        if (strcmp(name, "url") == 0)
            is_read = field_read_text(value, name, &url, problem);
        else if (strcmp(name, "weight") == 0)
            is_read = field_read_number(value, name, 1, MAX_WEIGHT, &rule->weight, problem);
        else
            is_read = read_condition(name, value, rule, problem);
        if (!is_read)
            return false;
    }
    if (!rule->device && !rule->language && !rule->country && !rule->weight)
        return problem_set(problem, PROBLEM_INVALID,
                           "needs a device, a language, a country or a weight");
    rule->url = destination_check(url ? url : "", "url", is_import, problem);
    if (!rule->url)
        return false;
    *url_bytes += strlen(rule->url);
    return *url_bytes <= LINK_RULE_URLS_MAX_BYTES ||
           problem_invalid(problem, "url", "takes the rules past %d bytes of URLs in all",
                           LINK_RULE_URLS_MAX_BYTES);
}

bool link_rules_read(json_object *rules, bool is_import, LinkControls *controls, Problem *problem)
{
    if (!field_check_list(rules, "rules", LINK_MAX_RULES, problem))
        return false;

    link_controls_clear_rules(controls);
    controls->rule_count = json_length(rules);
    controls->rules = g_new0(LinkRule, controls->rule_count);
    for (size_t i = 0, url_bytes = 0; i < controls->rule_count; i++) {
        if (!read_rule(json_object_array_get_idx(rules, i), is_import, &controls->rules[i],
                       &url_bytes, problem))
            return problem_invalid(problem, "rules", "rule %zu: %s", i + 1, problem->detail);
    }
    return true;
}
