#include "model/link.h"

Link *link_new(UserId owner_id, Timestamp created_at)
{
    Link *link = g_new0(Link, 1);
    link->owner_id = owner_id;
    link->created_at = created_at;
    link->url = g_strdup("");
    link->title = g_strdup("");
    link->tags = g_new0(char *, 1);
    return link;
}

Link *link_copy(const Link *link)
{
    Link *copy = g_memdup2(link, sizeof *link);
    g_autofree char *controls = link_controls_encode(&link->controls);

    copy->key = g_strdup(link->key);
    copy->url = g_strdup(link->url);
    copy->title = g_strdup(link->title);
    copy->tags = g_strdupv(link->tags);
    link_controls_decode(controls, &copy->controls);
    return copy;
}

void link_free(Link *link)
{
    if (!link)
        return;
    g_free(link->key);
    g_free(link->url);
    g_free(link->title);
    g_strfreev(link->tags);
    link_controls_clear(&link->controls);
    g_free(link);
}

GPtrArray *link_array_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)link_free);
}

LinkState link_state_of(const LinkControls *controls, Timestamp expires_at, Timestamp now)
{
    if (controls->banned)
        return LINK_BANNED;
    if (controls->disabled)
        return LINK_DISABLED;
    if (controls->used_up_at || (expires_at && now >= expires_at))
        return LINK_ENDED;
    return now < controls->starts_at ? LINK_SCHEDULED : LINK_ACTIVE;
}

LinkState link_state(const Link *link, Timestamp now)
{
    return link->deleted_at ? LINK_DELETED : link_state_of(&link->controls, link->expires_at, now);
}

const char *link_state_name(LinkState state)
{
    static const char *const names[] = {
        [LINK_ACTIVE] = "active",     [LINK_SCHEDULED] = "scheduled", [LINK_ENDED] = "ended",
        [LINK_DISABLED] = "disabled", [LINK_BANNED] = "banned",       [LINK_DELETED] = "deleted",
    };
    return names[state];
}

Timestamp link_ends_at(const Link *link)
{
    const Timestamp ends[] = {link->deleted_at, link->expires_at, link->controls.used_up_at};
    Timestamp first = 0;

    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        if (ends[i] && (!first || ends[i] < first))
            first = ends[i];
    }
    return first;
}

bool link_is_purged(const Link *link)
{
    return !*link->url;
}

char *link_tag_fold(const char *tag)
{
    if (g_str_is_ascii(tag))
        return g_ascii_strdown(tag, -1);

    g_autofree char *lower = g_utf8_strdown(tag, -1);
    return g_utf8_normalize(lower, -1, G_NORMALIZE_NFC);
}

int link_compare_keys(const void *first, const void *second)
{
    return g_strcmp0((*(Link *const *)first)->key, (*(Link *const *)second)->key);
}

void link_settle_click_limit(Link *link)
{
    LinkControls *controls = &link->controls;

    if (!controls->max_clicks || link->used_clicks < controls->max_clicks)
        controls->used_up_at = 0;
    else if (!controls->used_up_at)
        controls->used_up_at = g_get_real_time();
}
