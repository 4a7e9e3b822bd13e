/* One-line logs. Control characters are replaced, so users' text cannot forge a line.
 * Never pass a password, key, session id or visitor's address. */
#pragma once

#include <glib.h>

/* Adds syslog to standard error, which spawn-fcgi may have closed. */
void log_use_syslog(void);
void log_info(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* A line equal to one of the last few is dropped for ten seconds, so an outage cannot flood. */
void log_error(const char *format, ...) G_GNUC_PRINTF(1, 2);
