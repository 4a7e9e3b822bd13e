/* The link form's list of rules. A row keeps its id, and with it the names of its fields, when it
 * moves; the order of the hidden `rule` fields is the order of the rules. */
#include "pages/rules_editor.h"

#include "links/fields.h"
#include "pages/form.h"
#include "pages/parts.h"

#include <inttypes.h>
#include <string.h>

typedef enum {
    PART_URL,
    PART_DEVICE,
    PART_LANGUAGE,
    PART_COUNTRY,
    PART_WEIGHT,
    PART_COUNT
} Part;

typedef struct {
    const char *parts[PART_COUNT];
} RuleText;

typedef struct {
    /* One over the limit, so that a list which is too long is refused rather than cut. */
    const char *ids[LINK_MAX_RULES + 1];
    size_t count;
} Rows;

static const Choice devices[] = {
    {"", "Any"},
    {"mobile", "Phone"},
    {"tablet", "Tablet"},
    {"desktop", "Desktop"},
    {"ios", "iOS"},
    {"android", "Android"},
    {"windows", "Windows"},
    {"macos", "macOS"},
    {"linux", "Linux"},
    {0},
};

static const Input inputs[PART_COUNT] = {
    [PART_URL] = {.name = "url", .label = "Send to", .input_mode = "url"},
    [PART_DEVICE] = {.name = "device", .label = "Device", .choices = devices},
    [PART_LANGUAGE] = {.name = "language", .label = "Language", .placeholder = "Any, or pt-BR"},
    [PART_COUNTRY] = {.name = "country", .label = "Country", .placeholder = "Any, or DE"},
    [PART_WEIGHT] = {.name = "weight", .label = "A/B weight", .input_mode = "numeric"},
};

static const char *field_name(Request *request, const char *id, Part part)
{
    return text_format(request, "rule-%s-%s", id, inputs[part].name);
}

static RuleText stored_rule(Request *request, const LinkRule *rule)
{
    return (RuleText){{rule->url, rule->device, rule->language, rule->country,
                       rule->weight ? text_format(request, "%" PRId64, rule->weight) : NULL}};
}

/* NULL for a blank row. */
static json_object *rule_to_json(const RuleText *rule)
{
    g_autoptr(json_object) object = json_object_new_object();
    for (Part part = 0; part < PART_COUNT; part++) {
        const char *text = rule->parts[part];
        int64_t weight = 0;
        if (!text || !*text)
            continue;
        if (part == PART_WEIGHT &&
            g_ascii_string_to_signed(text, 10, G_MININT64, G_MAXINT64, &weight, NULL))
            json_put_number(object, inputs[part].name, weight);
        else
            json_put_text(object, inputs[part].name, text);
    }
    return json_object_object_length(object) ? g_steal_pointer(&object) : NULL;
}

static const char *list_text(Request *request, json_object *list)
{
    return json_length(list) ? request_keep(request, g_strdup(json_text(list))) : "";
}

const char *rules_editor_stored(Request *request, const LinkControls *controls)
{
    g_autoptr(json_object) list = json_object_new_array();
    for (size_t i = 0; i < controls->rule_count; i++) {
        RuleText rule = stored_rule(request, &controls->rules[i]);
        json_object_array_add(list, rule_to_json(&rule));
    }
    return list_text(request, list);
}

static json_object *posted_rule(Request *request, const char *id)
{
    RuleText rule;
    for (Part part = 0; part < PART_COUNT; part++)
        rule.parts[part] = form_text(request, field_name(request, id, part));
    return rule_to_json(&rule);
}

/* Leaves out blank rows, so that a row's number is that of its rule in a refusal. */
static Rows posted_rows(Request *request)
{
    Rows rows = {0};
    const char **ids = form_values(request, &request->form, "rule");
    for (size_t i = 0; ids[i] && i < G_N_ELEMENTS(rows.ids); i++) {
        g_autoptr(json_object) rule = posted_rule(request, ids[i]);
        if (rule && strcmp(ids[i], form_text(request, "remove_rule")) != 0)
            rows.ids[rows.count++] = ids[i];
    }
    for (size_t i = 1; i < rows.count; i++) {
        const char *id = rows.ids[i];
        if (strcmp(id, form_text(request, "raise_rule")) == 0) {
            rows.ids[i] = rows.ids[i - 1];
            rows.ids[i - 1] = id;
        }
    }
    return rows;
}

const char *rules_editor_posted(Request *request)
{
    Rows rows = posted_rows(request);
    g_autoptr(json_object) list = json_object_new_array();
    for (size_t i = 0; i < rows.count; i++)
        json_object_array_add(list, posted_rule(request, rows.ids[i]));
    return list_text(request, list);
}

bool rules_editor_is_rearranging(const Request *request)
{
    return form_is_ticked(request, "add_rule") || form_is_ticked(request, "remove_rule") ||
           form_is_ticked(request, "raise_rule");
}

static void begin_row(Page *page, const char *id, const char *legend, const RuleText *rule)
{
    html(page, "<fieldset class=\"rule\"><legend>%s</legend><div class=\"fields\">", legend);
    form_hidden(page, "rule", id);
    for (Part part = 0; part < PART_COUNT; part++) {
        Input input = inputs[part];
        input.name = field_name(page->request, id, part);
        input.value = rule->parts[part];
        form_input(page, input);
    }
    html(page, "</div><div class=\"row\">");
}

static void write_button(Page *page, const char *name, const char *id, const char *label)
{
    html(page, "<button class=\"small\" name=\"%s\" value=\"%s\" formnovalidate>%s</button>", name,
         id, label);
}

static void write_row(Page *page, size_t index, const char *id, const RuleText *rule)
{
    begin_row(page, id, text_format(page->request, "Rule %zu", index + 1), rule);
    if (index > 0)
        write_button(page, "raise_rule", id, "Move up");
    write_button(page, "remove_rule", id, "Remove");
    html(page, "</div></fieldset>");
}

static void write_blank_row(Page *page)
{
    Request *request = page->request;
    const char *id = text_format(request, "%" PRId64, request->now);
    begin_row(page, id, "New rule", &(RuleText){0});
    write_button(page, "add_rule", id, "Add another rule");
    html(page, "</div></fieldset>");
}

void rules_editor_write(Page *page, const LinkControls *controls)
{
    Request *request = page->request;
    bool is_posted = request->method == HTTP_POST;
    Rows rows = posted_rows(request);
    size_t count = is_posted ? rows.count : controls->rule_count;

    begin_fold(page, "Rules", "by device, language or country; A/B tests",
               count > 0 || rules_editor_is_rearranging(request));
    html(page, "<p class=\"hint\" id=\"rules\" tabindex=\"-1\"");
    html_flag(page, "autofocus", rules_editor_is_rearranging(request));
    html(page, ">The first rule that a visitor matches picks their destination; without a match "
               "they go to the link's own. For an A/B test, give each rule a weight: visitors are "
               "shared among them in that proportion.</p>");
    form_error(page, "rules");
    for (size_t i = 0; i < count; i++) {
        RuleText rule = is_posted ? (RuleText){0} : stored_rule(request, &controls->rules[i]);
        write_row(page, i, is_posted ? rows.ids[i] : text_format(request, "%zu", i), &rule);
    }
    if (count < LINK_MAX_RULES)
        write_blank_row(page);
    end_fold(page);
}
