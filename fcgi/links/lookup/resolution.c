#include "links/lookup/resolution.h"

#include "links/fields.h"
#include "links/lookup/entries.h"

#include <string.h>

enum {
    STEP_EXACT,
    STEP_LOWER_CASE,
    STEP_POINTED_TO,
    MAX_MARKS = 3, /* as in "(see s.example/menu/)." */
};

static void want(Resolution *resolution, char *key, uint8_t step)
{
    if (resolution->wanted != resolution->typed)
        g_free(resolution->wanted);
    resolution->wanted = key;
    resolution->step = step;
}

void resolution_start(Resolution *resolution, char *key)
{
    *resolution = (Resolution){.wanted = key, .typed = key, .step = STEP_EXACT};
}

static bool could_be_an_alias_in_other_case(const char *code)
{
    return strpbrk(code, G_CSET_A_2_Z) && link_alias_is_well_formed(code);
}

static void pass_over(Resolution *resolution)
{
    char *typed = resolution->typed;
    const char *code = link_key_code(typed);
    char *last = typed + strlen(typed) - 1;

    if (resolution->step == STEP_EXACT && could_be_an_alias_in_other_case(code)) {
        want(resolution, g_ascii_strdown(typed, -1), STEP_LOWER_CASE);
    } else if (resolution->step != STEP_POINTED_TO && last > code && strchr("/.,)", *last) &&
               resolution->marks_dropped++ < MAX_MARKS) {
        *last = '\0';
        want(resolution, typed, STEP_EXACT);
    } else {
        want(resolution, NULL, STEP_EXACT);
    }
}

void resolution_feed(Resolution *resolution, LinkEntry *entry)
{
    if (entry->kind == ENTRY_ABSENT || (resolution->step == STEP_LOWER_CASE && !entry->is_alias)) {
        pass_over(resolution);
    } else if (entry->kind == ENTRY_POINTER && resolution->step != STEP_POINTED_TO) {
        want(resolution, g_strdup(entry->location), STEP_POINTED_TO);
    } else {
        resolution->entry = entry->kind == ENTRY_LINK ? link_entry_ref(entry) : NULL;
        want(resolution, NULL, STEP_EXACT);
    }
}

bool resolution_finish(Resolution *resolution, Problem *problem)
{
    while (resolution->wanted) {
        g_autoptr(LinkEntry) entry = NULL;
        if (!entries_fetch((const char *const *)&resolution->wanted, 1, &entry, problem))
            return false;
        resolution_feed(resolution, entry);
    }
    return true;
}

void resolution_clear(Resolution *resolution)
{
    want(resolution, NULL, STEP_EXACT);
    g_clear_pointer(&resolution->typed, g_free);
    g_clear_pointer(&resolution->entry, link_entry_unref);
}
