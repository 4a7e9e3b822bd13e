/* Dates as exports, spreadsheets and people write them. */
#pragma once

#include "support/timestamp.h"

typedef enum {
    DATE_ORDER_UNKNOWN,
    DATE_ORDER_DAY_FIRST,
    DATE_ORDER_MONTH_FIRST,
} DateOrder;

typedef enum {
    DATE_READ,
    DATE_AMBIGUOUS, /* like 03/04/2026, and the order is unknown */
    DATE_UNREADABLE,
} DateResult;

/* `zone` is for a date that names none. A date alone is the start of that day. */
DateResult date_read(const char *text, DateOrder order, GTimeZone *zone, Timestamp *moment);
/* The order that a date such as 25/04/2026 gives away. */
DateOrder date_order_shown(const char *text);
/* The zone with this IANA name. The field at fault is "time_zone". */
GTimeZone *date_zone_new(const char *name, Problem *problem);
