/* Accounts: finding and making them, and what owners may change themselves. */
#pragma once

#include "model/user.h"

enum {
    USER_NAME_MAX_BYTES = 255,
};

/* Names ignore letter case. A missing account is PROBLEM_NOT_FOUND. */
bool user_find_by_name(const char *name, User *user, Problem *problem);
bool user_find_by_id(UserId id, User *user, Problem *problem);

/* With a NULL password the account waits for an invitation or for REMOTE_USER. The fields at fault
 * are "name" (PROBLEM_TAKEN if it is in use) and "password". */
bool user_create(const char *name, const char *password, bool is_admin, User *user,
                 Problem *problem);
/* user_create() for a visitor: throttled, and PROBLEM_FORBIDDEN unless registration is open. */
bool user_register(const char *name, const char *password, const char *client_address, User *user,
                   Problem *problem);
/* An IANA name such as Europe/Paris. The field is "time_zone". */
bool user_set_time_zone(UserId id, const char *time_zone, Problem *problem);
/* The zones to offer, sorted, with UTC first. The caller frees it. */
GStrv user_time_zones(void);

/* Neither suspended nor banned. */
bool user_is_active(const User *user);
/* PROBLEM_FORBIDDEN for an account that is not active. */
bool user_check_active(const User *user, Problem *problem);
/* The form in which names are compared, or NULL if no account could have this name. The caller
 * frees it. */
char *user_name_fold(const char *name);
