/* The frame of the admins' pages. */
#include "pages/admin.h"

#include "pages/layout.h"
#include "pages/parts.h"
#include "pages/paths.h"

static const struct {
    const char *path;
    const char *title;
} tabs[ADMIN_TAB_COUNT] = {
    [ADMIN_USERS] = {"/-/admin/users", "Users"},
    [ADMIN_LINKS] = {"/-/admin/links", "All links"},
    [ADMIN_REPORTS] = {"/-/admin/reports", "Reports"},
    [ADMIN_DOMAINS] = {"/-/admin/domains", "Domains"},
    [ADMIN_BLOCKLIST] = {"/-/admin/blocklist", "Blocklist"},
};

Page admin_page_begin(Request *request, AdminTab tab, const Problem *refusal)
{
    Page page = page_begin(
        request, (Layout){.title = tabs[tab].title, .section = SECTION_ADMIN, .refusal = refusal});
    html(&page, "<div class=\"heading\"><h1>%s</h1><nav class=\"tabs\" aria-label=\"Admin\">",
         tabs[tab].title);
    for (AdminTab other = 0; other < ADMIN_TAB_COUNT; other++)
        write_tab(&page, tabs[other].path, tabs[other].title, other == tab);
    html(&page, "</nav></div>");
    return page;
}

Page admin_page_begin_below(Request *request, AdminTab tab, const char *title,
                            const Problem *refusal)
{
    Page page = page_begin(
        request,
        (Layout){.title = title, .section = SECTION_ADMIN, .refusal = refusal, .is_narrow = true});
    html(&page, "<div><a class=\"short\" href=\"%s\">%s</a><h1 dir=\"auto\">%s</h1></div>",
         href(request, tabs[tab].path), tabs[tab].title, title);
    return page;
}
