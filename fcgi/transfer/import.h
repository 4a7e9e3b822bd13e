/* What every import is told. */
#pragma once

#include "model/user.h"
#include "transfer/report.h"

typedef struct {
    User owner;
    bool dry_run;
    bool ignore_case; /* codes that clash with no other become aliases */
    /* From the browser. Messages then name the form's fields rather than command-line options,
     * and an owner who is no admin is held to all that their own new links are. */
    bool is_upload;
    Report *report;
} Import;
