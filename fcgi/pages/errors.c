/* Error pages. */
#include "pages/errors.h"

#include "pages/layout.h"
#include "pages/paths.h"

#include <stdatomic.h>

static const char *headline(const Problem *problem)
{
    switch (problem->kind) {
    case PROBLEM_UNAUTHENTICATED:
        return "Please log in";
    case PROBLEM_FORBIDDEN:
        return "That is not allowed";
    case PROBLEM_NOT_FOUND:
        return "Not found";
    case PROBLEM_TOO_LARGE:
        return "That is too large";
    case PROBLEM_TOO_MANY:
        return "Too many attempts";
    case PROBLEM_UNAVAILABLE:
        return "Back in a moment";
    case PROBLEM_INTERNAL:
        return "Something went wrong";
    default:
        return "That did not work";
    }
}

/* Scanners ask for unknown codes all day, so this page is written once and then copied. It says
 * the same whether the link never existed or has ended. */
static void send_dead_end(Request *request)
{
    static _Atomic(char *) ready_made;
    const Layout layout = {.title = "Link not found", .status = 404};
    char *markup = atomic_load(&ready_made);
    if (markup) {
        g_string_append(page_start_reply(request, &layout), markup);
        return;
    }

    Page page = page_begin(request, layout);
    html(&page, "<p class=\"eyebrow\">Error 404</p><h1>This link leads nowhere</h1>"
                "<p>It may have expired or been removed. If you typed it, check the spelling and "
                "the capital letters, or ask whoever gave it to you.</p>");
    page_end(&page);
    char *copy = g_strdup(page.out->str);
    if (!atomic_compare_exchange_strong(&ready_made, &markup, copy))
        g_free(copy);
}

void page_problem(Request *request, const Problem *problem)
{
    bool is_in_app = request->user.id && !request->domain;
    if (problem->kind == PROBLEM_NOT_FOUND && !is_in_app) {
        send_dead_end(request);
        return;
    }

    Page page = page_begin(request, (Layout){.title = headline(problem),
                                             .section = is_in_app ? SECTION_NONE : SECTION_VISITOR,
                                             .refusal = problem,
                                             .is_narrow = true});
    page.is_refusal_shown = true;
    html(&page, "<div class=\"message\"><p class=\"eyebrow\">Error %d</p><h1>%s</h1><p>%s</p>",
         problem_status(problem), headline(problem), text_sentence(request, problem->detail));
    if (is_in_app)
        html(&page, "<p><a class=\"button\" href=\"%s\">Go to my links</a></p>",
             href(request, "/-/links"));
    html(&page, "</div>");
    page_end(&page);
}
