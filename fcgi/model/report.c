#include "model/report.h"

void report_free(Report *report)
{
    if (!report)
        return;
    g_free(report->key);
    g_free(report->reasons);
    g_clear_pointer(&report->link, link_free);
    g_free(report->owner_name);
    g_free(report);
}
