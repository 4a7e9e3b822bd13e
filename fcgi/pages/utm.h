/* The link form's campaign builder, which writes UTM parameters into the destination. */
#pragma once

#include "pages/html.h"

void utm_write_inputs(Page *page);
/* `url` with each posted parameter in place of any of that name; all else stays byte for byte. */
const char *utm_apply(Request *request, const char *url);
