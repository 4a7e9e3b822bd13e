#include "transfer/report.h"

#include <inttypes.h>

/* A file's text must not reach a terminal as an escape sequence. Takes over `text`. */
static char *make_printable(char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *printable = g_string_new(NULL);

    g_free(text);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        g_string_append_unichar(printable, g_unichar_iscntrl(character) ? ' ' : character);
    }
    return g_string_free(printable, FALSE);
}

static char *describe_place(int64_t line, const char *code)
{
    if (!line)
        return g_strdup_printf("%.400s", code ? code : "");
    return code && *code ? g_strdup_printf("line %" PRId64 " (%.400s)", line, code)
                         : g_strdup_printf("line %" PRId64, line);
}

static void note_free(void *data)
{
    ImportNote *note = data;
    g_free(note->place);
    g_free(note->reason);
    g_free(note);
}

void report_add(ImportReport *report, ImportVerdict verdict, int64_t line, const char *code,
                const char *reason)
{
    report->counts[verdict]++;
    if (!reason)
        return;
    if (!report->notes[verdict])
        report->notes[verdict] = g_ptr_array_new_with_free_func(note_free);

    ImportNote *note = g_new(ImportNote, 1);
    *note = (ImportNote){.verdict = verdict,
                         .place = make_printable(describe_place(line, code)),
                         .reason = make_printable(g_strdup(reason))};
    if (report->on_note)
        report->on_note(note, report->context);
    if (report->notes[verdict]->len < REPORT_NOTES_KEPT)
        g_ptr_array_add(report->notes[verdict], note);
    else
        note_free(note);
}

void report_warn(ImportReport *report, int64_t line, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    report_add(report, VERDICT_WARNING, line, code, reason);
}

void report_progress(const ImportReport *report, const char *stage, int64_t done, int64_t total)
{
    if (report->on_progress)
        report->on_progress(stage, done, total, report->context);
}

const char *verdict_name(ImportVerdict verdict)
{
    static const char *const names[] = {
        [VERDICT_IMPORTED] = "imported", [VERDICT_UPDATED] = "updated",
        [VERDICT_SKIPPED] = "skipped",   [VERDICT_REFUSED] = "refused",
        [VERDICT_WARNING] = "warning",
    };
    return names[verdict];
}

void report_clear(ImportReport *report)
{
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        g_clear_pointer(&report->notes[verdict], g_ptr_array_unref);
}
