/* What makes a link more than a plain redirect. All zeroes is a plain link. */
#pragma once

#include "model/user.h"
#include "support/json.h"

typedef struct {
    UserId id; /* decides, so that a later account of the same name gets nothing */
    char *name;
} LinkViewer;

/* A visitor matches when every condition that is set holds. The first match wins; if it has a
 * weight, one of the matching weighted rules is drawn in proportion to the weights. */
typedef struct {
    char *url;
    char *device;   /* mobile, tablet, desktop, ios, android, windows, macos or linux */
    char *language; /* a lower-case tag: "pt" matches pt-BR too */
    char *country;  /* two capitals */
    int64_t weight;
} LinkRule;

typedef struct {
    Timestamp starts_at;
    Timestamp used_up_at; /* when the click limit was reached */
    int64_t max_clicks;
    bool disabled;
    bool banned; /* by an admin; the owner cannot lift it */
    bool forward_query;
    int redirect_status; /* 0 is 302 */
    char *password_hash;
    char *fallback_url;
    bool is_private; /* only the owner and the viewers may follow */
    LinkViewer *viewers;
    size_t viewer_count;
    LinkRule *rules;
    size_t rule_count;
} LinkControls;

void link_controls_clear(LinkControls *controls);
void link_controls_clear_viewers(LinkControls *controls);
void link_controls_clear_rules(LinkControls *controls);

/* The form kept in MySQL and Memcached; NULL for a plain link. The caller frees it. */
char *link_controls_encode(const LinkControls *controls);
/* False if the text is not such a form. */
bool link_controls_decode(const char *text, LinkControls *controls);
json_object *link_rules_to_json(const LinkControls *controls);
