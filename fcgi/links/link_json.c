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
    json_object *object = json_object_new_object();

    json_put_text(object, "code", link_key_code(link->key));
    json_put_text(object, "short_url", short_url);
    json_put_text(object, "url", link->url);
    json_put_text(object, "title", *link->title ? link->title : NULL);
    json_object_object_add(object, "tags", tags_of(link));
    json_put_time(object, "created_at", link->created_at);
    json_put_time(object, "expires_at", link->expires_at);
    json_put_number(object, "clicks", link->totals.clicks);
    json_put_number(object, "bot_clicks", link->totals.bot_clicks);
    json_put_time(object, "last_clicked_at", link->totals.last_clicked_at);
    json_put_text(object, "domain", domain);
    json_put_text(object, "state", link_state_name(link_state(link, g_get_real_time())));
    json_put_time(object, "starts_at", controls->starts_at);
    json_object_object_add(object, "max_clicks",
                           controls->max_clicks ? json_object_new_int64(controls->max_clicks)
                                                : NULL);
    json_put_bool(object, "password", controls->password_hash != NULL);
    json_object_object_add(object, "viewers", viewers_of(controls));
    json_put_bool(object, "disabled", controls->disabled);
    json_put_text(object, "fallback_url", controls->fallback_url);
    json_put_bool(object, "forward_query", controls->forward_query);
    json_put_number(object, "redirect_status",
                    controls->redirect_status ? controls->redirect_status : 302);
    json_object_object_add(object, "rules", link_rules_to_json(controls));
    return object;
}
