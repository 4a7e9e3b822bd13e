#include "transfer/csv_cell.h"

#include <stdbool.h>
#include <string.h>

/* Text that already looks guarded is guarded again, so that one apostrophe can always come off. */
static bool needs_guard(const char *text)
{
    const char first = text[strspn(text, "' ")];
    return first && strchr("=+-@\t\r\n", first);
}

void csv_cell_append(GString *out, const char *text)
{
    g_string_append(out, text && needs_guard(text) ? "\"'" : "\"");
    for (; text && *text; text++) {
        if (*text == '"')
            g_string_append_c(out, '"');
        g_string_append_c(out, *text);
    }
    g_string_append_c(out, '"');
}

const char *csv_cell_unguard(const char *cell)
{
    return cell + (cell[0] == '\'' && needs_guard(cell));
}
