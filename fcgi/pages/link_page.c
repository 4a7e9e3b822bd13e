/* A link's page: what it does, its clicks and its QR code. */
#include "pages/link_page.h"

#include "abuse/policy.h"
#include "links/change.h"
#include "links/destination.h"
#include "links/qr.h"
#include "pages/form.h"
#include "pages/handlers.h"
#include "pages/layout.h"
#include "pages/link_list.h"
#include "pages/link_text.h"
#include "pages/parts.h"
#include "pages/paths.h"
#include "pages/stats_view.h"
#include "pages/times.h"
#include "server/response.h"

#include <string.h>

enum {
    ADDRESS_CHARACTERS = 600, /* the edit form has the whole of a longer one */
};

UserId link_page_scope(const Request *request)
{
    return request->user.is_admin ? OWNER_ANY : request->user.id;
}

Link *link_page_load(Request *request, Problem *problem)
{
    return link_get(link_page_scope(request), request_link_key(request), problem);
}

static Section section_of(const Request *request, const Link *link)
{
    return link->owner_id == request->user.id ? SECTION_LINKS : SECTION_ADMIN;
}

Page link_page_begin_below(Request *request, const Link *link, const char *title,
                           const Problem *refusal)
{
    Page page = page_begin(request, (Layout){.title = title,
                                             .section = section_of(request, link),
                                             .refusal = refusal,
                                             .is_narrow = true});
    html(&page, "<div><a class=\"short\" href=\"%s\">%s</a><h1>%s</h1></div>",
         href(request, path_of_link(request, link->key, "")), short_label(request, link->key),
         title);
    return page;
}

void link_page_end_form(Page *page, const Link *link, const char *label)
{
    html(page,
         "<div class=\"row\"><button class=\"primary\">%s</button>"
         "<a class=\"button quiet\" href=\"%s\">Cancel</a></div></form>",
         label, href(page->request, path_of_link(page->request, link->key, "")));
}

static void write_link_button(Page *page, const Link *link, const char *below, const char *label)
{
    html(page, "<a class=\"button small\" href=\"%s\">%s</a>",
         href(page->request, path_of_link(page->request, link->key, below)), label);
}

static void write_actions(Page *page, const Link *link)
{
    Request *request = page->request;
    html(page, "<div class=\"row screen\">");
    if (link->deleted_at) {
        if (!link_is_purged(link))
            form_button(page, path_of_link(request, link->key, "/restore"), "small", "Restore");
    } else {
        write_copy_button(page, short_url(request, link->key), false);
        write_link_button(page, link, "/edit", "Edit");
        write_link_button(page, link, "/duplicate", "Duplicate");
        form_button(page, path_of_link(request, link->key, "/delete"), "small danger", "Delete");
    }
    if (request->user.is_admin && link->controls.banned)
        form_button(page, path_of_link(request, link->key, "/unban"), "small", "Lift the ban");
    else if (request->user.is_admin && link->owner_id != request->user.id)
        form_button(page, path_of_link(request, link->key, "/ban"), "small danger", "Ban");
    html(page, "</div>");
}

static void write_heading(Page *page, const Link *link)
{
    Request *request = page->request;
    const char *label = short_label(request, link->key);
    html(page,
         "<div class=\"heading\"><div class=\"titles\"><h1 dir=\"auto\">%s</h1>"
         "<p class=\"row\"><a class=\"short\" href=\"%s\">%s</a> ",
         *link->title ? link->title : link_key_code(link->key), short_url(request, link->key),
         label);
    write_link_badges(page, link);
    write_tags(page, link, link->owner_id == request->user.id ? own_links.path : all_links.path);
    html(page, "</p></div>");
    write_actions(page, link);
    html(page, "</div>");
}

/* What stops a link although nothing that its owner set does. */
static void write_obstacle(Page *page, const Link *link)
{
    g_autofree char *location = destination_location(link->url);
    g_autofree char *domain = link_key_domain(link->key);
    const char *obstacle = NULL;
    if (link->controls.banned)
        obstacle = "an admin has banned it";
    else if (policy_owner_is_banned(link->owner_id))
        obstacle = "its owner is banned";
    else if (policy_blocks_url(location))
        obstacle = "its destination is on the blocklist";
    else if (domain && !policy_has_domain(domain))
        obstacle = "its domain has been removed";
    if (obstacle)
        html(page, "<p class=\"notice bad\">This link does not redirect, because %s.</p>",
             obstacle);
}

static void write_controls(Page *page, const Link *link)
{
    Request *request = page->request;
    const LinkControls *controls = &link->controls;
    for (size_t i = 0; i < controls->rule_count; i++)
        write_fact(page, text_format(request, "Rule %zu", i + 1),
                   text_format(request, "%s → %s",
                               link_text_condition(request, &controls->rules[i]),
                               text_excerpt(request, controls->rules[i].url, ADDRESS_CHARACTERS)));
    write_fact(page, "Starts", time_moment(page, controls->starts_at));
    write_fact(page, "Expires", time_moment(page, link->expires_at));
    if (controls->max_clicks)
        write_fact(page, "Click limit",
                   text_format(request, "%s of %s used", text_number(request, link->used_clicks),
                               text_number(request, controls->max_clicks)));
    if (controls->fallback_url)
        write_fact(page, "Fallback",
                   text_excerpt(request, controls->fallback_url, ADDRESS_CHARACTERS));
    if (controls->is_private)
        write_fact(page, "Viewers",
                   controls->viewer_count ? link_text_viewers(request, link) : "Only the owner");
    if (controls->redirect_status && controls->redirect_status != 302)
        write_fact(page, "Redirect",
                   text_format(request, "%d, %s", controls->redirect_status,
                               controls->redirect_status == 307
                                   ? "temporary"
                                   : "permanent: browsers may hide edits and repeat clicks"));
    if (controls->forward_query)
        write_fact(page, "Query", "Forwarded to the destination");
}

static void write_details(Page *page, const Link *link, const char *owner_name)
{
    Request *request = page->request;
    html(page, "<section class=\"card\"><h2>Details</h2><dl class=\"facts\">");
    write_fact(page, "Destination",
               link_is_purged(link) ? "Erased"
                                    : text_excerpt(request, link->url, ADDRESS_CHARACTERS));
    write_controls(page, link);
    write_fact(page, "Owner", owner_name);
    write_fact(page, "Created", time_moment(page, link->created_at));
    write_fact(page, "Edited", time_moment(page, link->edited_at));
    write_fact(page, "Deleted", time_moment(page, link->deleted_at));
    write_fact(page, "Last click", time_moment(page, link->totals.last_clicked_at));
    html(page, "</dl></section>");
}

static void write_qr(Page *page, const Link *link)
{
    static const Choice corrections[] = {
        {"L", "Low, 7%"}, {"M", "Medium, 15%"}, {"Q", "High, 25%"}, {"H", "Highest, 30%"}, {0},
    };
    Request *request = page->request;
    const char *path = path_of_link(request, link->key, "/qr");
    g_autofree char *domain = link_key_domain(link->key);
    html(page,
         "<form class=\"card\" action=\"%s\"><div class=\"heading top-aligned\"><div "
         "class=\"stack\"><h2>QR code</h2><div class=\"row screen\">"
         "<button class=\"small\" name=\"download\" value=\"svg\">SVG</button>"
         "<button class=\"small\" name=\"download\" value=\"png\">PNG</button></div></div>"
         "<img class=\"qr\" src=\"%s\" width=\"124\" height=\"124\" alt=\"QR code of %s\"></div>",
         href(request, path), href(request, path), short_label(request, link->key));
    form_hidden(page, "domain", domain);
    begin_fold(page, "For print", "size, margin, correction", false);
    form_input(page, (Input){.name = "size",
                             .label = "Size in pixels",
                             .input_mode = "numeric",
                             .value = text_format(request, "%d", QR_SIZE_DEFAULT)});
    form_input(page, (Input){.name = "margin",
                             .label = "Quiet zone in modules",
                             .input_mode = "numeric",
                             .value = text_format(request, "%d", QR_MARGIN_DEFAULT)});
    form_input(page, (Input){.name = "correction",
                             .label = "Error correction",
                             .choices = corrections,
                             .value = "M"});
    end_fold(page);
    html(page, "</form>");
}

static void write_clicks(Page *page, const Link *link, const Stats *stats)
{
    Request *request = page->request;
    const StatsView view = {.stats = stats,
                            .path = path_of_link(request, link->key, ""),
                            .csv_path = path_of_link(request, link->key, "/stats.csv")};
    g_autofree char *domain = link_key_domain(link->key);
    stats_view_begin_range(page, &view);
    form_hidden(page, "domain", domain);
    stats_view_end_range(page, &view);
    if (!stats)
        return;

    html(page, "<dl class=\"figures\">");
    stats_view_write_figures(page, stats);
    write_figure(page, "All-time clicks", text_number(request, link->totals.clicks));
    write_figure(page, "All-time bots", text_number(request, link->totals.bot_clicks));
    html(page, "</dl>");
    stats_view_write_chart(page, &view);
    stats_view_write_breakdowns(page, stats);
    html(page,
         "<p class=\"aside screen\">Only test clicks so far? <a href=\"%s\">Reset this "
         "link's statistics</a>.</p>",
         href(request, path_of_link(request, link->key, "/reset")));
}

bool page_link(Request *request, Problem *problem)
{
    g_autoptr(Link) link =
        link_get_even_deleted(link_page_scope(request), request_link_key(request), problem);
    if (!link)
        return false;
    const char *owner_name =
        link->owner_id == request->user.id ? "" : link_owner_name(request, link->owner_id, problem);
    if (!owner_name)
        return false;
    g_auto(Stats) stats = {0};
    Problem refusal = {0};
    const StatsQuery query = stats_view_query(request);
    bool has_stats = link->deleted_at || stats_of_link(link, &query, &stats, &refusal);

    Page page = page_begin(request, (Layout){.title = short_label(request, link->key),
                                             .section = section_of(request, link),
                                             .refusal = has_stats ? NULL : &refusal});
    write_heading(&page, link);
    write_obstacle(&page, link);
    if (link->deleted_at) {
        write_details(&page, link, owner_name);
        return page_end(&page);
    }
    html(&page, "<div class=\"with-side\">");
    write_details(&page, link, owner_name);
    write_qr(&page, link);
    html(&page, "</div>");
    write_clicks(&page, link, has_stats ? &stats : NULL);
    return page_end(&page);
}

bool page_link_csv(Request *request, Problem *problem)
{
    g_autoptr(Link) link = link_page_load(request, problem);
    g_auto(Stats) stats = {0};
    const StatsQuery query = stats_view_query(request);
    return link && stats_of_link(link, &query, &stats, problem) &&
           stats_view_send_csv(request, &stats, link_key_code(link->key));
}

bool page_link_qr(Request *request, Problem *problem)
{
    g_autoptr(Link) link = link_page_load(request, problem);
    QrStyle style;
    if (!link || !qr_style_parse(request_text(request, "size"), request_text(request, "margin"),
                                 request_text(request, "correction"), &style, problem))
        return false;

    const char *download = request_text(request, "download");
    bool is_png = strcmp(download, "png") == 0;
    const char *type = is_png ? "image/png" : "image/svg+xml";
    const char *name =
        text_format(request, "%s.%s", link_key_code(link->key), is_png ? "png" : "svg");
    GString *body =
        *download ? start_download(request, type, name) : response_start(request, 200, type);
    return (is_png ? qr_write_png : qr_write_svg)(body, short_url(request, link->key), &style,
                                                  problem);
}
