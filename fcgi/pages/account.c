/* An owner's own account: time zone and password. */
#include "pages/account.h"

#include "accounts/passwords.h"
#include "accounts/users.h"
#include "pages/form.h"
#include "pages/handlers.h"
#include "pages/layout.h"
#include "pages/login.h"

#include <string.h>

void account_write_time_zone(Page *page, const char *current)
{
    g_auto(GStrv) zones = user_time_zones();
    form_input(page, (Input){.name = "time_zone",
                             .label = "Time zone",
                             .choices = form_choices(page->request, NULL, zones),
                             .value = current,
                             .hint = "For expiry times and for the days of charts."});
}

void account_write_new_password(Page *page, bool has_focus)
{
    Input input = {
        .name = "password",
        .label = "New password",
        .type = "password",
        .autocomplete = "new-password",
        .hint = text_format(page->request, "At least %d characters.", PASSWORD_MIN_CHARACTERS),
        .is_required = true,
        .has_focus = has_focus};
    form_input(page, input);
    input.name = "password_again";
    input.label = "New password again";
    input.hint = NULL;
    input.has_focus = false;
    form_input(page, input);
}

bool account_check_password_repeat(const Request *request, Problem *problem)
{
    return strcmp(form_text(request, "password"), form_text(request, "password_again")) == 0 ||
           problem_invalid(problem, "password", "the two passwords differ");
}

static void write_password_form(Page *page)
{
    form_begin(page, "/-/account/password", "card");
    /* Password managers need the name to know which entry to update. */
    html(page, "<h2>Password</h2><input hidden readonly autocomplete=\"username\" value=\"%s\">",
         page->request->user.name);
    form_input(page, (Input){.name = "current_password",
                             .label = "Current password",
                             .type = "password",
                             .autocomplete = "current-password",
                             .is_required = true});
    html(page, "<div class=\"pairs\">");
    account_write_new_password(page, false);
    html(page, "</div><p class=\"row\"><button>Change password</button> <span class=\"hint\">"
               "This logs you out in every other browser.</span></p></form>");
}

static bool show_account(Request *request, const Problem *refusal, Problem *problem)
{
    bool has_password = false;
    if (!password_is_set(request->user.id, &has_password, problem))
        return false;

    Page page = page_begin(request, (Layout){.title = "Account",
                                             .section = SECTION_ACCOUNT,
                                             .refusal = refusal,
                                             .is_narrow = true});
    html(&page, "<div><p class=\"eyebrow\">Account</p><h1>%s</h1></div>", request->user.name);
    form_begin(&page, "/-/account/time-zone", "card");
    html(&page, "<div class=\"fields\">");
    account_write_time_zone(&page, request->user.time_zone);
    html(&page, "<button>Save</button></div></form>");
    if (has_password)
        write_password_form(&page);
    else
        html(&page, "<p class=\"card\">You log in through your organisation, so you have no "
                    "password here.</p>");
    return page_end(&page);
}

bool page_account(Request *request, Problem *problem)
{
    return show_account(request, NULL, problem);
}

bool page_set_time_zone(Request *request, Problem *problem)
{
    Problem refusal = {0};
    if (!user_set_time_zone(request->user.id, form_text(request, "time_zone"), &refusal))
        return show_account(request, &refusal, problem);
    return page_done(request, "/-/account", "Your time zone is saved.");
}

bool page_change_password(Request *request, Problem *problem)
{
    Problem refusal = {0};
    if (!account_check_password_repeat(request, &refusal) ||
        !password_change(request->user.id, form_text(request, "current_password"),
                         form_text(request, "password"), &refusal))
        return show_account(request, &refusal, problem);
    return login_browser(request, request->user.id, problem) &&
           page_done(request, "/-/account", "Your password is changed.");
}
