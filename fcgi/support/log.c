#include "support/log.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <syslog.h>

enum {
    RECENT_LINES = 16,
    REPEAT_SECONDS = 10,
};

static bool uses_syslog;

void log_use_syslog(void)
{
    openlog("linklet", LOG_PID, LOG_DAEMON);
    uses_syslog = true;
}

static bool was_just_logged(const char *line)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct {
        guint hash;
        int64_t quiet_until;
    } recent[RECENT_LINES];

    const guint hash = g_str_hash(line);
    const int64_t now = g_get_monotonic_time();
    size_t oldest = 0;
    bool is_repeat = false;

    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < RECENT_LINES; i++) {
        is_repeat |= recent[i].hash == hash && now < recent[i].quiet_until;
        if (recent[i].quiet_until < recent[oldest].quiet_until)
            oldest = i;
    }
    if (!is_repeat) {
        recent[oldest].hash = hash;
        recent[oldest].quiet_until = now + REPEAT_SECONDS * G_TIME_SPAN_SECOND;
    }
    pthread_mutex_unlock(&lock);
    return is_repeat;
}

G_GNUC_PRINTF(2, 0)
static void write_line(int priority, const char *format, va_list values)
{
    g_autofree char *text = g_strdup_vprintf(format, values);
    if (priority == LOG_ERR && was_just_logged(text))
        return;

    for (char *byte = text; *byte; byte++) {
        if (g_ascii_iscntrl(*byte))
            *byte = '?';
    }
    if (uses_syslog)
        syslog(priority, "%s", text);
    /* Under systemd both would reach the journal. */
    if (!uses_syslog || !g_log_writer_is_journald(fileno(stderr)))
        (void)fprintf(stderr, "linklet: %s\n", text);
}

void log_info(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    write_line(LOG_INFO, format, values);
    va_end(values);
}

void log_error(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    write_line(LOG_ERR, format, values);
    va_end(values);
}
