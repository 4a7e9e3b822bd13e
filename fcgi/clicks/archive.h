/* Moving history and breakdowns in and out, for imports and exports. Totals are not touched.
 * A link's history in JSON is an array of UTC days, and equal histories give equal text:
 *     [{"day": "2026-03-11", "clicks": {"02:15": 3}, "bot_clicks": {"02:00": 1},
 *       "referrers": {"example.org": 3}, "countries": {...}, "browsers": {...}, ...}] */
#pragma once

#include "clicks/journal.h"
#include "support/json.h"

/* History gathered in memory: a few hundred bytes for each link and day. */
typedef struct ClickImport ClickImport;
ClickImport *click_import_new(void);
/* Needs agents_load(). `generation` is ignored, and so is a time outside the years 1970 to 2199.
 * The referrer may be any text: what is not a URL counts as direct. Bots are counted apart. */
void click_import_add(ClickImport *import, const Click *click);
/* Adds nothing unless all of `history` is well formed. NULL is an empty history. */
bool click_import_add_json(ClickImport *import, const char *key, json_object *history,
                           Problem *problem);
/* Adds to what the links and their owners have. It joins the caller's transaction, which must have
 * written the links already, and can be repeated after a rollback. Unknown keys are skipped. */
bool click_import_write(ClickImport *import, Problem *problem);
void click_import_free(ClickImport *import);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClickImport, click_import_free)

/* Whether click_import_add_json() would take it. The problem names the field `history`. */
bool click_history_check(json_object *history, Problem *problem);

/* Reads the histories of a page of links in a few statements and in bounded memory. */
typedef struct ClickExport ClickExport;
/* `links` is an array of Link, borrowed until the export is freed. */
ClickExport *click_export_new(const GPtrArray *links, Problem *problem);
/* The history of links[index], which the caller releases; [] for none. Ask in rising order. */
json_object *click_export_history(ClickExport *export, size_t index, Problem *problem);
void click_export_free(ClickExport *export);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClickExport, click_export_free)
