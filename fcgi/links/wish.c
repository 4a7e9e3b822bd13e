#include "links/wish.h"

#include "abuse/policy.h"
#include "links/codes/codes.h"
#include "links/field_values.h"
#include "links/fields.h"
#include "support/settings.h"

#include <string.h>

enum {
    MAX_DOMAIN_LENGTH = 253,
};

/* Of the year 9999, after which RFC 3339 cannot spell a time. */
static const Timestamp LAST_MOMENT = TIMESTAMP_YEAR_10000 - 1;

/* A visitor cannot edit or delete, so gets nothing that would hide or squat on a name. */
static bool check_anonymous(json_object *fields, Problem *problem)
{
    static const char *const allowed[] = {"url", "title", "expires_at", "length", NULL};

    if (!json_object_is_type(fields, json_type_object))
        return true;
    json_object_object_foreach(fields, name, value)
    {
        if (value && !g_strv_contains(allowed, name))
            return problem_in_field(problem, PROBLEM_FORBIDDEN, name,
                                    "needs an account; visitors may set url, title and expires_at");
    }
    return true;
}

static bool read_domain(Draft *draft, const User *owner, json_object *value, Problem *problem)
{
    g_autofree char *typed = field_read_line(value, "domain", MAX_DOMAIN_LENGTH, problem);
    if (!typed)
        return false;

    draft->domain = link_domain_canonical(typed);
    if (!draft->domain)
        return true;
    if (!policy_has_domain(draft->domain))
        return problem_invalid(problem, "domain", "%s is not a domain of this service", typed);
    return policy_may_use_domain(owner, draft->domain) ||
           problem_in_field(problem, PROBLEM_FORBIDDEN, "domain", "you may not use %s", typed);
}

static bool read_alias(Draft *draft, json_object *value, Problem *problem)
{
    const char *typed = NULL;
    if (!field_read_text(value, "alias", &typed, problem))
        return false;
    if (!typed || !*typed)
        return true;

    g_autofree char *alias = g_strstrip(g_strdup(typed));
    if (!link_alias_is_well_formed(alias) || strpbrk(typed, "\r\n"))
        return problem_invalid(problem, "alias",
                               "must be 1 to %d of the characters A-Z a-z 0-9 - _",
                               LINK_ALIAS_MAX_LENGTH);
    if (code_is_reserved(alias))
        return problem_invalid(problem, "alias", "%s is reserved for the service itself", alias);
    if (draft->length)
        return problem_invalid(problem, "length", "cannot be combined with an alias");
    draft->link->key = link_key_new(draft->domain, alias);
    draft->link->kind = LINK_ALIAS;
    draft->may_reclaim = true;
    return true;
}

static bool set_lifetime(Wish *wish, Problem *problem)
{
    Link *link = wish->draft.link;

    wish->names_expiry = link->expires_at != 0;
    if (link->owner_id == OWNER_ANONYMOUS) {
        const Timestamp latest = link->created_at + settings->limits.anonymous_lifetime;
        if (link->expires_at > latest) {
            g_autofree char *text = timestamp_format(latest - latest % G_USEC_PER_SEC);
            return problem_invalid(problem, "expires_at",
                                   "must be %s or sooner for a link without an account", text);
        }
        link->expires_at = link->expires_at ? link->expires_at : latest;
    } else if (!link->expires_at && settings->links.default_lifetime) {
        const Timestamp start = MAX(link->created_at, link->controls.starts_at);
        link->expires_at = MIN(start + settings->links.default_lifetime, LAST_MOMENT);
    }
    return true;
}

static bool read_wish(Wish *wish, const User *owner, json_object *fields, Problem *problem)
{
    Draft *draft = &wish->draft;
    int64_t length = 0;

    if ((owner->id == OWNER_ANONYMOUS && !check_anonymous(fields, problem)) ||
        !link_fields_apply(draft->link, fields, FIELDS_OF_NEW_LINK, problem) ||
        !field_read_switch(json_object_object_get(fields, "reuse"), "reuse", &wish->wants_reuse,
                           problem) ||
        !field_read_number(json_object_object_get(fields, "length"), "length",
                           settings->links.code_length, CODE_MAX_LENGTH, &length, problem))
        return false;
    draft->length = (int)length;
    return read_domain(draft, owner, json_object_object_get(fields, "domain"), problem) &&
           read_alias(draft, json_object_object_get(fields, "alias"), problem) &&
           set_lifetime(wish, problem);
}

static Link *link_like(const Link *source, UserId owner_id, Timestamp now)
{
    Link *link = link_copy(source);

    g_clear_pointer(&link->key, g_free);
    link->kind = LINK_EXACT;
    link->owner_id = owner_id;
    link->created_at = now;
    link->generation = 0;
    link->edited_at = link->deleted_at = link->used_clicks = link->controls.used_up_at = 0;
    link->totals = (ClickTotals){0};
    if (link->expires_at <= now)
        link->expires_at = 0;
    return link;
}

void wish_read(Wish *wish, const User *owner, json_object *fields, const Link *source,
               Timestamp now)
{
    *wish =
        (Wish){.draft.link = source ? link_like(source, owner->id, now) : link_new(owner->id, now)};
    if (read_wish(wish, owner, fields, &wish->refusal))
        wish->refusal.kind = PROBLEM_NONE;
    else
        g_clear_pointer(&wish->draft.link, link_free);
}

void wish_clear(Wish *wish)
{
    link_free(wish->draft.link);
    link_free(wish->draft.in_the_way);
    link_free(wish->reused);
    g_free(wish->draft.domain);
}
