/* An owner's API keys. */
#include "accounts/keys.h"
#include "accounts/yourls_tokens.h"
#include "pages/form.h"
#include "pages/handlers.h"
#include "pages/layout.h"
#include "pages/parts.h"
#include "pages/paths.h"
#include "pages/times.h"
#include "support/settings.h"

#include <inttypes.h>
#include <string.h>

static Page begin(Request *request, const Problem *refusal)
{
    Page page = page_begin(request, (Layout){.title = "API keys",
                                             .section = SECTION_KEYS,
                                             .refusal = refusal,
                                             .is_narrow = true});
    html(&page, "<h1>API keys</h1>");
    return page;
}

static void write_new_key_form(Page *page)
{
    static const Choice scopes[] = {{"full", "Full"}, {"read", "Read-only"}, {0}};
    form_begin(page, "/-/keys", "card");
    html(page, "<div class=\"fields\">");
    form_input(page, (Input){.name = "name",
                             .label = "Name",
                             .placeholder = "What will use it",
                             .is_required = true});
    form_input(page, (Input){.name = "scope", .label = "Access", .choices = scopes});
    html(page,
         "<button class=\"primary\">Create key</button></div><p class=\"hint\">A key acts as you, "
         "on your links. The API is described in <a href=\"%s\">OpenAPI</a> form.</p></form>",
         href(page->request, "/-/openapi.json"));
}

static void write_key(Page *page, const ApiKey *key)
{
    html(page,
         "<li><div class=\"about\"><div class=\"row\"><strong class=\"long\" "
         "dir=\"auto\">%s</strong> ",
         key->name);
    write_badge(page, "plain", key->can_write ? "Full" : "Read-only");
    html(page, "</div><span class=\"hint\"><code>%s…</code> · created %s · %s%s</span></div>",
         key->start, time_date(page, key->created_at),
         key->last_used_at ? "last used " : "never used", time_moment(page, key->last_used_at));
    form_button(page, text_format(page->request, "/-/keys/%" PRId64 "/revoke", key->id),
                "small danger", "Revoke");
    html(page, "</li>");
}

static bool show_keys(Request *request, const Problem *refusal, Problem *problem)
{
    bool has_old_tokens = false;
    g_autoptr(GArray) keys = keys_list(request->user.id, problem);
    if (!keys || !yourls_tokens_present(request->user.id, &has_old_tokens, problem))
        return false;

    Page page = begin(request, refusal);
    write_new_key_form(&page);
    html(&page, "<section class=\"card\"><h2>Your keys</h2><ul class=\"links\">");
    for (guint i = 0; i < keys->len; i++)
        write_key(&page, &g_array_index(keys, ApiKey, i));
    if (has_old_tokens) {
        html(&page, "<li><div class=\"about\"><strong>YOURLS tokens</strong><p class=\"hint\">"
                    "Your old clients use these, with full access.</p></div>");
        form_button(&page, "/-/yourls-tokens/revoke", "small danger", "Revoke");
        html(&page, "</li>");
    }
    html(&page, "</ul>");
    if (!keys->len && !has_old_tokens)
        write_empty(&page, "No keys yet", "Create one for each script or tool.");
    html(&page, "</section>");
    return page_end(&page);
}

static bool show_new_key(Request *request, const char *key, bool can_write)
{
    Page page = begin(request, NULL);
    write_secret(&page, "Your new key", key, "Copy it now. It will not be shown again.");
    html(&page,
         "<section class=\"card\"><h2>Try it</h2><pre>curl -H 'Authorization: Bearer %s'%s "
         "%s/links</pre></section><p><a class=\"button\" href=\"%s\">Back to your keys</a></p>",
         key, can_write ? " -d url=https://example.com/" : "", settings->site.base_url,
         href(request, "/-/keys"));
    return page_end(&page);
}

bool page_keys(Request *request, Problem *problem)
{
    return show_keys(request, NULL, problem);
}

bool page_create_key(Request *request, Problem *problem)
{
    Problem refusal = {0};
    bool can_write = strcmp(form_text(request, "scope"), "full") == 0;
    g_autofree char *key =
        key_create(request->user.id, form_text(request, "name"), can_write, &refusal);
    return key ? show_new_key(request, key, can_write) : show_keys(request, &refusal, problem);
}

bool page_revoke_key(Request *request, Problem *problem)
{
    int64_t id = 0;
    return form_id_in_path(request, &id, problem) && key_revoke(request->user.id, id, problem) &&
           page_done(request, "/-/keys", "The key is revoked.");
}

bool page_revoke_yourls_tokens(Request *request, Problem *problem)
{
    return yourls_tokens_revoke(request->user.id, problem) &&
           page_done(request, "/-/keys", "Your YOURLS tokens are revoked.");
}
