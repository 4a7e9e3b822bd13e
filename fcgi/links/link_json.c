/* A link as the API shows it, declared in fields.h. */
#include "links/fields.h"

static json_object *tags_of(const Link *link)
{
    json_object *tags = json_object_new_array_ext(1);
    for (GStrv tag = link->tags; *tag; tag++)
        json_object_array_add(tags, json_object_new_string(*tag));
    return tags;
}

static json_object *viewers_of(const LinkControls *controls)
{
    json_object *viewers = controls->is_private ? json_object_new_array() : NULL;
    for (size_t i = 0; i < controls->viewer_count; i++)
        json_object_array_add(viewers, json_object_new_string(controls->viewers[i].name));
    return viewers;
}

json_object *link_to_json(const Link *link)
{
    const LinkControls *controls = &link->controls;
    g_autofree char *short_url = link_key_short_url(link->key);
    g_autofree char *domain = link_key_domain(link->key);
    const struct {
        const char *name;
        json_object *value;
    } members[] = {
        {"code", json_from_text(link_key_code(link->key))},
        {"short_url", json_from_text(short_url)},
        {"url", json_from_text(link->url)},
        {"title", json_from_text(*link->title ? link->title : NULL)},
        {"tags", tags_of(link)},
        {"created_at", json_from_time(link->created_at)},
        {"expires_at", json_from_time(link->expires_at)},
        {"clicks", json_object_new_int64(link->totals.clicks)},
        {"bot_clicks", json_object_new_int64(link->totals.bot_clicks)},
        {"last_clicked_at", json_from_time(link->totals.last_clicked_at)},
        {"domain", json_from_text(domain)},
        {"state", json_from_text(link_state_name(link_state(link, g_get_real_time())))},
        {"starts_at", json_from_time(controls->starts_at)},
        {"max_clicks", controls->max_clicks ? json_object_new_int64(controls->max_clicks) : NULL},
        {"password", json_object_new_boolean(controls->password_hash != NULL)},
        {"viewers", viewers_of(controls)},
        {"disabled", json_object_new_boolean(controls->disabled)},
        {"fallback_url", json_from_text(controls->fallback_url)},
        {"forward_query", json_object_new_boolean(controls->forward_query)},
        {"redirect_status",
         json_object_new_int(controls->redirect_status ? controls->redirect_status : 302)},
        {"rules", link_rules_to_json(controls)},
    };
    json_object *object = json_object_new_object();

    /* json-c would otherwise copy each name and look for it. */
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
        json_object_object_add_ex(object, members[i].name, members[i].value,
                                  JSON_C_OBJECT_ADD_KEY_IS_NEW | JSON_C_OBJECT_KEY_IS_CONSTANT);
    return object;
}
