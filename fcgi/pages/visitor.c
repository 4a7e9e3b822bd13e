/* What a visitor sees in place of a redirect. */
#include "pages/visitor.h"

#include "pages/form.h"
#include "pages/layout.h"
#include "pages/paths.h"
#include "support/settings.h"

static void write_report_link(Page *page, const char *key)
{
    Request *request = page->request;
    html(page, "<p class=\"aside\"><a href=\"%s\">Report this link</a></p>",
         href(request, path_with(request, "/-/report", "link", short_url(request, key))));
}

void page_ask_password(Request *request, const char *key, const Problem *refusal)
{
    Page page = page_begin(request, (Layout){.title = "Password needed",
                                             .status = refusal ? 0 : 401,
                                             .refusal = refusal,
                                             .posts_lead_away = true});
    html(&page,
         "<p class=\"eyebrow\">%s</p><h1>This link needs a password</h1>"
         "<form method=\"post\" class=\"stack\">",
         short_label(request, key));
    form_input(&page, (Input){.name = "password",
                              .label = "Password",
                              .type = "password",
                              .is_required = true,
                              .has_focus = true});
    html(&page, "<button class=\"primary\">Continue</button></form>");
    write_report_link(&page, key);
    page_end(&page);
}

void page_ask_login(Request *request, const char *key)
{
    Page page = page_begin(request, (Layout){.title = "Private link", .status = 401});
    /* The session belongs to the main domain, wherever this page is shown. */
    html(&page,
         "<p class=\"eyebrow\">%s</p><h1>This link is private</h1>"
         "<p>Only the people that its owner chose can follow it.</p>"
         "<p><a class=\"button primary\" href=\"%s%s\">Log in to continue</a></p>",
         short_label(request, key), settings->site.base_url, path_to_follow(request, key));
    page_end(&page);
}

void page_withheld(Request *request)
{
    Page page = page_begin(request, (Layout){.title = "Limited link"});
    html(&page, "<h1>Open this link in a browser</h1><p>It can be followed only a limited number "
                "of times, so link previews and robots are not let through.</p>");
    page_end(&page);
}

void page_forward(Request *request, const char *location)
{
    Page page = page_begin(request, (Layout){.title = "Redirecting", .forward_to = location});
    html(&page,
         "<h1>Taking you there…</h1>"
         "<p><a class=\"button primary\" href=\"%s\">Continue</a></p>",
         location);
    page_end(&page);
}

void page_preview(Request *request, const char *key, const char *url, const char *title)
{
    Page page = page_begin(request, (Layout){.title = "Link preview"});
    html(&page, "<p class=\"eyebrow\">%s</p>", short_label(request, key));
    if (url) {
        html(&page, "<h1>This link leads to</h1>");
        if (title && *title)
            html(&page, "<p><strong dir=\"auto\">%s</strong></p>", title);
        html(&page, "<p class=\"address\">%s</p>", url);
    } else {
        html(&page, "<h1>This link is protected</h1>"
                    "<p>Its destination is shown only to those who may follow it.</p>");
    }
    html(&page, "<p><a class=\"button primary\" href=\"%s\">Continue</a></p>",
         short_url(request, key));
    write_report_link(&page, key);
    page_end(&page);
}
