/* The home page: paste, Enter, copy. */
#include "links/change.h"
#include "links/create.h"
#include "links/list.h"
#include "pages/form.h"
#include "pages/handlers.h"
#include "pages/layout.h"
#include "pages/link_form.h"
#include "pages/link_rows.h"
#include "pages/parts.h"
#include "pages/paths.h"
#include "pages/rules_editor.h"
#include "pages/times.h"
#include "server/client.h"
#include "server/response.h"
#include "support/settings.h"

enum {
    RECENT_LINKS = 5,
};

static User creator(const Request *request)
{
    return request->user.id ? request->user : (User){.id = OWNER_ANONYMOUS};
}

/* Anybody can ask about an anonymous link, so this shows nothing of where it leads. */
static void write_result(Page *page, const Link *link)
{
    Request *request = page->request;
    const char *url = short_url(request, link->key);
    html(page,
         "<section class=\"card result\" aria-label=\"Your short link\"><div class=\"heading\">"
         "<a class=\"short\" id=\"made\" href=\"%s\">%s</a><div class=\"row\">",
         url, short_label(request, link->key));
    write_copy_button(page, url, true);
    if (request->user.id)
        html(page, "<a class=\"button\" href=\"%s\">Stats and QR code</a>",
             href(request, path_of_link(request, link->key, "")));
    html(page, "</div></div>");
    if (link->expires_at)
        html(page, "<p>It expires on %s (%s).</p>", time_moment(page, link->expires_at),
             request->user.id ? request->user.time_zone : "UTC");
    html(page, "</section>");
}

static void write_bookmarklet(Page *page)
{
    html(page,
         "<p class=\"aside\">Drag <a id=\"bookmarklet\" href=\"javascript:void(window.open('%s/"
         "?url='+encodeURIComponent(location.href)+'&amp;title='+"
         "encodeURIComponent(document.title),'_blank','noopener'))\">Shorten with Linklet</a> to "
         "your bookmarks bar, and press it on any page to fill in this form.</p>",
         settings->site.base_url);
}

static void write_ways_in(Page *page)
{
    html(page, "<p class=\"row\"><a class=\"button%s\" href=\"%s\">Log in</a>",
         settings->limits.anonymous ? "" : " primary", href(page->request, "/-/login"));
    if (settings->accounts.open_registration)
        html(page, "<a class=\"button\" href=\"%s\">Create an account</a>",
             href(page->request, "/-/register"));
    html(page, "</p><p class=\"aside\"><a href=\"%s\">Report a link</a></p>",
         href(page->request, "/-/report"));
}

static bool show_welcome(Request *request)
{
    Page page = page_begin(request, (Layout){.title = "Short links"});
    html(&page,
         "<p class=\"eyebrow\">%s</p><h1>Short links</h1>"
         "<p>Log in to make short links and to see how they are doing.</p>",
         settings->base.host);
    write_ways_in(&page);
    return page_end(&page);
}

static bool show_form(Request *request, const Problem *refusal, Problem *problem)
{
    bool is_owner = request->user.id != 0;
    const char *made_key = request_text(request, "made");
    g_autoptr(Link) made = *made_key ? link_get(creator(request).id, made_key, problem) : NULL;
    if (*made_key && !made && problem->kind != PROBLEM_NOT_FOUND)
        return false;
    /* A refused form comes back even while the list cannot be read, so that nothing is lost. */
    g_auto(LinkPage) recent = {0};
    const LinkQuery query = {.owner_id = request->user.id, .limit = RECENT_LINKS};
    if (is_owner && !links_list(&query, &recent, problem) && !refusal)
        return false;

    Page page = page_begin(request, (Layout){.title = "Shorten a link",
                                             .section = SECTION_SHORTEN,
                                             .refusal = refusal,
                                             .is_narrow = true});
    html(&page, "<h1>Shorten a link</h1>");
    if (made)
        write_result(&page, made);
    form_begin(&page, "/", "card");
    link_form_write_destination(&page, NULL);
    if (is_owner)
        link_form_write_options(&page, NULL);
    else if (settings->limits.anonymous_lifetime)
        html(&page, "<p class=\"hint\">Links made without an account last for %s.</p>",
             time_span(request, settings->limits.anonymous_lifetime));
    html(&page, "</form>");

    if (recent.links && recent.links->len) {
        html(&page,
             "<section class=\"card\"><div class=\"heading\"><h2>Recent links</h2>"
             "<a href=\"%s\">See all</a></div>",
             href(request, "/-/links"));
        link_rows_write(&page, recent.links, &(LinkRowStyle){.list_path = "/-/links"});
        html(&page, "</section>");
    }
    if (is_owner)
        write_bookmarklet(&page);
    else
        write_ways_in(&page);
    return page_end(&page);
}

static bool may_shorten(const Request *request)
{
    return request->user.id || settings->limits.anonymous;
}

/* The destination waits in the query, as it does for the bookmarklet. */
static bool log_in_first(Request *request)
{
    const char *back = path_with(request, "/", "url", request_text(request, "url"));
    back = path_with(request, back, "title", request_text(request, "title"));
    return response_see_other(request, path_with(request, "/-/login", "next", back));
}

bool page_home(Request *request, Problem *problem)
{
    if (may_shorten(request))
        return show_form(request, NULL, problem);
    return *request_text(request, "url") ? log_in_first(request) : show_welcome(request);
}

bool page_shorten(Request *request, Problem *problem)
{
    if (!may_shorten(request))
        return log_in_first(request);
    if (rules_editor_is_rearranging(request))
        return show_form(request, NULL, problem);

    Problem refusal = {0};
    User owner = creator(request);
    bool was_reused = false;
    g_autoptr(json_object) fields = link_form_read(request, &refusal);
    g_autoptr(Link) link =
        fields ? link_create(&owner, client_address(request), fields, &was_reused, &refusal) : NULL;
    if (!link)
        return show_form(request, &refusal, problem);

    const char *path = path_with(request, "/", "made", link->key);
    return was_reused ? page_done(request, path, "You already had a link to this destination.")
                      : response_see_other(request, path);
}
