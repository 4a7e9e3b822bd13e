/* Reading a YOURLS database, of any version from 1.4 on. It is never written to. */
#pragma once

#include "store/connection.h"

/* The columns of a page of links. Those that the schema lacks are NULL. */
enum {
    YOURLS_KEYWORD,
    YOURLS_URL,
    YOURLS_TITLE,
    YOURLS_CREATED, /* as YOURLS wrote it: "2026-01-02 03:04:05" */
    YOURLS_CLICKS,
    YOURLS_OWNER,       /* from AuthMgrPlus */
    YOURLS_EXPIRY_TYPE, /* this and the rest from the Expiry plugin: "clock" or "click" */
    YOURLS_EXPIRY_CLICKS,
    YOURLS_EXPIRY_START,
    YOURLS_EXPIRY_SECONDS,
    YOURLS_EXPIRY_FALLBACK,
};

/* The columns of a page of the click log. Visitors' addresses are not read. */
enum {
    YOURLS_CLICK_ID,
    YOURLS_CLICK_TIME,
    YOURLS_CLICK_KEYWORD,
    YOURLS_CLICK_REFERRER,
    YOURLS_CLICK_AGENT,
    YOURLS_CLICK_COUNTRY,
};

typedef struct {
    DbConnection *connection;
    char *name; /* where it is: the server, the database and the prefix */
    int64_t link_count;
    int64_t last_click_id; /* when it was opened; 0 without a log */
    bool is_from_before_utf8;
    char *links_sql;
    char *log_sql;
} YourlsSource;

YourlsSource *yourls_source_open(const DbServer *server, const char *prefix, Problem *problem);
/* In the order of their keywords. `after` is NULL for the first page. */
DbRows *yourls_source_links(YourlsSource *source, const char *after, int limit, Problem *problem);
/* In the order of their ids, up to `last_click_id`. */
DbRows *yourls_source_clicks(YourlsSource *source, int64_t after, int limit, Problem *problem);
void yourls_source_close(YourlsSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(YourlsSource, yourls_source_close)
