/* The form that makes or edits a link. Beside each field of an edit, a hidden "was.NAME" holds
 * what it first showed. */
#include "pages/link_form.h"

#include "abuse/policy.h"
#include "links/fields.h"
#include "pages/form.h"
#include "pages/link_text.h"
#include "pages/parts.h"
#include "pages/rules_editor.h"
#include "pages/times.h"
#include "pages/utm.h"
#include "support/settings.h"

#include <inttypes.h>
#include <string.h>

static const char *const basic_fields[] = {"alias", "domain", "title", "tags", "expires_at", NULL};
static const char *const when_fields[] = {"starts_at", "max_clicks", "fallback_url", "disabled",
                                          NULL};
static const char *const who_fields[] = {"password", "private", "viewers", NULL};
static const char *const redirect_fields[] = {"redirect_status", "forward_query", "length", "reuse",
                                              NULL};

static const char *original_name(Request *request, const char *name)
{
    return text_format(request, "was.%s", name);
}

static void write_original(Page *page, const Link *link, const char *name, const char *value)
{
    if (!link->key)
        return;
    const char *hidden_name = original_name(page->request, name);
    const char *posted = fields_get(&page->request->form, hidden_name);
    form_hidden(page, hidden_name, posted ? posted : value);
}

static void write_field(Page *page, const Link *link, Input input)
{
    form_input(page, input);
    write_original(page, link, input.name, input.value ? input.value : "");
}

static const char *tick(bool is_set)
{
    return is_set ? "on" : "";
}

static const char *number_or_blank(Request *request, int64_t number)
{
    return number ? text_format(request, "%" PRId64, number) : "";
}

static bool needs_attention(const Page *page, const char *const *fields)
{
    for (const char *const *name = fields; *name; name++)
        if (*form_text(page->request, *name))
            return true;
    return form_refuses_any(page, fields);
}

static void write_domain(Page *page)
{
    g_auto(GStrv) hosts = policy_usable_domains(&page->request->user);
    if (!*hosts)
        return;
    const Choice main_domain = {"", settings->base.host};
    form_input(page, (Input){.name = "domain",
                             .label = "Domain",
                             .choices = form_choices(page->request, &main_domain, hosts)});
}

static void write_basics(Page *page, const Link *link)
{
    Request *request = page->request;
    const char *zone_hint = text_format(request, "Time in %s.", request->user.time_zone);
    html(page, "<div class=\"pairs\">");
    if (!link->key) {
        write_domain(page);
        form_input(page, (Input){.name = "alias",
                                 .label = "Alias",
                                 .hint = "Letters, digits, - and _. Blank for a random code."});
        if (settings->links.default_lifetime)
            zone_hint = text_format(request, "%s Blank for %s from now.", zone_hint,
                                    time_span(request, settings->links.default_lifetime));
    }
    write_field(page, link, (Input){.name = "title", .label = "Title", .value = link->title});
    write_field(page, link,
                (Input){.name = "tags",
                        .label = "Tags",
                        .value = link_text_tags(request, link),
                        .hint = "Separated by commas."});
    write_field(page, link,
                (Input){.name = "expires_at",
                        .label = "Expires",
                        .type = "datetime-local",
                        .value = time_to_input(page, link->expires_at),
                        .hint = zone_hint});
    html(page, "</div>");
}

static void write_when(Page *page, const Link *link)
{
    const LinkControls *controls = &link->controls;
    bool is_used =
        controls->starts_at || controls->max_clicks || controls->fallback_url || controls->disabled;
    begin_fold(page, "When", "start, click limit, fallback, disable",
               is_used || needs_attention(page, when_fields));
    html(page, "<div class=\"pairs\">");
    write_field(page, link,
                (Input){.name = "starts_at",
                        .label = "Starts",
                        .type = "datetime-local",
                        .value = time_to_input(page, controls->starts_at),
                        .hint = "Until then the link leads nowhere."});
    write_field(page, link,
                (Input){.name = "max_clicks",
                        .label = "Click limit",
                        .input_mode = "numeric",
                        .value = number_or_blank(page->request, controls->max_clicks),
                        .hint = "Link previews and robots use none up."});
    html(page, "</div>");
    write_field(page, link,
                (Input){.name = "fallback_url",
                        .label = "Fallback",
                        .input_mode = "url",
                        .value = controls->fallback_url,
                        .hint = "Where visitors go once the link has ended, instead of a 404."});
    write_field(page, link,
                (Input){.name = "disabled",
                        .label = "Disable this link",
                        .type = "checkbox",
                        .value = tick(controls->disabled)});
    end_fold(page);
}

static void write_who(Page *page, const Link *link)
{
    const LinkControls *controls = &link->controls;
    begin_fold(page, "Who", "password, private link",
               controls->password_hash || controls->is_private ||
                   needs_attention(page, who_fields));
    /* Plain text: it is made to be passed on, and browsers would fill in the owner's own. */
    form_input(page, (Input){.name = "password",
                             .label = controls->password_hash ? "New password" : "Password",
                             .hint = controls->password_hash
                                         ? "This link has a password. Leave this blank to keep it."
                                         : "Visitors must type it. It cannot be shown again."});
    if (controls->password_hash)
        form_input(
            page,
            (Input){.name = "remove_password", .label = "Remove the password", .type = "checkbox"});
    write_field(page, link,
                (Input){.name = "private",
                        .label = "Private",
                        .type = "checkbox",
                        .value = tick(controls->is_private),
                        .hint = "Visitors must log in as the owner or as one of the viewers."});
    write_field(page, link,
                (Input){.name = "viewers",
                        .label = "Viewers",
                        .value = link_text_viewers(page->request, link),
                        .hint = "Account names, separated by commas. "
                                "Adding one makes the link private."});
    end_fold(page);
}

static void write_redirect(Page *page, const Link *link)
{
    static const Choice statuses[] = {
        {"", "302, temporary (recommended)"},
        {"307", "307, temporary"},
        {"301", "301, permanent"},
        {"308", "308, permanent"},
        {0},
    };
    const LinkControls *controls = &link->controls;
    int status = controls->redirect_status == 302 ? 0 : controls->redirect_status;
    begin_fold(page, "Redirect", link->key ? "status, query" : "status, query, code",
               status || controls->forward_query || needs_attention(page, redirect_fields));
    write_field(page, link,
                (Input){.name = "redirect_status",
                        .label = "Status",
                        .choices = statuses,
                        .value = number_or_blank(page->request, status),
                        .hint =
                            "Browsers remember a permanent redirect. Whoever has followed it "
                            "may not see your edits, and their repeat clicks are not counted."});
    write_field(page, link,
                (Input){.name = "forward_query",
                        .label = "Forward the visitor's query",
                        .type = "checkbox",
                        .value = tick(controls->forward_query),
                        .hint = "What follows ? in the short link is added to the destination."});
    if (!link->key) {
        form_input(page, (Input){.name = "reuse",
                                 .label = "Reuse my link to this destination, if I have one",
                                 .type = "checkbox"});
        form_input(page, (Input){.name = "length",
                                 .label = "Code length",
                                 .input_mode = "numeric",
                                 .placeholder =
                                     number_or_blank(page->request, settings->links.code_length),
                                 .hint = "Choose 22 or more for a link that must not be guessed."});
    }
    end_fold(page);
}

/* A new link's form starts from what the bookmarklet put in the query. */
static Link *suggested_link(Request *request)
{
    Link *link = link_new(request->user.id, request->now);
    g_free(link->url);
    link->url = g_strdup(request_text(request, "url"));
    g_free(link->title);
    link->title =
        g_strdup(text_excerpt(request, request_text(request, "title"), LINK_TITLE_MAX_CHARACTERS));
    return link;
}

void link_form_write_destination(Page *page, const Link *link)
{
    g_autoptr(Link) suggestion = link ? NULL : suggested_link(page->request);
    html(page, "<div class=\"fields paste\">");
    write_field(page, link ? link : suggestion,
                (Input){.name = "url",
                        .label = "Destination",
                        .input_mode = "url",
                        .value = link ? link->url : suggestion->url,
                        .placeholder = "Paste a long link",
                        .is_required = true,
                        .has_focus = !link && !rules_editor_is_rearranging(page->request)});
    /* Enter presses a form's first button, so this comes before those of the rules. */
    html(page, "<button class=\"primary\">%s</button></div>", link ? "Save" : "Shorten");
}

static void write_controls(Page *page, const Link *link)
{
    utm_write_inputs(page);
    write_when(page, link);
    write_who(page, link);
    rules_editor_write(page, &link->controls);
    write_original(page, link, "rules", rules_editor_stored(page->request, &link->controls));
    write_redirect(page, link);
}

void link_form_write_options(Page *page, const Link *link)
{
    if (link) {
        write_basics(page, link);
        write_controls(page, link);
        return;
    }
    Request *request = page->request;
    g_autoptr(Link) suggestion = suggested_link(request);
    bool is_url_at_fault = form_refuses_any(page, (const char *[]){"url", NULL});
    begin_fold(page, "Options", "alias, title, tags, expiry and more",
               *suggestion->title || needs_attention(page, basic_fields) ||
                   (request->method == HTTP_POST && !is_url_at_fault));
    write_basics(page, suggestion);
    write_controls(page, suggestion);
    html(page, "<p><button class=\"primary\">Shorten</button></p>");
    end_fold(page);
}

/* Browsers post each line break as CRLF from a hidden field, and drop it from a visible one. */
static bool differs_from_original(Request *request, const char *name, const char *text)
{
    const char *original = form_text(request, original_name(request, name));
    for (;; original++, text++) {
        original += strspn(original, "\r\n");
        if (*original != *text)
            return true;
        if (!*text)
            return false;
    }
}

static bool is_touched(Request *request, const char *name)
{
    return differs_from_original(request, name, form_text(request, name));
}

static bool read_text(Request *request, json_object *fields, const char *name, const char *text,
                      Problem *problem)
{
    return !differs_from_original(request, name, text) ||
           link_fields_add_text(fields, name, text, problem);
}

static bool read_time(Request *request, json_object *fields, const char *name, Problem *problem)
{
    if (!is_touched(request, name))
        return true;
    const char *text = time_from_input(request, form_text(request, name), name, problem);
    return text && link_fields_add_text(fields, name, text, problem);
}

static bool read_switch(Request *request, json_object *fields, const char *name, Problem *problem)
{
    return !is_touched(request, name) ||
           link_fields_add_text(fields, name, form_is_ticked(request, name) ? "on" : "off",
                                problem);
}

static bool read_password(Request *request, json_object *fields, Problem *problem)
{
    const char *password = form_text(request, "password");
    if (!*password && !form_is_ticked(request, "remove_password"))
        return true;
    return link_fields_add_text(fields, "password", password, problem);
}

static bool read_viewers(Request *request, json_object *fields, Problem *problem)
{
    bool has_new_viewers = is_touched(request, "viewers");
    if (!has_new_viewers && !is_touched(request, "private"))
        return true;
    const char *viewers = form_text(request, "viewers");
    bool is_private = form_is_ticked(request, "private");
    if (*viewers && (is_private || has_new_viewers))
        return link_fields_add_text(fields, "viewers", viewers, problem);
    json_object_object_add(fields, "viewers", is_private ? json_object_new_array() : NULL);
    return true;
}

json_object *link_form_read(Request *request, Problem *problem)
{
    static const char *const texts[] = {"alias", "domain",     "length",       "title",
                                        "tags",  "max_clicks", "fallback_url", "redirect_status"};
    g_autoptr(json_object) fields = json_object_new_object();
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (!read_text(request, fields, texts[i], form_text(request, texts[i]), problem))
            return NULL;

    bool is_read =
        read_text(request, fields, "url", utm_apply(request, form_text(request, "url")), problem) &&
        read_text(request, fields, "rules", rules_editor_posted(request), problem) &&
        read_time(request, fields, "expires_at", problem) &&
        read_time(request, fields, "starts_at", problem) &&
        read_switch(request, fields, "disabled", problem) &&
        read_switch(request, fields, "forward_query", problem) &&
        read_switch(request, fields, "reuse", problem) && read_password(request, fields, problem) &&
        read_viewers(request, fields, problem);
    return is_read ? g_steal_pointer(&fields) : NULL;
}
