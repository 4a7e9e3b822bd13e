/* Moments in time and their RFC 3339 form. */
#pragma once

#include "support/problem.h"

/* Microseconds since 1970 in UTC, as g_get_real_time() gives them. 0 is "not set". */
typedef int64_t Timestamp;

#define TIMESTAMP_YEAR_10000 (INT64_C(253402300800) * G_USEC_PER_SEC)

/* Requires a zone, since a time without one is ambiguous. */
bool timestamp_parse(const char *text, const char *field, Timestamp *moment, Problem *problem);
/* In UTC, with a fraction only where there is one. The caller frees it. */
char *timestamp_format(Timestamp moment);

/* On CLOCK_MONOTONIC, for pthread_cond_clockwait(). */
struct timespec deadline_after(GTimeSpan span);
