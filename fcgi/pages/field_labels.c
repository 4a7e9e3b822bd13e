#include "pages/field_labels.h"

#include <string.h>

static const struct {
    const char *name;
    const char *label;
} labels[] = {
    {"url", "destination"},
    {"short_url", "short link"},
    {"custom_url", "custom link"},
    {"fallback_url", "fallback"},
    {"created_at", "date created"},
    {"starts_at", "start"},
    {"expires_at", "expiry"},
    {"last_clicked_at", "last click"},
    {"bot_clicks", "bots"},
    {"max_clicks", "click limit"},
    {"ignore_case", "any letter case"},
    {"new_owner", "new owner"},
    {"q", "search"},
    {"tz", "time zone"},
    {"cursor", "page"},
};

const char *field_label(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++)
        if (strcmp(labels[i].name, name) == 0)
            return labels[i].label;
    return name;
}

const char *with_field_labels(Request *request, const char *words)
{
    g_auto(GStrv) parts = g_strsplit(words, ": ", -1);
    GString *text = g_string_new(NULL);
    for (char **part = parts; *part; part++) {
        g_string_append(text, part[1] ? field_label(*part) : *part);
        g_string_append(text, part[1] ? ": " : "");
    }
    return request_keep(request, g_string_free(text, false));
}
