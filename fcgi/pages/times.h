/* Times in the reader's own zone. Results live with the request; a time of 0 gives "". */
#pragma once

#include "pages/html.h"

/* "2 Jan 2027". */
const char *time_date(Page *page, Timestamp moment);
/* "2 Jan 2027, 09:41". */
const char *time_moment(Page *page, Timestamp moment);
/* The value of a datetime-local input. */
const char *time_to_input(Page *page, Timestamp moment);
/* What was typed into such an input, as RFC 3339. Blank stays "". */
const char *time_from_input(Request *request, const char *typed, const char *field,
                            Problem *problem);
/* "7 days", "12 hours" or "30 minutes". */
const char *time_span(Request *request, GTimeSpan span);

/* "2 Jan 2027" for the "2027-01-02" that statistics use. */
const char *time_day_label(Request *request, const char *day);
/* "2 Jan, 09:00" for their RFC 3339 hours, which are in the reader's zone already. */
const char *time_hour_label(Request *request, const char *hour);
