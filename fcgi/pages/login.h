/* Logging a browser in. */
#pragma once

#include "pages/html.h"

/* Starts a session for someone who has just been identified, and sets its cookie. */
bool login_browser(Request *request, UserId id, Problem *problem);
/* Begins the small centred card of the pages that come before a login. */
Page login_begin_gate(Request *request, const char *title, const Problem *refusal,
                      bool posts_lead_away);
