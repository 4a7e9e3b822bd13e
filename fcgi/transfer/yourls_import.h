/* Importing a live YOURLS database, as often as one likes. */
#pragma once

#include "store/yourls_source.h"
#include "transfer/import.h"

typedef struct {
    /* Writes nothing. A link that is the same on both sides counts as skipped, and any other as
     * refused. */
    bool verify;
    const char *time_zone; /* in which YOURLS wrote its times; NULL for UTC */
    /* Accounts that a dry run takes to exist, since the real run will make them. May be NULL. */
    const char *const *planned_owners;
} YourlsOptions;

typedef struct {
    int64_t counted; /* added to totals, from the links' counters */
    int64_t logged;  /* added to history, from the log */
} YourlsClicks;

/* False if either database fails; the report and `clicks` then cover what was done. */
bool yourls_import(const Import *import, YourlsSource *source, const YourlsOptions *options,
                   YourlsClicks *clicks, Problem *problem);

/* Makes the account of a YOURLS user unless it exists, and gives it that user's API tokens unless
 * `cookie_key` is NULL. `invite` is set to a new account's link, which the caller frees. */
bool yourls_import_account(const char *name, const char *cookie_key, char **invite,
                           Problem *problem);
