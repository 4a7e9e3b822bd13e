/* The checks on a visit that need MySQL or a password hash. */
#pragma once

#include "model/link_entry.h"

/* PROBLEM_UNAUTHENTICATED for a wrong password, and PROBLEM_TOO_MANY after too many. */
bool guard_check_password(const LinkEntry *entry, const char *password, const char *client_address,
                          Problem *problem);
/* Exact across workers and hosts. */
bool guard_take_click(const LinkEntry *entry, bool *was_taken, Problem *problem);
