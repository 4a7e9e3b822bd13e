/* The reader's own tags, offered as they type. */
#pragma once

#include "pages/html.h"

#define TAG_SUGGESTIONS "tag-suggestions"

/* The caller frees it. */
GStrv tags_read(Request *request, Problem *problem);
void tags_write_suggestions(Page *page, GStrv tags);
