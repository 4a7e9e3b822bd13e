/* What operators and crawlers ask: health, readiness, metrics and robots.txt. */
#include "api/handlers.h"

#include "clicks/journal.h"
#include "server/access.h"
#include "server/response.h"
#include "service/backends.h"
#include "support/metrics.h"
#include "support/secrets.h"
#include "support/settings.h"

#include <inttypes.h>

static const char PLAIN_TEXT[] = "text/plain; charset=utf-8";

/* It stays 200 through an outage, in which cached links still redirect. */
bool api_health(Request *request, Problem *problem)
{
    if (!backends_health().has_served)
        return problem_set(problem, PROBLEM_UNAVAILABLE,
                           "waiting for MySQL; `linklet check` says why");
    g_string_append(response_start(request, 200, PLAIN_TEXT), "ok\n");
    return true;
}

bool api_readiness(Request *request, Problem *problem)
{
    const BackendsHealth health = backends_health();

    if (!health.is_ready)
        return problem_set(problem, PROBLEM_UNAVAILABLE, "MySQL: %s; Memcached: %s", health.mysql,
                           health.memcached);

    json_object *reply = json_object_new_object();
    json_put_text(reply, "mysql", health.mysql);
    json_put_text(reply, "memcached", health.memcached);
    return response_json(request, 200, reply);
}

bool api_metrics(Request *request, Problem *problem)
{
    static const char backlog[] = "linklet_journal_backlog_bytes";
    const char *token = access_presented_key(request);

    if (!*settings->site.metrics_token)
        return problem_set(problem, PROBLEM_NOT_FOUND, "metrics are off: set site.metrics_token");
    if (!token || !secret_equal(token, settings->site.metrics_token))
        return problem_set(problem, PROBLEM_UNAUTHENTICATED,
                           "send site.metrics_token as \"Authorization: Bearer TOKEN\"");

    GString *body = response_start(request, 200, "text/plain; version=0.0.4; charset=utf-8");
    metrics_write(body);
    g_string_append_printf(body,
                           "# HELP %s Clicks on disk that wait for MySQL.\n# TYPE %s gauge\n"
                           "%s %" PRIu64 "\n",
                           backlog, backlog, backlog, clicks_backlog_bytes());
    return true;
}

/* Short links stay open to crawlers, or the sites that show link previews would show none. */
bool api_robots(Request *request, Problem *problem G_GNUC_UNUSED)
{
    g_string_append_printf(response_start(request, 200, PLAIN_TEXT),
                           "User-agent: *\nDisallow: %s/-/\n", settings->base.path);
    response_header(request, "Cache-Control", "public, max-age=86400");
    return true;
}
