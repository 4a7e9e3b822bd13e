/* The rules name fields as the API does, and pages show them in their readers' words. */
#pragma once

#include "server/request.h"

/* "expiry" for "expires_at". Any other name comes back as it is. */
const char *field_label(const char *name);
/* A problem's words, with a label for each field that is named before a colon. */
const char *with_field_labels(Request *request, const char *words);
