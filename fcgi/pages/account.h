/* The fields that the account page shares with invitations and registration. */
#pragma once

#include "pages/html.h"

/* The field `time_zone`. */
void account_write_time_zone(Page *page, const char *current);
/* The fields `password` and `password_again`, and the check that they agree. */
void account_write_new_password(Page *page, bool has_focus);
bool account_check_password_repeat(const Request *request, Problem *problem);
