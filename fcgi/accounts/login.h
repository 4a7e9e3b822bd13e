/* Logging in, by password or on the web server's word. */
#pragma once

#include "model/user.h"

/* Marks a browser that has logged in before. Its attempts are counted apart, so that even a
 * stranger at the same address cannot lock the owner out. Logout leaves it in place. */
#define DEVICE_COOKIE "linklet_device"
#define DEVICE_COOKIE_LIFETIME (365 * G_TIME_SPAN_DAY)

typedef struct {
    const char *name;
    const char *password;
    const char *client_address;
    const char *device_token; /* the DEVICE_COOKIE, or NULL */
} LoginAttempt;

typedef struct {
    User user;
    char *session_token; /* for the session cookie */
    char *device_token;  /* for the DEVICE_COOKIE */
} Login;

/* A wrong name and a wrong password take equally long and give the same PROBLEM_UNAUTHENTICATED.
 * Also PROBLEM_TOO_MANY and, after the right password, PROBLEM_FORBIDDEN for a suspended account.
 */
bool login_by_password(const LoginAttempt *attempt, Login *login, Problem *problem);
/* The same check without a session, for a client that sends the password with each request. */
bool login_check_password(const LoginAttempt *attempt, User *user, Problem *problem);
/* Makes the account at its first login. PROBLEM_FORBIDDEN unless accounts.trust_remote_user. */
bool login_by_remote_user(const char *remote_user, Login *login, Problem *problem);
void login_clear(Login *login);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Login, login_clear)
