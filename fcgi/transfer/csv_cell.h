/* CSV cells that stay text in a spreadsheet and read back unchanged. */
#pragma once

#include <glib.h>

/* Appends one quoted cell, without a delimiter. An apostrophe guards what a spreadsheet would
 * take for a formula. NULL is an empty cell. */
void csv_cell_append(GString *out, const char *text);
/* The text of a cell that was guarded that way. It points into `cell`. */
const char *csv_cell_unguard(const char *cell);
