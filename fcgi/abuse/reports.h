/* Visitors' reports of abusive links, and the queue in which admins decide on them. */
#pragma once

#include "model/report.h"

enum {
    REPORT_REASON_MAX_CHARACTERS = 1000,
    REPORT_PAGE_SIZE = 25,
};

/* `link` is a short URL of any of this site's domains, or a bare code. Throttled by address.
 * The fields at fault are "link" and "reason". */
bool report_submit(const char *link, const char *reason, const char *client_address,
                   Problem *problem);

typedef struct {
    GPtrArray *reports; /* of Report, the longest waiting first */
    char *next_cursor;  /* NULL at the end */
} ReportPage;

/* `cursor` may be NULL or "". */
bool reports_list(const char *cursor, ReportPage *page, Problem *problem);
void report_page_clear(ReportPage *page);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ReportPage, report_page_clear)

typedef enum {
    REPORT_DISMISS,
    REPORT_BAN_LINK,
    REPORT_BAN_OWNER, /* the link too; refused for an anonymous link */
} ReportDecision;

/* Carries the decision out, and takes the report off the queue. */
bool report_decide(int64_t id, ReportDecision decision, Problem *problem);
