/* Clicks over time as SVG bars. Labels are HTML and widths are percentages, so that the text
 * keeps its size on any screen. */
#pragma once

#include "clicks/stats.h"
#include "pages/html.h"

/* With the same numbers in a folded table. Long ranges put several days in each bar. */
void chart_write(Page *page, const StatsList *periods, bool are_hours);
