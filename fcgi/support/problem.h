/* Why something could not be done: bad input or an outage. Broken invariants assert instead.
 * A function that can fail takes a Problem last, and fills it when it returns false or NULL. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    PROBLEM_NONE,
    PROBLEM_INVALID,
    PROBLEM_UNAUTHENTICATED,
    PROBLEM_FORBIDDEN,
    PROBLEM_NOT_FOUND,
    PROBLEM_WRONG_METHOD,
    PROBLEM_TAKEN,
    PROBLEM_TOO_LARGE,
    PROBLEM_TOO_MANY,
    PROBLEM_UNAVAILABLE,
    PROBLEM_INTERNAL,
} ProblemKind;

typedef struct {
    ProblemKind kind;
    int retry_seconds; /* for TOO_MANY and UNAVAILABLE; 0 reads as 1 */
    char field[32];    /* the input at fault, or "" */
    char detail[400];  /* valid UTF-8, fit to show; starts with "field: " where there is one */
} Problem;

/* Each returns false, so that a caller can write `return problem_set(...)`. */
bool problem_set(Problem *problem, ProblemKind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);
bool problem_in_field(Problem *problem, ProblemKind kind, const char *field, const char *format,
                      ...) G_GNUC_PRINTF(4, 5);
#define problem_invalid(problem, field, ...)                                                       \
    problem_in_field(problem, PROBLEM_INVALID, field, __VA_ARGS__)

/* The detail without its field's name, to show beside that field. */
const char *problem_cause(const Problem *problem);
int problem_status(const Problem *problem);
const char *status_phrase(int status);
