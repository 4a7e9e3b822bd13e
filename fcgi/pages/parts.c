/* Small pieces that several pages show. */
#include "pages/parts.h"

#include "pages/paths.h"
#include "server/response.h"

void write_badge(Page *page, const char *kind, const char *label)
{
    html(page, "<span class=\"badge %s\">%s</span> ", kind, label);
}

void write_link_badges(Page *page, const Link *link)
{
    static const struct {
        const char *kind;
        const char *label;
    } states[] = {
        [LINK_SCHEDULED] = {"warning", "Scheduled"}, [LINK_ENDED] = {"warning", "Ended"},
        [LINK_DISABLED] = {"warning", "Disabled"},   [LINK_BANNED] = {"bad", "Banned"},
        [LINK_DELETED] = {"bad", "Deleted"},
    };
    LinkState state = link_state(link, page->request->now);
    if (state != LINK_ACTIVE)
        write_badge(page, states[state].kind, states[state].label);
    if (link->controls.password_hash)
        write_badge(page, "plain", "Password");
    if (link->controls.is_private)
        write_badge(page, "plain", "Private");
}

void write_tags(Page *page, const Link *link, const char *list_path)
{
    for (char **tag = link->tags; *tag; tag++)
        html(page, "<a class=\"tag\" dir=\"auto\" href=\"%s\">%s</a> ",
             href(page->request, path_with(page->request, list_path, "tag", *tag)), *tag);
}

void write_empty(Page *page, const char *headline, const char *advice)
{
    html(page, "<p class=\"empty\"><strong>%s</strong> %s</p>", headline, advice);
}

void write_fact(Page *page, const char *term, const char *value)
{
    if (value && *value)
        html(page, "<dt>%s</dt><dd class=\"long\">%s</dd>", term, value);
}

void write_figure(Page *page, const char *term, const char *value)
{
    html(page, "<div class=\"card\"><dt>%s</dt><dd>%s</dd></div>", term, value);
}

void write_tab(Page *page, const char *path, const char *label, bool is_current)
{
    html(page, "<a href=\"%s\"", href(page->request, path));
    html_attribute(page, "aria-current", is_current ? "true" : NULL);
    html(page, ">%s</a>", label);
}

void write_pager(Page *page, const char *path, const char *next_cursor)
{
    Request *request = page->request;
    bool is_first = !*request_text(request, "cursor");
    if (is_first && !next_cursor)
        return;
    html(page, "<nav class=\"row\" aria-label=\"Pages\">");
    if (!is_first)
        html(page, "<a class=\"button\" href=\"%s\">First page</a>", href(request, path));
    if (next_cursor)
        html(page, "<a class=\"button\" rel=\"next\" href=\"%s\">Next page</a>",
             href(request, path_with(request, path, "cursor", next_cursor)));
    html(page, "</nav>");
}

void begin_fold(Page *page, const char *title, const char *summary, bool is_open)
{
    html(page,
         "<details class=\"fold\"%s><summary>%s <span>%s</span></summary>"
         "<div class=\"stack\">",
         is_open ? " open" : "", title, summary);
}

void end_fold(Page *page)
{
    html(page, "</div></details>");
}

void write_copy_button(Page *page, const char *text, bool is_main)
{
    html(page, "<button type=\"button\" class=\"%s\" data-copy=\"%s\" hidden",
         is_main ? "primary" : "small", text);
    html_flag(page, "data-focus", is_main);
    html(page, ">Copy</button>");
}

void write_secret(Page *page, const char *headline, const char *secret, const char *advice)
{
    html(page, "<section class=\"card result\"><div class=\"heading\"><h2>%s</h2>", headline);
    write_copy_button(page, secret, true);
    html(page, "</div><p class=\"address\" id=\"secret\">%s</p><p>%s</p></section>", secret,
         advice);
}

GString *start_download(Request *request, const char *content_type, const char *name)
{
    g_autofree char *safe_name =
        g_strcanon(g_strdup(name), G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-_.", '_');
    GString *body = response_start(request, 200, content_type);
    response_header(request, "Content-Disposition",
                    text_format(request, "attachment; filename=\"%s\"", safe_name));
    return body;
}
