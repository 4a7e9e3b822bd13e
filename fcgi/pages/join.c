/* Getting a password: by an invitation, by a reset link or, where it is open, by registering. */
#include "accounts/invites.h"
#include "accounts/passwords.h"
#include "accounts/users.h"
#include "pages/account.h"
#include "pages/form.h"
#include "pages/handlers.h"
#include "pages/layout.h"
#include "pages/login.h"
#include "server/client.h"
#include "support/settings.h"

static bool welcome(Request *request, const User *user, Problem *problem)
{
    if (!login_browser(request, user->id, problem))
        return false;
    /* The account exists by now, so a bad zone is no reason to turn its owner away. */
    const char *zone = form_text(request, "time_zone");
    Problem refusal = {0};
    if (*zone && !user_set_time_zone(user->id, zone, &refusal))
        return page_done_in_part(request, "/-/account", "Your time zone was not saved.");
    return page_done(request, "/", text_format(request, "Welcome, %s.", user->name));
}

static bool show_dead_invite(Request *request)
{
    Page page = page_begin(request, (Layout){.title = "Link no longer valid", .status = 404});
    html(&page, "<h1>This link no longer works</h1><p>Invitations and reset links work once, and "
                "only for a while. Ask an admin for a new one.</p>");
    return page_end(&page);
}

static bool show_invite(Request *request, const Problem *refusal, Problem *problem)
{
    const char *token = request_text(request, "token");
    User user;
    bool is_reset = false;
    if (!invite_find(token, &user, problem))
        return problem->kind == PROBLEM_NOT_FOUND && show_dead_invite(request);
    if (!password_is_set(user.id, &is_reset, problem))
        return false;

    Page page = login_begin_gate(request, is_reset ? "Choose a new password" : "Welcome to Linklet",
                                 refusal, false);
    form_begin(&page, "/-/invite", is_reset ? "stack" : "stack new-account");
    form_hidden(&page, "token", token);
    html(&page,
         "<p>You will log in as <strong>%s</strong>.</p>"
         "<input hidden readonly autocomplete=\"username\" value=\"%s\">",
         user.name, user.name);
    account_write_new_password(&page, true);
    if (!is_reset)
        account_write_time_zone(&page, user.time_zone);
    html(&page, "<button class=\"primary\">Set password and log in</button></form></div>");
    return page_end(&page);
}

bool page_invite_form(Request *request, Problem *problem)
{
    return show_invite(request, NULL, problem);
}

bool page_accept_invite(Request *request, Problem *problem)
{
    User user;
    Problem refusal = {0};
    if (!account_check_password_repeat(request, &refusal) ||
        !invite_accept(form_text(request, "token"), form_text(request, "password"), &user,
                       &refusal))
        return show_invite(request, &refusal, problem);
    return welcome(request, &user, problem);
}

static bool show_registration(Request *request, const Problem *refusal, Problem *problem)
{
    if (!settings->accounts.open_registration)
        return problem_set(problem, PROBLEM_FORBIDDEN,
                           "registration is closed; ask an admin for an invitation");
    Page page = login_begin_gate(request, "Create an account", refusal, false);
    form_begin(&page, "/-/register", "stack new-account");
    form_input(&page, (Input){.name = "name",
                              .label = "Name",
                              .autocomplete = "username",
                              .is_required = true,
                              .has_focus = true});
    account_write_new_password(&page, false);
    account_write_time_zone(&page, "UTC");
    html(&page, "<button class=\"primary\">Create account</button></form></div>");
    return page_end(&page);
}

bool page_register_form(Request *request, Problem *problem)
{
    return show_registration(request, NULL, problem);
}

bool page_register(Request *request, Problem *problem)
{
    User user;
    Problem refusal = {0};
    if (!account_check_password_repeat(request, &refusal) ||
        !user_register(form_text(request, "name"), form_text(request, "password"),
                       client_address(request), &user, &refusal))
        return show_registration(request, &refusal, problem);
    return welcome(request, &user, problem);
}
