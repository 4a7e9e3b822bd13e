/* Taking in the rows of a file: the last checks, then batches, then each row's verdict. */
#pragma once

#include "model/link.h"
#include "transfer/import.h"

typedef struct {
    int64_t line;
    Link *link;           /* a `created_at` of 0 is now */
    char *domain;         /* for a link without a key, or NULL */
    json_object *history; /* checked already, or NULL */
} IntakeRow;

typedef struct Intake Intake;
/* The first CSV_PREVIEW_LINKS links that are imported are copied to `sample`, which may be NULL. */
Intake *intake_new(const Import *import, GPtrArray *sample);
/* Takes over what `row` points to. This and the next two are false only if MySQL failed. */
bool intake_add(Intake *intake, IntakeRow row, Problem *problem);
/* For a row that gave no link. `code` may be NULL. */
bool intake_refuse(Intake *intake, int64_t line, const char *code, const Problem *refusal,
                   Problem *problem);
bool intake_finish(Intake *intake, Problem *problem);
void intake_free(Intake *intake);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Intake, intake_free)
