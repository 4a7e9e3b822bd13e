/* A row of the route table. The dispatcher enforces what the row says, so no handler can forget. */
#pragma once

#include "server/request.h"

/* Who may call. Pages answer in HTML under a strict Content-Security-Policy, and every POST to one
 * needs the form token. The rest answer problems as JSON. */
typedef enum {
    ACCESS_OPEN,        /* anybody; nobody is identified */
    ACCESS_KEY_READ,    /* any API key */
    ACCESS_KEY_WRITE,   /* a full key */
    ACCESS_KEY_CREATE,  /* a full key, or nobody while anonymous links are on */
    ACCESS_PAGE_PUBLIC, /* anybody; request->user is set if they are logged in */
    ACCESS_PAGE_OWNER,  /* others are sent to /-/login?next=PATH */
    ACCESS_PAGE_ADMIN,
} Access;

/* Where the handler runs. Each lane has its own threads, so that a crowd in one starves no other.
 */
typedef enum {
    LANE_GENERAL,
    LANE_LOOP,      /* on the event loop: small replies that touch no backend */
    LANE_PASSWORD,  /* hashes a password */
    LANE_BULK,      /* imports, exports and other long work; takes bodies up to the upload limit */
    LANE_CREATE,    /* requests that wait together share a commit */
    LANE_VISIT,     /* redirects that need MySQL */
    LANE_SLOW_BODY, /* any request whose body is large or still arriving */
    LANE_COUNT,
} Lane;

/* Builds the reply and returns true, or returns false with a problem for the dispatcher to show. */
typedef bool Handler(Request *request, Problem *problem);

struct Route {
    HttpMethod method;   /* HTTP_GET answers HEAD too */
    const char *pattern; /* with at most one {placeholder}, which is one path segment */
    Handler *handle;
    Access access;
    Lane lane;
};
