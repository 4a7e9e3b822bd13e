/* The fields that people set on a link, and the checks on each. Every interface hands them over
 * as a JSON object with the API's names, so that each rule exists once. */
#pragma once

#include "model/link.h"

enum {
    LINK_ALIAS_MAX_LENGTH = 100,
    LINK_TITLE_MAX_CHARACTERS = 500,
    LINK_TAG_MAX_CHARACTERS = 50,
    LINK_MAX_TAGS = 30,
    LINK_MAX_VIEWERS = 200,
    LINK_MAX_RULES = 50,
    LINK_RULE_URLS_MAX_BYTES = 65535, /* together, so that the link fits in a cache entry */
    LINK_PASSWORD_MAX_BYTES = 1024,
};

typedef enum {
    FIELDS_OF_NEW_LINK, /* passes over alias, domain, length and reuse, which creation reads */
    FIELDS_OF_EDIT,
    FIELDS_OF_IMPORT, /* what worked elsewhere stays valid: a past expiry, any harmless scheme */
} FieldsUse;

/* Sets url, title, tags, expires_at, starts_at, max_clicks, password, viewers, disabled,
 * fallback_url, forward_query, redirect_status and rules; null clears one. Unknown names are
 * refused. After a failure `link` is partly changed. */
bool link_fields_apply(Link *link, json_object *fields, FieldsUse use, Problem *problem);

/* Adds a field that came as text, from a form or the command line, with its proper type.
 * "" is null, tags and viewers are separated by commas and add up when repeated, switches are
 * true/false, 1/0, on/off or yes/no, and rules are JSON. */
bool link_fields_add_text(json_object *fields, const char *name, const char *text,
                          Problem *problem);

/* 1 to 100 of A-Z a-z 0-9 - _ */
bool link_alias_is_well_formed(const char *alias);

/* The link as the API shows it. */
json_object *link_to_json(const Link *link);
