#include "links/fields.h"

#include "accounts/users.h"
#include "links/destination.h"
#include "links/field_values.h"
#include "links/rule_fields.h"
#include "support/secrets.h"
#include "support/settings.h"

#include <string.h>

enum {
    MAX_LIST_ITEMS = LINK_MAX_VIEWERS + 1, /* enough for any list to be refused as too long */
};

static const int64_t MAX_CLICK_LIMIT = INT64_C(1000000000000);

/* One field on its way into a link. */
typedef struct {
    Link *link;
    const char *name;
    json_object *value;
    bool is_import;
} Setting;

static void replace(char **slot, char *text)
{
    g_free(*slot);
    *slot = text;
}

/* What is sent back unchanged is not checked again: it may have come by import. */
static bool set_destination(const Setting *setting, char **url, Problem *problem)
{
    const char *text = NULL;
    if (!field_read_text(setting->value, setting->name, &text, problem))
        return false;
    if (text && *text && g_strcmp0(text, *url) == 0)
        return true;

    char *checked = destination_check(text ? text : "", setting->name, setting->is_import, problem);
    if (checked)
        replace(url, checked);
    return checked != NULL;
}

static bool set_url(const Setting *setting, Problem *problem)
{
    return set_destination(setting, &setting->link->url, problem);
}

static bool set_fallback_url(const Setting *setting, Problem *problem)
{
    char **url = &setting->link->controls.fallback_url;
    if (setting->value)
        return set_destination(setting, url, problem);
    replace(url, NULL);
    return true;
}

static bool set_title(const Setting *setting, Problem *problem)
{
    char *title =
        field_read_line(setting->value, setting->name, LINK_TITLE_MAX_CHARACTERS, problem);
    if (title)
        replace(&setting->link->title, title);
    return title != NULL;
}

static bool set_tags(const Setting *setting, Problem *problem)
{
    g_autoptr(GStrvBuilder) tags = g_strv_builder_new();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    if (!field_check_list(setting->value, setting->name, LINK_MAX_TAGS, problem))
        return false;
    for (size_t i = 0; i < json_length(setting->value); i++) {
        g_autofree char *tag = field_read_line(json_object_array_get_idx(setting->value, i),
                                               setting->name, LINK_TAG_MAX_CHARACTERS, problem);
        if (!tag)
            return false;
        if (strchr(tag, ','))
            return problem_invalid(problem, setting->name, "a tag cannot hold a comma: %s", tag);
        if (*tag && g_hash_table_add(seen, link_tag_fold(tag)))
            g_strv_builder_add(tags, tag);
    }
    g_strfreev(setting->link->tags);
    setting->link->tags = g_strv_builder_end(tags);
    return true;
}

static bool set_expires_at(const Setting *setting, Problem *problem)
{
    Timestamp moment = 0;
    if (!field_read_time(setting->value, setting->name, &moment, problem))
        return false;
    if (moment && moment <= g_get_real_time() && moment != setting->link->expires_at &&
        !setting->is_import)
        return problem_invalid(problem, setting->name, "is in the past");
    setting->link->expires_at = moment;
    return true;
}

static bool set_starts_at(const Setting *setting, Problem *problem)
{
    return field_read_time(setting->value, setting->name, &setting->link->controls.starts_at,
                           problem);
}

static bool set_max_clicks(const Setting *setting, Problem *problem)
{
    Link *link = setting->link;
    /* Only a limited link counts its own clicks, so a new limit starts from the total. */
    if (!link->controls.max_clicks)
        link->used_clicks = MAX(link->used_clicks, link->totals.clicks);
    return field_read_number(setting->value, setting->name, 1, MAX_CLICK_LIMIT,
                             &link->controls.max_clicks, problem);
}

static bool set_password(const Setting *setting, Problem *problem)
{
    const char *password = NULL;
    if (!field_read_text(setting->value, setting->name, &password, problem))
        return false;
    if (password && !*password)
        return problem_invalid(problem, setting->name, "is empty; send null for none");
    if (password && strlen(password) > LINK_PASSWORD_MAX_BYTES)
        return problem_invalid(problem, setting->name, "is longer than %d bytes",
                               LINK_PASSWORD_MAX_BYTES);

    char *hash = password ? password_hash(password, problem) : NULL;
    replace(&setting->link->controls.password_hash, hash);
    return hash || !password;
}

static bool set_viewers(const Setting *setting, Problem *problem)
{
    LinkControls *controls = &setting->link->controls;

    if (!field_check_list(setting->value, setting->name, LINK_MAX_VIEWERS, problem))
        return false;
    link_controls_clear_viewers(controls);
    controls->is_private = setting->value != NULL;
    controls->viewers = g_new(LinkViewer, json_length(setting->value));
    for (size_t i = 0; i < json_length(setting->value); i++) {
        g_autofree char *name = field_read_line(json_object_array_get_idx(setting->value, i),
                                                setting->name, USER_NAME_MAX_BYTES, problem);
        User user;
        if (!name || !user_find_by_name(name, &user, problem))
            return problem->kind == PROBLEM_NOT_FOUND &&
                   problem_invalid(problem, setting->name, "there is no account named %s", name);
        controls->viewers[controls->viewer_count++] = (LinkViewer){user.id, g_strdup(user.name)};
    }
    return true;
}

static bool set_disabled(const Setting *setting, Problem *problem)
{
    return field_read_switch(setting->value, setting->name, &setting->link->controls.disabled,
                             problem);
}

static bool set_forward_query(const Setting *setting, Problem *problem)
{
    return field_read_switch(setting->value, setting->name, &setting->link->controls.forward_query,
                             problem);
}

static bool set_redirect_status(const Setting *setting, Problem *problem)
{
    int64_t status = 0;
    if (!field_read_number(setting->value, setting->name, 301, 308, &status, problem) ||
        (status > 302 && status < 307))
        return problem_invalid(problem, setting->name, "must be the number 301, 302, 307 or 308");
    setting->link->controls.redirect_status = status == 302 ? 0 : (int)status;
    return true;
}

static bool set_rules(const Setting *setting, Problem *problem)
{
    return link_rules_read(setting->value, setting->is_import, &setting->link->controls, problem);
}

/* How a field is spelled as text. */
typedef enum {
    AS_TEXT,
    AS_SWITCH,
    AS_NUMBER,
    AS_LIST,
    AS_JSON,
} Spelling;

typedef struct {
    const char *name;
    Spelling spelling;
    bool (*set)(const Setting *setting, Problem *problem); /* NULL if only creation reads it */
} LinkField;

static const LinkField FIELDS[] = {
    {"url", AS_TEXT, set_url},
    {"alias", AS_TEXT, NULL},
    {"domain", AS_TEXT, NULL},
    {"length", AS_NUMBER, NULL},
    {"reuse", AS_SWITCH, NULL},
    {"title", AS_TEXT, set_title},
    {"tags", AS_LIST, set_tags},
    {"expires_at", AS_TEXT, set_expires_at},
    {"starts_at", AS_TEXT, set_starts_at},
    {"max_clicks", AS_NUMBER, set_max_clicks},
    {"password", AS_TEXT, set_password},
    {"viewers", AS_LIST, set_viewers},
    {"disabled", AS_SWITCH, set_disabled},
    {"fallback_url", AS_TEXT, set_fallback_url},
    {"forward_query", AS_SWITCH, set_forward_query},
    {"redirect_status", AS_NUMBER, set_redirect_status},
    {"rules", AS_JSON, set_rules},
};

static const LinkField *find_field(const char *name, Problem *problem)
{
    for (size_t i = 0; i < G_N_ELEMENTS(FIELDS); i++) {
        if (strcmp(FIELDS[i].name, name) == 0)
            return &FIELDS[i];
    }
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(FIELDS); i++)
        g_string_append_printf(known, "%s%s", i ? ", " : "", FIELDS[i].name);
    problem_invalid(problem, name, "unknown field; those that can be set are %s", known->str);
    return NULL;
}

bool link_fields_apply(Link *link, json_object *fields, FieldsUse use, Problem *problem)
{
    if (!json_object_is_type(fields, json_type_object))
        return problem_set(problem, PROBLEM_INVALID,
                           "a link must be a JSON object, such as {\"url\": \"https://...\"}");

    json_object_object_foreach(fields, name, value)
    {
        const LinkField *field = find_field(name, problem);
        if (!field)
            return false;
        if (!field->set && use == FIELDS_OF_EDIT)
            return problem_invalid(problem, name,
                                   "applies only to a new link: a link's code never changes");
        if (field->set &&
            !field->set(&(Setting){link, name, value, use == FIELDS_OF_IMPORT}, problem))
            return false;
    }
    if (!*link->url)
        return problem_invalid(problem, "url", "is required");
    if (link->expires_at && link->controls.starts_at >= link->expires_at)
        return problem_invalid(problem, "starts_at", "must be before the expiry");
    return true;
}

static json_object *list_with(json_object *former, const char *text)
{
    json_object *list = former ? json_object_get(former) : json_object_new_array();
    g_auto(GStrv) items = g_strsplit(text, ",", MAX_LIST_ITEMS);

    for (GStrv item = items; *item && json_length(list) < MAX_LIST_ITEMS; item++) {
        if (*g_strstrip(*item))
            json_object_array_add(list, json_object_new_string(*item));
    }
    return list;
}

static json_object *value_of(const LinkField *field, const char *text, json_object *former,
                             Problem *problem)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    json_object *parsed = NULL;
    int64_t number = 0;
    bool is_on = false;

    switch (field->spelling) {
    case AS_TEXT:
        return json_object_new_string(text);
    case AS_LIST:
        return list_with(former, text);
    case AS_SWITCH:
        return switch_parse(trimmed, field->name, &is_on, problem) ? json_object_new_boolean(is_on)
                                                                   : NULL;
    case AS_NUMBER:
        if (g_ascii_string_to_signed(trimmed, 10, INT64_MIN, INT64_MAX, &number, NULL))
            return json_object_new_int64(number);
        problem_invalid(problem, field->name, "must be a whole number");
        return NULL;
    case AS_JSON:
        break;
    }
    parsed = json_parse_syntax(trimmed, strlen(trimmed), problem);
    if (!parsed)
        problem_invalid(problem, field->name, "%s", problem->detail);
    return parsed;
}

bool link_fields_add_text(json_object *fields, const char *name, const char *text, Problem *problem)
{
    const LinkField *field = find_field(name, problem);
    if (!field)
        return false;

    json_object *former = json_object_object_get(fields, name);
    json_object *value = NULL;
    if (*text || (former && field->spelling == AS_LIST)) {
        value = value_of(field, text, former, problem);
        if (!value)
            return false;
    }
    json_object_object_add(fields, name, value);
    return true;
}

bool link_alias_is_well_formed(const char *alias)
{
    size_t length = 0;
    while (g_ascii_isalnum(alias[length]) || alias[length] == '-' || alias[length] == '_')
        length++;
    return !alias[length] && length > 0 && length <= LINK_ALIAS_MAX_LENGTH;
}
