#include "model/link_controls.h"

void link_controls_clear_viewers(LinkControls *controls)
{
    for (size_t i = 0; i < controls->viewer_count; i++)
        g_free(controls->viewers[i].name);
    g_clear_pointer(&controls->viewers, g_free);
    controls->viewer_count = 0;
    controls->is_private = false;
}

void link_controls_clear_rules(LinkControls *controls)
{
    for (size_t i = 0; i < controls->rule_count; i++) {
        g_free(controls->rules[i].url);
        g_free(controls->rules[i].device);
        g_free(controls->rules[i].language);
        g_free(controls->rules[i].country);
    }
    g_clear_pointer(&controls->rules, g_free);
    controls->rule_count = 0;
}

void link_controls_clear(LinkControls *controls)
{
    link_controls_clear_viewers(controls);
    link_controls_clear_rules(controls);
    g_free(controls->password_hash);
    g_free(controls->fallback_url);
    *controls = (LinkControls){0};
}

static void put_text_if_set(json_object *object, const char *name, const char *text)
{
    if (text)
        json_put_text(object, name, text);
}

static void put_number_if_set(json_object *object, const char *name, int64_t number)
{
    if (number)
        json_put_number(object, name, number);
}

json_object *link_rules_to_json(const LinkControls *controls)
{
    json_object *rules = json_object_new_array_ext((int)controls->rule_count + 1);
    for (size_t i = 0; i < controls->rule_count; i++) {
        json_object *rule = json_object_new_object();
        json_put_text(rule, "url", controls->rules[i].url);
        put_text_if_set(rule, "device", controls->rules[i].device);
        put_text_if_set(rule, "language", controls->rules[i].language);
        put_text_if_set(rule, "country", controls->rules[i].country);
        put_number_if_set(rule, "weight", controls->rules[i].weight);
        json_object_array_add(rules, rule);
    }
    return rules;
}

static json_object *viewers_to_json(const LinkControls *controls)
{
    json_object *viewers = json_object_new_array();
    for (size_t i = 0; i < controls->viewer_count; i++) {
        json_object *viewer = json_object_new_object();
        json_put_number(viewer, "id", controls->viewers[i].id);
        json_put_text(viewer, "name", controls->viewers[i].name);
        json_object_array_add(viewers, viewer);
    }
    return viewers;
}

static bool is_plain(const LinkControls *controls)
{
    return !controls->starts_at && !controls->used_up_at && !controls->max_clicks &&
           !controls->disabled && !controls->banned && !controls->forward_query &&
           !controls->redirect_status && !controls->password_hash && !controls->fallback_url &&
           !controls->is_private && !controls->rule_count;
}

char *link_controls_encode(const LinkControls *controls)
{
    if (is_plain(controls))
        return NULL;

    g_autoptr(json_object) object = json_object_new_object();
    put_number_if_set(object, "starts_at", controls->starts_at);
    put_number_if_set(object, "used_up_at", controls->used_up_at);
    put_number_if_set(object, "max_clicks", controls->max_clicks);
    put_number_if_set(object, "disabled", controls->disabled);
    put_number_if_set(object, "banned", controls->banned);
    put_number_if_set(object, "forward_query", controls->forward_query);
    put_number_if_set(object, "redirect_status", controls->redirect_status);
    put_text_if_set(object, "password_hash", controls->password_hash);
    put_text_if_set(object, "fallback_url", controls->fallback_url);
    if (controls->is_private)
        json_object_object_add(object, "viewers", viewers_to_json(controls));
    if (controls->rule_count)
        json_object_object_add(object, "rules", link_rules_to_json(controls));
    return g_strdup(json_text(object));
}

bool link_controls_decode(const char *text, LinkControls *controls)
{
    *controls = (LinkControls){0};
    if (!text || !*text)
        return true;

    g_autoptr(json_object) object = json_tokener_parse(text);
    if (!json_object_is_type(object, json_type_object))
        return false;

    bool is_whole = true;
    json_object *viewers = json_object_object_get(object, "viewers");
    json_object *rules = json_object_object_get(object, "rules");
    *controls = (LinkControls){
        .starts_at = json_get_number(object, "starts_at"),
        .used_up_at = json_get_number(object, "used_up_at"),
        .max_clicks = json_get_number(object, "max_clicks"),
        .disabled = json_get_bool(object, "disabled"),
        .banned = json_get_bool(object, "banned"),
        .forward_query = json_get_bool(object, "forward_query"),
        .redirect_status = (int)json_get_number(object, "redirect_status"),
        .password_hash = g_strdup(json_get_text(object, "password_hash")),
        .fallback_url = g_strdup(json_get_text(object, "fallback_url")),
        .is_private = viewers != NULL,
        .viewers = g_new(LinkViewer, json_length(viewers)),
        .viewer_count = json_length(viewers),
        .rules = g_new(LinkRule, json_length(rules)),
        .rule_count = json_length(rules),
    };
    for (size_t i = 0; i < controls->viewer_count; i++) {
        json_object *viewer = json_object_array_get_idx(viewers, i);
        controls->viewers[i] = (LinkViewer){
            .id = json_get_number(viewer, "id"),
            .name = g_strdup(json_get_text(viewer, "name")),
        };
        is_whole &= controls->viewers[i].name != NULL;
    }
    for (size_t i = 0; i < controls->rule_count; i++) {
        json_object *rule = json_object_array_get_idx(rules, i);
        controls->rules[i] = (LinkRule){
            .url = g_strdup(json_get_text(rule, "url")),
            .device = g_strdup(json_get_text(rule, "device")),
            .language = g_strdup(json_get_text(rule, "language")),
            .country = g_strdup(json_get_text(rule, "country")),
            .weight = json_get_number(rule, "weight"),
        };
        is_whole &= controls->rules[i].url != NULL;
    }
    if (!is_whole)
        link_controls_clear(controls);
    return is_whole;
}
