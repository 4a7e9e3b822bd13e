#include "support/problem.h"

#include <string.h>

G_GNUC_PRINTF(4, 0)
static void describe(Problem *problem, ProblemKind kind, const char *field, const char *format,
                     va_list values)
{
    /* Copied first, since an argument may be this problem's own detail or field. */
    g_autofree char *cause = g_strdup_vprintf(format, values);
    g_autofree char *valid_field = g_utf8_make_valid(field, -1);
    g_autofree char *valid_cause = g_utf8_make_valid(cause, -1);
    const char *cut = NULL;

    *problem = (Problem){.kind = kind};
    g_strlcpy(problem->field, valid_field, sizeof problem->field);
    g_utf8_validate(problem->field, -1, &cut);
    problem->field[cut - problem->field] = '\0';

    g_snprintf(problem->detail, sizeof problem->detail, "%s%s%s", problem->field,
               *problem->field ? ": " : "", valid_cause);
    g_utf8_validate(problem->detail, -1, &cut);
    problem->detail[cut - problem->detail] = '\0';
}

bool problem_set(Problem *problem, ProblemKind kind, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    describe(problem, kind, "", format, values);
    va_end(values);
    return false;
}

bool problem_in_field(Problem *problem, ProblemKind kind, const char *field, const char *format,
                      ...)
{
    va_list values;
    va_start(values, format);
    describe(problem, kind, field ? field : "", format, values);
    va_end(values);
    return false;
}

const char *problem_cause(const Problem *problem)
{
    return *problem->field ? problem->detail + strlen(problem->field) + 2 : problem->detail;
}

int problem_status(const Problem *problem)
{
    static const int statuses[] = {
        [PROBLEM_NONE] = 500,        [PROBLEM_INVALID] = 400,   [PROBLEM_UNAUTHENTICATED] = 401,
        [PROBLEM_FORBIDDEN] = 403,   [PROBLEM_NOT_FOUND] = 404, [PROBLEM_WRONG_METHOD] = 405,
        [PROBLEM_TAKEN] = 409,       [PROBLEM_TOO_LARGE] = 413, [PROBLEM_TOO_MANY] = 429,
        [PROBLEM_UNAVAILABLE] = 503, [PROBLEM_INTERNAL] = 500,
    };
    return statuses[problem->kind];
}

const char *status_phrase(int status)
{
    static const struct {
        int status;
        const char *phrase;
    } phrases[] = {
        {302, "Found"},
        {200, "OK"},
        {201, "Created"},
        {204, "No Content"},
        {301, "Moved Permanently"},
        {303, "See Other"},
        {304, "Not Modified"},
        {307, "Temporary Redirect"},
        {308, "Permanent Redirect"},
        {400, "Bad Request"},
        {401, "Unauthorized"},
        {403, "Forbidden"},
        {404, "Not Found"},
        {405, "Method Not Allowed"},
        {409, "Conflict"},
        {413, "Content Too Large"},
        {429, "Too Many Requests"},
        {500, "Internal Server Error"},
        {503, "Service Unavailable"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(phrases); i++) {
        if (phrases[i].status == status)
            return phrases[i].phrase;
    }
    return "Unknown";
}
