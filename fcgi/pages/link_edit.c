/* Changing one link: edit, duplicate, delete, restore, reset and ban. */
#include "links/change.h"
#include "links/create.h"
#include "pages/form.h"
#include "pages/handlers.h"
#include "pages/layout.h"
#include "pages/link_form.h"
#include "pages/link_list.h"
#include "pages/link_page.h"
#include "pages/paths.h"
#include "pages/rules_editor.h"
#include "server/response.h"

static bool back_to_link(Request *request, const char *notice)
{
    return page_done(request, path_of_link(request, request_link_key(request), ""), notice);
}

static bool show_edit_form(Request *request, const Problem *refusal, Problem *problem)
{
    g_autoptr(Link) link = link_page_load(request, problem);
    if (!link)
        return false;
    Page page = link_page_begin_below(request, link, "Edit link", refusal);
    form_begin(&page, path_of_link(request, link->key, "/edit"), "card");
    link_form_write_destination(&page, link);
    link_form_write_options(&page, link);
    link_page_end_form(&page, link, "Save");
    return page_end(&page);
}

bool page_link_edit_form(Request *request, Problem *problem)
{
    return show_edit_form(request, NULL, problem);
}

bool page_edit_link(Request *request, Problem *problem)
{
    if (rules_editor_is_rearranging(request))
        return show_edit_form(request, NULL, problem);
    Problem refusal = {0};
    g_autoptr(json_object) fields = link_form_read(request, &refusal);
    if (!fields)
        return show_edit_form(request, &refusal, problem);

    /* An import goes on following a link until it is edited here, so nothing is no edit. */
    bool has_changes = json_object_object_length(fields) > 0;
    g_autoptr(Link) link = has_changes ? link_edit(link_page_scope(request),
                                                   request_link_key(request), fields, &refusal)
                                       : link_page_load(request, &refusal);
    if (!link)
        return show_edit_form(request, &refusal, problem);
    return back_to_link(request, has_changes ? "Saved." : "Nothing was changed.");
}

static bool show_duplicate_form(Request *request, const Link *link, const Problem *refusal)
{
    Page page = link_page_begin_below(request, link, "Duplicate link", refusal);
    form_begin(&page, path_of_link(request, link->key, "/duplicate"), "card");
    html(&page, "<p>The new link has the same destination and settings, and no clicks.</p>");
    form_input(&page, (Input){.name = "alias",
                              .label = "New alias",
                              .hint = "Letters, digits, - and _. Blank for a random code.",
                              .has_focus = true});
    link_page_end_form(&page, link, "Duplicate");
    return page_end(&page);
}

bool page_link_duplicate_form(Request *request, Problem *problem)
{
    g_autoptr(Link) link = link_page_load(request, problem);
    return link && show_duplicate_form(request, link, NULL);
}

bool page_duplicate_link(Request *request, Problem *problem)
{
    g_autoptr(Link) link = link_page_load(request, problem);
    if (!link)
        return false;
    Problem refusal = {0};
    const char *alias = form_text(request, "alias");
    g_autoptr(Link) copy = link_duplicate(&request->user, link, *alias ? alias : NULL, &refusal);
    if (!copy)
        return show_duplicate_form(request, link, &refusal);
    return page_done(request, path_of_link(request, copy->key, ""), "This is the new link.");
}

bool page_link_reset_form(Request *request, Problem *problem)
{
    g_autoptr(Link) link = link_page_load(request, problem);
    if (!link)
        return false;
    Page page = link_page_begin_below(request, link, "Reset statistics", NULL);
    form_begin(&page, path_of_link(request, link->key, "/reset"), "card");
    html(&page, "<p>This erases the link's %s and all of its history. It cannot be undone.</p>",
         text_count(request, link->totals.clicks, "click"));
    link_page_end_form(&page, link, "Reset statistics");
    return page_end(&page);
}

bool page_reset_link(Request *request, Problem *problem)
{
    return link_reset_stats(link_page_scope(request), request_link_key(request), problem) &&
           back_to_link(request, "The statistics start again from zero.");
}

bool page_delete_link(Request *request, Problem *problem)
{
    g_autoptr(Link) link = link_page_load(request, problem);
    if (!link || !link_delete(link_page_scope(request), link->key, problem))
        return false;
    const LinkList *list = link->owner_id == request->user.id ? &own_links : &all_links;
    return response_see_other(request, path_with(request, list->path, "undo", link->key));
}

bool page_restore_link(Request *request, Problem *problem)
{
    return link_restore(link_page_scope(request), request_link_key(request), problem) &&
           back_to_link(request, "Restored.");
}

bool page_ban_link(Request *request, Problem *problem)
{
    return link_set_banned(request_link_key(request), true, problem) &&
           back_to_link(request, "Banned.");
}

bool page_unban_link(Request *request, Problem *problem)
{
    return link_set_banned(request_link_key(request), false, problem) &&
           back_to_link(request, "The ban is lifted.");
}
