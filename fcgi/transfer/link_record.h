/* A link as JSON with everything that restores it: a line of an export, less its history. */
#pragma once

#include "model/link.h"
#include "transfer/import.h"

enum {
    LINK_RECORD_VERSION = 1,
};

/* Far above any real total, and far enough below 2^63 that an owner's sum cannot overflow. */
#define LINK_RECORD_MAX_CLICKS INT64_C(1000000000000)

json_object *link_record_write(const Link *link);
/* Adds those of the record's controls that are in use to `object`; none for a plain link. */
void link_record_put_controls(json_object *object, const Link *link);
/* Checks every field but the key, and may take fields out of `record`. Without a code the key is
 * NULL, and without a date `created_at` is 0. Warnings are reported for `line`. */
Link *link_record_read(const Import *import, json_object *record, int64_t line, Problem *problem);
