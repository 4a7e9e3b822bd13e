/* A reply of yourls-api.php, and its four formats. */
#pragma once

#include "server/response.h"

typedef struct {
    int status;
    json_object *fields; /* text, numbers and objects of these, in YOURLS's order */
    char *simple;        /* all that format=simple shows; NULL is empty */
} YourlsReply;

void yourls_reply_clear(YourlsReply *reply);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(YourlsReply, yourls_reply_clear)

/* Sets the HTTP status, and repeats it as text in the named field. */
void yourls_reply_status(YourlsReply *reply, const char *name, int status);
/* Adds an empty object to `parent`, and returns it. */
json_object *yourls_nest(json_object *parent, const char *name);
/* YYYY-MM-DD HH:MM:SS, in UTC. */
void yourls_put_time(json_object *object, const char *name, Timestamp moment);

/* A field of the form or else of the query; NULL if absent. */
const char *yourls_parameter(const Request *request, const char *name);

/* Answers, and returns true, if JSONP is asked for under a name that could carry a script. */
bool yourls_refuse_callback(Request *request);
/* In the format that the request asks for. */
void yourls_reply_send(Request *request, YourlsReply *reply);
