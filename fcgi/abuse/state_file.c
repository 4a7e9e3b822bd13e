#include "abuse/state_file.h"

#include "support/host.h"

#include <errno.h>
#include <unistd.h>

static bool cannot_write(const char *name, Problem *problem)
{
    return problem_in_field(problem, PROBLEM_UNAVAILABLE, "site.state_dir", "cannot write %s: %s",
                            name, g_strerror(errno));
}

int state_file_lock(const char *name, GTimeSpan patience, Problem *problem)
{
    const int64_t deadline = g_get_monotonic_time() + patience;
    int lock;

    while ((lock = host_try_lock(name)) < 0 && errno == EWOULDBLOCK &&
           g_get_monotonic_time() < deadline)
        g_usleep(2 * G_TIME_SPAN_MILLISECOND);
    if (lock < 0)
        cannot_write(name, problem);
    return lock;
}

bool state_file_replace(const char *name, StateFileWriter *write, const void *context,
                        Problem *problem)
{
    g_autofree char *draft_name = g_strconcat(name, ".new", NULL);
    g_autofree char *draft = host_path(draft_name);
    g_autofree char *path = host_path(name);

    unlink(draft);
    const int file = host_open(draft_name);
    FILE *out = file < 0 ? NULL : fdopen(file, "w");
    if (!out)
        return cannot_write(name, problem);

    const bool is_complete = write(out, context, problem);
    const bool has_failed = ferror(out);
    if (fclose(out) == 0 && is_complete && !has_failed && rename(draft, path) == 0)
        return true;
    if (is_complete)
        cannot_write(name, problem);
    unlink(draft);
    return false;
}
