/* Turns a click into the counts of a day. */
#include "clicks/visit.h"

#include "clicks/referrer.h"

static void count_breakdowns(const Visit *visit, ClickDay *day)
{
    char host[REFERRER_MAX_BYTES + 1];
    size_t length = MIN(visit->referrer_length, REFERRER_MAX_BYTES);
    for (size_t i = 0; i < length; i++)
        host[i] = g_ascii_tolower(visit->referrer_host[i]);
    host[length] = '\0';
    click_day_add_name(day, CLICK_REFERRER, length ? host : "Direct", 1);

    char country[3] = "";
    if (g_ascii_isalpha(visit->country[0]) && g_ascii_isalpha(visit->country[1]))
        for (size_t i = 0; i < 2; i++)
            country[i] = g_ascii_toupper(visit->country[i]);
    click_day_add_name(day, CLICK_COUNTRY, *country ? country : AGENT_UNKNOWN, 1);

    click_day_add_name(day, CLICK_BROWSER, visit->agent.browser, 1);
    click_day_add_name(day, CLICK_SYSTEM, visit->agent.system, 1);
    click_day_add_name(day, CLICK_DEVICE, visit->agent.device, 1);
}

ptrdiff_t visit_count(const Visit *visit, ClickDays *days)
{
    if (visit->at <= 0 || visit->at / G_TIME_SPAN_DAY > CLICK_LAST_DAY)
        return 0;
    ClickDay *day = click_days_at(days, (int32_t)(visit->at / G_TIME_SPAN_DAY));
    ptrdiff_t room_before = day->room ? (ptrdiff_t)day->room : -(ptrdiff_t)sizeof *day;
    click_day_add_quarter(day, visit->agent.is_bot ? CLICK_BOT_QUARTER : CLICK_QUARTER,
                          (int)(visit->at % G_TIME_SPAN_DAY / CLICK_QUARTER_SPAN), 1);
    if (!visit->agent.is_bot)
        count_breakdowns(visit, day);
    return (ptrdiff_t)day->room - room_before;
}
