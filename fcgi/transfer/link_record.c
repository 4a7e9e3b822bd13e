#include "transfer/link_record.h"

#include "accounts/users.h"
#include "links/destination.h"
#include "links/destination_host.h"
#include "links/fields.h"

#include <inttypes.h>
#include <sodium.h>
#include <string.h>

enum {
    /* Keeps a viewer's name on a link, and lets nobody in. */
    VIEWER_WITHOUT_ACCOUNT = -1,
};

static json_object *viewer_names(const LinkControls *controls)
{
    json_object *names = controls->is_private ? json_object_new_array() : NULL;
    for (size_t i = 0; names && i < controls->viewer_count; i++)
        json_object_array_add(names, json_object_new_string(controls->viewers[i].name));
    return names;
}

static void put_all_controls(json_object *record, const Link *link)
{
    const LinkControls *controls = &link->controls;

    json_put_time(record, "starts_at", controls->starts_at);
    json_object_object_add(record, "max_clicks",
                           controls->max_clicks ? json_object_new_int64(controls->max_clicks)
                                                : NULL);
    json_put_number(record, "used_clicks", link->used_clicks);
    json_put_time(record, "used_up_at", controls->used_up_at);
    json_put_text(record, "password_hash", controls->password_hash);
    json_object_object_add(record, "viewers", viewer_names(controls));
    json_put_bool(record, "disabled", controls->disabled);
    json_put_bool(record, "banned", controls->banned);
    json_put_text(record, "fallback_url", controls->fallback_url);
    json_put_bool(record, "forward_query", controls->forward_query);
    json_put_number(record, "redirect_status",
                    controls->redirect_status ? controls->redirect_status : 302);
    json_object_object_add(record, "rules", link_rules_to_json(controls));
}

void link_record_put_controls(json_object *object, const Link *link)
{
    g_autofree char *encoded = link_controls_encode(&link->controls);
    if (!encoded)
        return;

    g_autoptr(json_object) all = json_object_new_object();
    g_autoptr(json_object) plain = json_object_new_object();
    put_all_controls(all, link);
    put_all_controls(plain, &(Link){0});
    json_object_object_foreach(all, name, value)
    {
        if (!json_object_equal(value, json_object_object_get(plain, name)))
            json_object_object_add(object, name, json_object_get(value));
    }
}

json_object *link_record_write(const Link *link)
{
    json_object *record = json_object_new_object();
    json_object *tags = json_object_new_array();
    g_autofree char *domain = link_key_domain(link->key);

    for (char **tag = link->tags; *tag; tag++)
        json_object_array_add(tags, json_object_new_string(*tag));
    json_put_number(record, "version", LINK_RECORD_VERSION);
    json_put_text(record, "code", link_key_code(link->key));
    json_put_text(record, "domain", domain);
    json_put_bool(record, "ignore_case", link->kind == LINK_ALIAS);
    json_put_text(record, "url", link->url);
    json_put_text(record, "title", *link->title ? link->title : NULL);
    json_object_object_add(record, "tags", tags);
    json_put_time(record, "created_at", link->created_at);
    json_put_time(record, "edited_at", link->edited_at);
    json_put_time(record, "expires_at", link->expires_at);
    json_put_time(record, "deleted_at", link->deleted_at);
    put_all_controls(record, link);
    json_put_number(record, "clicks", link->totals.clicks);
    json_put_number(record, "bot_clicks", link->totals.bot_clicks);
    json_put_time(record, "last_clicked_at", link->totals.last_clicked_at);
    return record;
}

/* Takes a field out of the record, so that link_fields_apply() meets only its own. `value` is NULL
 * if the field is absent or null. */
static bool take(json_object *record, const char *name, json_type type, json_object **value,
                 Problem *problem)
{
    static const char *const kinds[] = {[json_type_boolean] = "true or false",
                                        [json_type_int] = "a whole number",
                                        [json_type_array] = "an array",
                                        [json_type_string] = "a string"};

    if (!json_object_object_get_ex(record, name, value))
        return true;
    json_object_get(*value);
    json_object_object_del(record, name);
    return !*value || json_object_is_type(*value, type) ||
           problem_invalid(problem, name, "must be %s", kinds[type]);
}

static bool take_count(json_object *record, const char *name, int64_t *count, Problem *problem)
{
    g_autoptr(json_object) value = NULL;
    if (!take(record, name, json_type_int, &value, problem))
        return false;
    *count = json_object_get_int64(value);
    return (*count >= 0 && *count <= LINK_RECORD_MAX_CLICKS) ||
           problem_invalid(problem, name, "must be from 0 to %" PRId64, LINK_RECORD_MAX_CLICKS);
}

static bool take_time(json_object *record, const char *name, Timestamp *moment, Problem *problem)
{
    g_autoptr(json_object) value = NULL;
    return take(record, name, json_type_string, &value, problem) &&
           (!value || timestamp_parse(json_object_get_string(value), name, moment, problem));
}

static bool take_switch(json_object *record, const char *name, bool *is_on, Problem *problem)
{
    g_autoptr(json_object) value = NULL;
    const bool is_taken = take(record, name, json_type_boolean, &value, problem);
    *is_on = json_object_get_boolean(value);
    return is_taken;
}

static bool take_version(json_object *record, Problem *problem)
{
    int64_t version = 0;
    return take_count(record, "version", &version, problem) &&
           (version <= LINK_RECORD_VERSION ||
            problem_invalid(problem, "version",
                            "%" PRId64 " needs a newer Linklet; this one reads %d", version,
                            LINK_RECORD_VERSION));
}

static bool take_key(json_object *record, Link *link, Problem *problem)
{
    g_autoptr(json_object) code = NULL;
    g_autoptr(json_object) domain = NULL;
    bool ignores_case = false;

    if (!take(record, "code", json_type_string, &code, problem) ||
        !take(record, "domain", json_type_string, &domain, problem) ||
        !take_switch(record, "ignore_case", &ignores_case, problem))
        return false;

    const char *cause = NULL;
    const bool has_domain = json_object_get_string_len(domain) > 0;
    g_autofree char *host =
        has_domain ? host_name_canonical(json_object_get_string(domain), &cause) : NULL;
    if (has_domain && !host)
        return problem_invalid(problem, "domain", "%s", cause);
    link->kind = ignores_case ? LINK_ALIAS : LINK_EXACT;
    if (!code)
        return !has_domain || problem_invalid(problem, "code", "is required with a domain");
    /* The key would read as that of a link on another domain. */
    if (g_str_has_prefix(json_object_get_string(code), "-/"))
        return problem_invalid(problem, "code", "may not start with -/");
    link->key = link_key_new(host, json_object_get_string(code));
    return true;
}

static bool take_password_hash(json_object *record, LinkControls *controls, Problem *problem)
{
    g_autoptr(json_object) hash = NULL;
    if (!take(record, "password_hash", json_type_string, &hash, problem))
        return false;
    /* A hash names its own cost, and a visitor's attempt would pay whatever a file asked for. */
    if (hash && crypto_pwhash_str_needs_rehash(json_object_get_string(hash),
                                               crypto_pwhash_OPSLIMIT_INTERACTIVE,
                                               crypto_pwhash_MEMLIMIT_INTERACTIVE) != 0)
        return problem_invalid(problem, "password_hash", "is not one that Linklet wrote");
    controls->password_hash = g_strdup(json_object_get_string(hash));
    return true;
}

/* A link stays private, and is not lost, when a viewer has no account here. */
static bool take_viewers(const Import *import, json_object *record, int64_t line,
                         LinkControls *controls, Problem *problem)
{
    g_autoptr(json_object) names = NULL;
    if (!take(record, "viewers", json_type_array, &names, problem))
        return false;
    if (json_length(names) > LINK_MAX_VIEWERS)
        return problem_invalid(problem, "viewers", "may name at most %d", LINK_MAX_VIEWERS);

    controls->is_private = names != NULL;
    controls->viewers = g_new(LinkViewer, json_length(names));
    for (size_t i = 0; i < json_length(names); i++) {
        json_object *item = json_object_array_get_idx(names, i);
        const char *name = json_object_get_string(item);
        User user;
        if (!json_object_is_type(item, json_type_string) || strlen(name) > USER_NAME_MAX_BYTES)
            return problem_invalid(problem, "viewers", "must be names of accounts");
        if (!user_find_by_name(name, &user, problem)) {
            if (problem->kind != PROBLEM_NOT_FOUND)
                return false;
            user.id = VIEWER_WITHOUT_ACCOUNT;
            report_warn(import->report, line, NULL,
                        "the viewer %s has no account here, and cannot follow the link", name);
        }
        controls->viewers[controls->viewer_count++] = (LinkViewer){user.id, g_strdup(name)};
    }
    return true;
}

static void fit_title(const Import *import, json_object *record, int64_t line)
{
    json_object *given = json_object_object_get(record, "title");
    if (!json_object_is_type(given, json_type_string))
        return;

    bool was_cut = false;
    g_autofree char *title = import_title(json_object_get_string(given), &was_cut);
    json_object_set_string(given, title);
    if (was_cut)
        report_warn(import->report, line, NULL, "the title is cut to %d characters",
                    LINK_TITLE_MAX_CHARACTERS);
}

static bool check_as_new(const char *url, const char *field, Problem *problem)
{
    g_autofree char *checked = url ? destination_check(url, field, false, problem) : NULL;
    return !url || checked;
}

static bool check_destinations_as_new(const Link *link, Problem *problem)
{
    for (size_t i = 0; i < link->controls.rule_count; i++) {
        if (!check_as_new(link->controls.rules[i].url, "rules", problem))
            return false;
    }
    return check_as_new(link->url, "url", problem) &&
           check_as_new(link->controls.fallback_url, "fallback_url", problem);
}

static bool apply_fields(const Import *import, json_object *record, bool is_exported, Link *link,
                         Problem *problem)
{
    bool is_chained = false;
    const bool is_purged = link->deleted_at && g_strcmp0(json_get_text(record, "url"), "") == 0;

    /* A link must not quietly get another code than the one that was meant. */
    if (json_object_object_get_ex(record, "alias", NULL))
        return problem_invalid(problem, "alias", "is written as code, with ignore_case true");
    if (is_purged)
        return true;
    /* In any other file, a short link for a destination means that a column was mistaken. */
    if (is_exported && !import_is_restricted(import))
        return import_apply_with_chain(link, record, &is_chained, problem);
    return link_fields_apply(link, record, FIELDS_OF_IMPORT, problem) &&
           (!import_is_restricted(import) || check_destinations_as_new(link, problem));
}

Link *link_record_read(const Import *import, json_object *record, int64_t line, Problem *problem)
{
    g_autoptr(Link) link = link_new(import->owner.id, 0);
    const bool is_exported = json_object_object_get(record, "version") != NULL;
    int64_t used_clicks = 0;

    fit_title(import, record, line);
    if (!take_version(record, problem) || !take_key(record, link, problem) ||
        !take_time(record, "created_at", &link->created_at, problem) ||
        !take_time(record, "edited_at", &link->edited_at, problem) ||
        !take_time(record, "deleted_at", &link->deleted_at, problem) ||
        !take_time(record, "used_up_at", &link->controls.used_up_at, problem) ||
        !take_time(record, "last_clicked_at", &link->totals.last_clicked_at, problem) ||
        !take_count(record, "clicks", &link->totals.clicks, problem) ||
        !take_count(record, "bot_clicks", &link->totals.bot_clicks, problem) ||
        !take_count(record, "used_clicks", &used_clicks, problem) ||
        !take_switch(record, "banned", &link->controls.banned, problem) ||
        !take_password_hash(record, &link->controls, problem) ||
        !take_viewers(import, record, line, &link->controls, problem) ||
        !apply_fields(import, record, is_exported, link, problem))
        return NULL;
    /* Last, because setting a click limit starts this count from the total. */
    link->used_clicks = used_clicks;
    return g_steal_pointer(&link);
}
