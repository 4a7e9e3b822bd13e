/* Reads uap-core's regexes.yaml. Its device rules are left out: they name models, which nothing
 * here shows, and are over half of the file. */
#include "clicks/agent_rules.h"

#include <errno.h>
#include <yaml.h>

#define SETTING "clicks.user_agent_rules"

typedef struct {
    GRegex *regex;
    char *replacement; /* NULL takes the first group */
} Rule;

struct AgentRules {
    GArray *lists[AGENT_RULES_COUNT];
};

/* The file is a mapping of list names to sequences of flat mappings. */
typedef struct {
    AgentRules *rules;
    GArray *list; /* the one being read, or NULL if it is of no use */
    int depth;
    char *field;
    char *pattern;
    char *replacement;
    bool ignores_case;
} Reader;

static void rule_clear(void *data)
{
    Rule *rule = data;
    g_regex_unref(rule->regex);
    g_free(rule->replacement);
}

static void reader_forget_rule(Reader *reader)
{
    g_clear_pointer(&reader->field, g_free);
    g_clear_pointer(&reader->pattern, g_free);
    g_clear_pointer(&reader->replacement, g_free);
    reader->ignores_case = false;
}

static void read_scalar(Reader *reader, const char *text)
{
    if (reader->depth == 1) {
        GArray **lists = reader->rules->lists;
        reader->list = g_str_equal(text, "user_agent_parsers") ? lists[AGENT_RULES_BROWSER]
                       : g_str_equal(text, "os_parsers")       ? lists[AGENT_RULES_SYSTEM]
                                                               : NULL;
        return;
    }
    if (!reader->list)
        return;
    if (!reader->field) {
        reader->field = g_strdup(text);
        return;
    }
    g_autofree char *field = g_steal_pointer(&reader->field);
    if (g_str_equal(field, "regex") && !reader->pattern)
        reader->pattern = g_strdup(text);
    else if (g_str_equal(field, "regex_flag"))
        reader->ignores_case = g_str_equal(text, "i");
    else if ((g_str_equal(field, "family_replacement") || g_str_equal(field, "os_replacement")) &&
             !reader->replacement)
        reader->replacement = g_strdup(text);
}

static bool end_rule(Reader *reader, Problem *problem)
{
    if (reader->list && reader->pattern) {
        g_autoptr(GError) error = NULL;
        GRegexCompileFlags flags = G_REGEX_RAW | (reader->ignores_case ? G_REGEX_CASELESS : 0);
        Rule rule = {.regex = g_regex_new(reader->pattern, flags, 0, &error)};
        if (!rule.regex)
            return problem_invalid(problem, SETTING, "%s", error->message);
        rule.replacement = g_steal_pointer(&reader->replacement);
        g_array_append_val(reader->list, rule);
    }
    reader_forget_rule(reader);
    return true;
}

static bool read_events(yaml_parser_t *parser, Reader *reader, Problem *problem)
{
    for (;;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event))
            return problem_invalid(problem, SETTING, "line %zu: %s", parser->problem_mark.line + 1,
                                   parser->problem ? parser->problem : "not YAML");
        yaml_event_type_t type = event.type;
        if (type == YAML_SCALAR_EVENT)
            read_scalar(reader, (const char *)event.data.scalar.value);
        yaml_event_delete(&event);

        if (type == YAML_STREAM_END_EVENT)
            return true;
        if (type == YAML_MAPPING_START_EVENT)
            reader->depth++;
        if (type == YAML_MAPPING_END_EVENT) {
            reader->depth--;
            if (!end_rule(reader, problem))
                return false;
        }
    }
}

AgentRules *agent_rules_read(const char *path, Problem *problem)
{
    FILE *file = fopen(path, "re");
    if (!file) {
        problem_invalid(problem, SETTING, "cannot read %s: %s; the uap-core package has this file",
                        path, g_strerror(errno));
        return NULL;
    }
    g_autoptr(AgentRules) rules = g_new0(AgentRules, 1);
    for (int list = 0; list < AGENT_RULES_COUNT; list++) {
        rules->lists[list] = g_array_new(false, false, sizeof(Rule));
        g_array_set_clear_func(rules->lists[list], rule_clear);
    }

    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_file(&parser, file);
    Reader reader = {.rules = rules};
    bool is_read = read_events(&parser, &reader, problem);
    reader_forget_rule(&reader);
    yaml_parser_delete(&parser);
    (void)fclose(file);

    if (is_read && rules->lists[AGENT_RULES_BROWSER]->len == 0)
        is_read = problem_invalid(problem, SETTING, "%s has no user_agent_parsers", path);
    return is_read ? g_steal_pointer(&rules) : NULL;
}

void agent_rules_free(AgentRules *rules)
{
    for (int list = 0; list < AGENT_RULES_COUNT; list++)
        g_array_unref(rules->lists[list]);
    g_free(rules);
}

char *agent_rules_match(const AgentRules *rules, AgentRuleList list, const char *user_agent,
                        bool *is_listed)
{
    for (guint i = 0; i < rules->lists[list]->len; i++) {
        const Rule *rule = &g_array_index(rules->lists[list], Rule, i);
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(rule->regex, user_agent, 0, &match))
            continue;
        g_autofree char *fetched = g_match_info_fetch(match, 1);
        const char *group = fetched ? fetched : "";
        GString *name = g_string_new(rule->replacement ? rule->replacement : "$1");
        *is_listed = g_string_replace(name, "$1", group, 1) == 0 ||
                     strstr(g_regex_get_pattern(rule->regex), group);
        return g_strstrip(g_string_free(name, false));
    }
    return NULL;
}
