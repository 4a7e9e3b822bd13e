/* The frame round every page. */
#include "pages/layout.h"

#include "pages/assets.h"
#include "pages/form.h"
#include "pages/paths.h"
#include "server/failure.h"
#include "server/response.h"
#include "support/settings.h"

#include <string.h>

#define POLICY                                                                                     \
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; base-uri 'none'; "   \
    "frame-ancestors 'none'"
#define NOTICE_COOKIE "linklet_notice"
#define WARNING_COOKIE "linklet_warning"

enum {
    NOTICE_MAX_CHARACTERS = 300, /* a cookie holds 4 kB, and an escaped character up to 12 bytes */
};

static const struct {
    Section section;
    const char *path;
    const char *label;
    const char *more; /* of the label, where there is room */
} navigation[] = {
    {SECTION_SHORTEN, "/", "Shorten", ""},
    {SECTION_LINKS, "/-/links", "My links", ""},
    {SECTION_OVERVIEW, "/-/overview", "Overview", ""},
    {SECTION_TRANSFER, "/-/import", "Import", " & export"},
    {SECTION_KEYS, "/-/keys", "API", " keys"},
    {SECTION_ADMIN, "/-/admin/users", "Admin", ""},
};

GString *page_start_reply(Request *request, const Layout *layout)
{
    int status = layout->refusal ? problem_status(layout->refusal) : 200;
    GString *body = response_start(request, layout->status ? layout->status : status,
                                   "text/html; charset=utf-8");
    response_header(request, "Content-Security-Policy",
                    layout->posts_lead_away ? POLICY : POLICY "; form-action 'self'");
    response_header(request, "Referrer-Policy", "same-origin");
    return body;
}

static void write_head(Page *page, const Layout *layout)
{
    const char *base = settings->base.path;
    const char *version = assets_version();
    html(page,
         "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">"
         "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">"
         "<meta name=\"color-scheme\" content=\"light dark\">"
         "<meta name=\"robots\" content=\"noindex\"><title>%s · Linklet</title>"
         "<link rel=\"icon\" href=\"%s/-/assets/icon.svg?v=%s\">"
         "<link rel=\"stylesheet\" href=\"%s/-/assets/linklet.css?v=%s\">",
         layout->title, base, version, base, version);
    if (layout->section != SECTION_VISITOR)
        html(page, "<script defer src=\"%s/-/assets/linklet.js?v=%s\"></script>", base, version);
    if (layout->forward_to)
        html(page, "<meta http-equiv=\"refresh\" content=\"0;url=%s\">", layout->forward_to);
    html(page, "</head>\n");
}

static void write_navigation(Page *page, Section current)
{
    Request *request = page->request;
    html(page, "<nav class=\"sections\" aria-label=\"Main\">");
    for (size_t i = 0; i < G_N_ELEMENTS(navigation); i++) {
        if (navigation[i].section == SECTION_ADMIN && !request->user.is_admin)
            continue;
        html(page, "<a href=\"%s\"", href(request, navigation[i].path));
        html_attribute(page, "aria-current", navigation[i].section == current ? "page" : NULL);
        html(page, ">%s<span class=\"optional\">%s</span></a>", navigation[i].label,
             navigation[i].more);
    }
    html(page, "</nav><div class=\"who\"><a href=\"%s\" aria-label=\"Account of %s\"",
         href(request, "/-/account"), request->user.name);
    html_attribute(page, "aria-current", current == SECTION_ACCOUNT ? "page" : NULL);
    html(page, ">%s</a>", request->user.name);
    form_button(page, "/-/logout", "quiet", "Log out");
    html(page, "</div>");
}

static void write_header(Page *page, Section current)
{
    html(page,
         "<a class=\"skip\" href=\"#content\">Skip to content</a>"
         "<header class=\"top\"><div><a class=\"brand\" href=\"%s/\">"
         "<img src=\"%s/-/assets/icon.svg?v=%s\" alt=\"\" width=\"26\" height=\"26\">Linklet</a>",
         settings->base.path, settings->base.path, assets_version());
    if (page->request->user.id)
        write_navigation(page, current);
    html(page, "</div></header>\n");
}

static void write_notice_once(Page *page, const char *cookie, const char *kind)
{
    const char *value = request_cookie(page->request, cookie);
    if (!value)
        return;
    response_cookie(page->request, cookie, NULL, 0);
    g_autofree char *text = g_uri_unescape_string(value, NULL);
    if (text && *text && g_utf8_validate(text, -1, NULL))
        html(page, "<p class=\"notice %s\" role=\"status\">%s</p>", kind, text);
}

Page page_begin(Request *request, Layout layout)
{
    Page page = {
        .request = request, .out = page_start_reply(request, &layout), .refusal = layout.refusal};
    /* The server has added them already where it is the one that refuses. */
    if (layout.refusal && !strstr(request->reply_headers->str, "Retry-After:"))
        failure_add_headers(request, layout.refusal);

    write_head(&page, &layout);
    if (layout.section == SECTION_VISITOR) {
        html(&page, "<body class=\"visitor\"><main class=\"card\">");
    } else {
        html(&page, "<body>");
        write_header(&page, layout.section);
        html(&page, "<main id=\"content\" class=\"%s\">", layout.is_narrow ? "narrow" : "wide");
        write_notice_once(&page, NOTICE_COOKIE, "good");
        write_notice_once(&page, WARNING_COOKIE, "warning");
    }
    page.content_at = page.out->len;
    return page;
}

bool page_end(Page *page)
{
    if (page->refusal && !page->is_refusal_shown) {
        g_autofree char *alert =
            g_markup_printf_escaped("<p class=\"notice bad\" role=\"alert\">%s</p>",
                                    text_sentence(page->request, page->refusal->detail));
        g_string_insert(page->out, (gssize)page->content_at, alert);
    }
    html(page, "</main></body></html>\n");
    g_clear_pointer(&page->zone, g_time_zone_unref);
    return true;
}

static bool redirect_with(Request *request, const char *path, const char *cookie, const char *text)
{
    g_autofree char *value =
        g_uri_escape_string(text_excerpt(request, text, NOTICE_MAX_CHARACTERS), NULL, false);
    response_cookie(request, cookie, value, G_TIME_SPAN_MINUTE);
    return response_see_other(request, path);
}

bool page_done(Request *request, const char *path, const char *notice)
{
    return redirect_with(request, path, NOTICE_COOKIE, notice);
}

bool page_done_in_part(Request *request, const char *path, const char *warning)
{
    return redirect_with(request, path, WARNING_COOKIE, warning);
}
