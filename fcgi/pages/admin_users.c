/* The admins' list of accounts, and each account's page. */
#include "accounts/admin.h"
#include "accounts/invites.h"
#include "accounts/passwords.h"
#include "accounts/users.h"
#include "links/totals.h"
#include "pages/admin.h"
#include "pages/form.h"
#include "pages/handlers.h"
#include "pages/layout.h"
#include "pages/parts.h"
#include "pages/paths.h"
#include "pages/times.h"
#include "support/settings.h"

#include <inttypes.h>
#include <string.h>

#define USERS_PATH "/-/admin/users"

typedef struct {
    const char *name;
    size_t offset; /* of the flag in a User */
    bool (*set)(UserId id, bool value, Problem *problem);
    const char *turn_on;
    const char *turn_off;
    const char *meaning;
} Standing;

static const Standing standings[] = {
    {"admin", offsetof(User, is_admin), user_set_admin, "Make admin", "Remove admin rights",
     "Admins manage accounts and every link, and have no limits."},
    {"suspended", offsetof(User, is_suspended), user_set_suspended, "Suspend", "Lift suspension",
     "A suspended account cannot log in or use its keys. Its links go on working."},
    {"banned", offsetof(User, is_banned), user_set_banned, "Ban", "Lift ban",
     "A ban is a suspension that also stops all of the account's links."},
};

static const char *path_of_user(Request *request, UserId id, const char *below)
{
    return text_format(request, USERS_PATH "/%" PRId64 "%s", id, below);
}

static bool load_user(const Request *request, User *user, Problem *problem)
{
    UserId id = 0;
    return form_id_in_path(request, &id, problem) && user_find_by_id(id, user, problem);
}

static void write_user_badges(Page *page, const User *user, bool has_password)
{
    if (user->is_admin)
        write_badge(page, "good", "Admin");
    if (user->is_suspended)
        write_badge(page, "warning", "Suspended");
    if (user->is_banned)
        write_badge(page, "bad", "Banned");
    if (!has_password)
        write_badge(page, "plain", "No password");
}

static void write_user_row(Page *page, const UserSummary *summary)
{
    Request *request = page->request;
    const User *user = &summary->user;
    html(page, "<li><div class=\"about\"><div class=\"row\"><a class=\"short\" href=\"%s\">%s</a> ",
         href(request, path_of_user(request, user->id, "")), user->name);
    write_user_badges(page, user, summary->has_password);
    html(page,
         "</div></div><span class=\"date\">since %s</span> "
         "<a class=\"number\" href=\"%s\">%s</a></li>",
         time_date(page, user->created_at),
         href(request, path_with(request, "/-/admin/links", "user", user->name)),
         text_count(request, summary->links, "link"));
}

static void write_invite_form(Page *page)
{
    form_begin(page, USERS_PATH, "card");
    html(page, "<h2>Invite someone</h2>");
    form_input(page, (Input){.name = "name",
                             .label = "Account name",
                             .hint = "You get a one-time link to pass on. No mail is sent.",
                             .is_required = true});
    form_input(page, (Input){.name = "admin", .label = "Make them an admin", .type = "checkbox"});
    html(page, "<p><button class=\"primary\">Invite</button></p></form>");
}

static bool show_users(Request *request, const Problem *refusal, Problem *problem)
{
    const char *search = request_text(request, "q");
    g_auto(UserPage) found = {0};
    if (!users_list(search, request_text(request, "cursor"), &found, problem))
        return false;

    Page page = admin_page_begin(request, ADMIN_USERS, refusal);
    html(&page,
         "<div class=\"with-side top-aligned\"><div class=\"card\">"
         "<form class=\"fields\" role=\"search\" action=\"%s\">",
         href(request, USERS_PATH));
    form_input(
        &page,
        (Input){.name = "q", .label = "Name starts with", .type = "search", .value = search});
    html(&page, "<button>Search</button></form><ul class=\"links\">");
    for (guint i = 0; i < found.users->len; i++)
        write_user_row(&page, &g_array_index(found.users, UserSummary, i));
    html(&page, "</ul>");
    if (!found.users->len)
        write_empty(&page, "No accounts match", "Try fewer letters.");
    write_pager(&page, path_with(request, USERS_PATH, "q", search), found.next_cursor);
    html(&page, "</div>");
    write_invite_form(&page);
    html(&page, "</div>");
    return page_end(&page);
}

static bool show_invite_link(Request *request, const User *user, const char *link, bool is_reset)
{
    Page page = admin_page_begin_below(request, ADMIN_USERS, user->name, NULL);
    write_secret(
        &page, is_reset ? "Password reset link" : "Invitation link", link,
        text_format(
            request,
            "Pass it on now: it will not be shown again. It works once, within "
            "%s, for whoever has it.",
            text_count(request, is_reset ? RESET_LIFETIME_DAYS : INVITE_LIFETIME_DAYS, "day")));
    html(&page, "<p><a class=\"button\" href=\"%s\">Go to the account</a></p>",
         href(request, path_of_user(request, user->id, "")));
    return page_end(&page);
}

bool page_users(Request *request, Problem *problem)
{
    return show_users(request, NULL, problem);
}

bool page_invite_user(Request *request, Problem *problem)
{
    User user;
    Problem refusal = {0};
    g_autofree char *link = invite_new_user(form_text(request, "name"),
                                            form_is_ticked(request, "admin"), &user, &refusal);
    return link ? show_invite_link(request, &user, link, false)
                : show_users(request, &refusal, problem);
}

static void write_access(Page *page, const User *user, bool has_password)
{
    Request *request = page->request;
    html(page, "<section class=\"card\"><h2>Access</h2><ul class=\"links\"><li><p class=\"about\">"
               "A one-time link lets them choose a password.</p>");
    form_button(page, path_of_user(request, user->id, "/invite"), "small",
                has_password ? "Make a reset link" : "Make an invitation link");
    html(page, "</li>");
    for (const Standing *row = standings; row < standings + G_N_ELEMENTS(standings); row++) {
        bool is_on = G_STRUCT_MEMBER(bool, user, row->offset);
        html(page, "<li><p class=\"about\">%s</p>", row->meaning);
        form_begin(page, path_of_user(request, user->id, "/standing"), "inline");
        html(page, "<button class=\"small\" name=\"%s\" value=\"%s\">%s</button></form></li>",
             row->name, is_on ? "off" : "on", is_on ? row->turn_off : row->turn_on);
    }
    html(page, "</ul></section>");
}

static void write_limit(Page *page, const char *name, const char *label, int64_t own,
                        int64_t from_settings)
{
    Request *request = page->request;
    form_input(
        page,
        (Input){.name = name,
                .label = label,
                .input_mode = "numeric",
                .value = own == LIMIT_FROM_SETTINGS ? "" : text_format(request, "%" PRId64, own),
                .placeholder = from_settings ? text_number(request, from_settings) : "No limit"});
}

static void write_limits(Page *page, const User *user)
{
    form_begin(page, path_of_user(page->request, user->id, "/limits"), "card");
    html(page, "<h2>Limits</h2><div class=\"fields even\">");
    write_limit(page, "links_per_hour", "New links an hour", user->links_per_hour,
                settings->limits.links_per_hour);
    write_limit(page, "max_links", "Links in all", user->max_links, settings->limits.max_links);
    html(page, "<button>Save limits</button></div>"
               "<p class=\"hint\">Blank follows the site's setting, and 0 is no limit.</p></form>");
}

static void write_leaving(Page *page, const User *user)
{
    Request *request = page->request;
    html(page, "<section class=\"card\"><h2>When they leave</h2>");
    form_begin(page, path_of_user(request, user->id, "/hand-over"), "fields");
    form_input(page, (Input){.name = "new_owner",
                             .label = "Hand all of their links to",
                             .placeholder = "Account name",
                             .is_required = true});
    html(page, "<button>Hand over</button></form>");
    form_begin(page, path_of_user(request, user->id, "/delete"), "fields");
    form_input(page, (Input){.name = "confirmation",
                             .label = "To delete the account, type its name",
                             .hint = "This erases its links, clicks and keys, and cannot be "
                                     "undone. Its codes stay reserved.",
                             .is_required = true});
    html(page, "<button class=\"danger\">Delete account</button></form></section>");
}

static bool show_user(Request *request, const Problem *refusal, Problem *problem)
{
    User user;
    OwnerTotals totals;
    bool has_password = false;
    if (!load_user(request, &user, problem) || !password_is_set(user.id, &has_password, problem) ||
        !links_totals(user.id, NULL, &totals, problem))
        return false;

    Page page = admin_page_begin_below(request, ADMIN_USERS, user.name, refusal);
    html(&page, "<p class=\"row\">");
    write_user_badges(&page, &user, has_password);
    html(&page, "<span><a href=\"%s\">%s</a> with %s, since %s</span></p>",
         href(request, path_with(request, "/-/admin/links", "user", user.name)),
         text_count(request, totals.links, "link"), text_count(request, totals.clicks, "click"),
         time_date(&page, user.created_at));
    write_access(&page, &user, has_password);
    write_limits(&page, &user);
    write_leaving(&page, &user);
    return page_end(&page);
}

bool page_user(Request *request, Problem *problem)
{
    return show_user(request, NULL, problem);
}

bool page_make_reset_link(Request *request, Problem *problem)
{
    User user;
    bool is_reset = false;
    if (!load_user(request, &user, problem) || !password_is_set(user.id, &is_reset, problem))
        return false;
    Problem refusal = {0};
    g_autofree char *link = invite_create(user.id, &refusal);
    return link ? show_invite_link(request, &user, link, is_reset)
                : show_user(request, &refusal, problem);
}

bool page_set_standing(Request *request, Problem *problem)
{
    User user;
    if (!load_user(request, &user, problem))
        return false;
    Problem refusal = {0};
    for (const Standing *row = standings; row < standings + G_N_ELEMENTS(standings); row++) {
        const char *text = fields_get(&request->form, row->name);
        bool is_on = false;
        if (text && (!switch_parse(text, row->name, &is_on, &refusal) ||
                     !row->set(user.id, is_on, &refusal)))
            return show_user(request, &refusal, problem);
    }
    /* An admin who changes their own standing can no longer see this page. */
    return page_done(
        request, user.id == request->user.id ? "/" : path_of_user(request, user.id, ""), "Saved.");
}

bool page_set_limits(Request *request, Problem *problem)
{
    User user;
    if (!load_user(request, &user, problem))
        return false;
    Problem refusal = {0};
    if (!user_set_limits(user.id, fields_get(&request->form, "links_per_hour"),
                         fields_get(&request->form, "max_links"), &refusal))
        return show_user(request, &refusal, problem);
    return page_done(request, path_of_user(request, user.id, ""), "The limits are saved.");
}

bool page_hand_over(Request *request, Problem *problem)
{
    User user;
    if (!load_user(request, &user, problem))
        return false;
    User heir;
    Problem refusal = {0};
    if (!form_account(request, "new_owner", &heir, &refusal) ||
        !user_hand_over_links(user.id, heir.id, &refusal))
        return show_user(request, &refusal, problem);
    return page_done(request, path_of_user(request, user.id, ""),
                     text_format(request, "The links now belong to %s.", heir.name));
}

bool page_delete_user(Request *request, Problem *problem)
{
    User user;
    if (!load_user(request, &user, problem))
        return false;
    Problem refusal = {0};
    bool is_confirmed = strcmp(form_text(request, "confirmation"), user.name) == 0 ||
                        problem_invalid(&refusal, "confirmation", "is not this account's name");
    if (!is_confirmed || !user_delete(user.id, &refusal))
        return show_user(request, &refusal, problem);
    return page_done(request, USERS_PATH, text_format(request, "%s is deleted.", user.name));
}
