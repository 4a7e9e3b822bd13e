/* Logging in and out. */
#include "pages/login.h"

#include "accounts/login.h"
#include "accounts/sessions.h"
#include "pages/form.h"
#include "pages/handlers.h"
#include "pages/layout.h"
#include "pages/paths.h"
#include "server/access.h"
#include "server/client.h"
#include "server/response.h"
#include "support/settings.h"

#include <string.h>

/* Browsers read "\" as "/", drop tabs and line breaks, and resolve "%2e" as a dot. */
static bool stays_in_app(const char *path)
{
    for (const char *at = path; *at; at++)
        if (!g_ascii_isgraph(*at))
            return false;
    g_autofree char *before_query = g_ascii_strdown(path, (gssize)strcspn(path, "?#"));
    g_autoptr(GString) segments = g_string_new(before_query);
    g_string_replace(g_string_append_c(segments, '/'), "%2e", ".", 0);
    return (strcmp(before_query, "/") == 0 || g_str_has_prefix(before_query, "/-/")) &&
           !strchr(before_query, '\\') && !strstr(segments->str, "/../");
}

static const char *next_path(const Request *request)
{
    const char *next = request_text(request, "next");
    return stays_in_app(next) ? next : "/";
}

static void set_session_cookie(Request *request, const char *token)
{
    response_cookie(request, SESSION_COOKIE, token, settings->accounts.session_lifetime);
}

bool login_browser(Request *request, UserId id, Problem *problem)
{
    g_autofree char *token = session_start(id, problem);
    if (token)
        set_session_cookie(request, token);
    return token != NULL;
}

static bool go_on(Request *request, const Login *login)
{
    set_session_cookie(request, login->session_token);
    if (login->device_token)
        response_cookie(request, DEVICE_COOKIE, login->device_token, DEVICE_COOKIE_LIFETIME);
    return response_see_other(request, next_path(request));
}

Page login_begin_gate(Request *request, const char *title, const Problem *refusal,
                      bool posts_lead_away)
{
    Page page = page_begin(request, (Layout){.title = title,
                                             .section = SECTION_NONE,
                                             .refusal = refusal,
                                             .posts_lead_away = posts_lead_away});
    html(&page, "<div class=\"card gate\"><h1>%s</h1>", title);
    page.content_at = page.out->len;
    return page;
}

static bool show_login(Request *request, const Problem *refusal)
{
    const char *next = next_path(request);
    const char *name = form_text(request, "name");
    Page page = login_begin_gate(request, "Log in", refusal, g_str_has_prefix(next, "/-/go/"));
    form_begin(&page, "/-/login", "stack");
    form_hidden(&page, "next", next);
    form_input(&page, (Input){.name = "name",
                              .label = "Name",
                              .autocomplete = "username",
                              .is_required = true,
                              .has_focus = !*name});
    form_input(&page, (Input){.name = "password",
                              .label = "Password",
                              .type = "password",
                              .autocomplete = "current-password",
                              .is_required = true,
                              .has_focus = *name});
    html(&page, "<button class=\"primary\">Log in</button></form>"
                "<p class=\"aside\">Forgot your password? An admin can reset it.</p>");
    if (settings->accounts.open_registration)
        html(&page, "<p class=\"aside\">New here? <a href=\"%s\">Create an account</a>.</p>",
             href(request, "/-/register"));
    html(&page, "</div>");
    return page_end(&page);
}

bool page_login_form(Request *request, Problem *problem)
{
    if (request->user.id)
        return response_see_other(request, next_path(request));
    const char *remote_user = request_param(request, "REMOTE_USER");
    if (!remote_user || !settings->accounts.trust_remote_user)
        return show_login(request, NULL);
    g_auto(Login) login = {0};
    return login_by_remote_user(remote_user, &login, problem) && go_on(request, &login);
}

bool page_log_in(Request *request, Problem *problem)
{
    const LoginAttempt attempt = {.name = form_text(request, "name"),
                                  .password = form_text(request, "password"),
                                  .client_address = client_address(request),
                                  .device_token = request_cookie(request, DEVICE_COOKIE)};
    g_auto(Login) login = {0};
    Problem refusal = {0};
    if (!login_by_password(&attempt, &login, &refusal))
        return show_login(request, &refusal);
    return session_end(request_cookie(request, SESSION_COOKIE), problem) && go_on(request, &login);
}

bool page_log_out(Request *request, Problem *problem)
{
    if (!session_end(request_cookie(request, SESSION_COOKIE), problem))
        return false;
    response_cookie(request, SESSION_COOKIE, NULL, 0);
    /* Not to the login page, where REMOTE_USER would log them straight back in. */
    return response_see_other(request, "/");
}
