/* The checks that all importers share. */
#include "transfer/import.h"

#include "links/codes/codes.h"
#include "links/destination.h"
#include "links/fields.h"
#include "support/secrets.h"

#include <string.h>

bool import_is_restricted(const Import *import)
{
    return import->is_upload && !import->owner.is_admin;
}

char *import_option_name(const Import *import, const char *field)
{
    if (!import->is_upload)
        return g_strdelimit(g_strconcat("--", field, NULL), "_", '-');
    return g_strdelimit(g_strdup_printf("“%c%s”", g_ascii_toupper(*field), field + 1), "_", ' ');
}

/* A browser removes these before it asks. */
static bool has_dot_segment(const char *code)
{
    if (!strchr(code, '.'))
        return false;
    g_autofree char *path = g_strconcat("/", code, "/", NULL);
    return strstr(path, "/./") || strstr(path, "/../");
}

bool import_check_code(const Import *import, const char *code, Problem *problem)
{
    const bool is_restricted = import_is_restricted(import);
    /* Without a key, a GET of /links or below it is free for a link that was printed before the
     * move. Only the address that restores a link answers no GET. */
    const bool is_spared = !is_restricted && g_ascii_strcasecmp(code, "links") == 0;

    if (!link_code_is_possible(code))
        return problem_invalid(problem, "code",
                               "must be 1 to %d bytes of UTF-8 without control characters, and "
                               "may not start with -/",
                               LINK_CODE_MAX_BYTES);
    if ((code_is_reserved(code) && !is_spared) ||
        (g_str_has_prefix(code, "links/") &&
         g_regex_match_simple("^links/[^/]+/restore$", code, 0, 0)))
        return problem_invalid(problem, "code", "clashes with an address of Linklet's own");
    if (has_dot_segment(code))
        return problem_invalid(problem, "code", "has . or .. for a part, which browsers remove");
    /* "menu." would catch the visitors of somebody else's "menu". */
    if (is_restricted && !link_alias_is_well_formed(code))
        return problem_invalid(problem, "code",
                               "must be 1 to %d of A-Z a-z 0-9 - _; an admin can import others",
                               LINK_ALIAS_MAX_LENGTH);
    return true;
}

static bool is_own_address(const Link *link)
{
    g_autofree char *own = link->key ? link_key_short_url(link->key) : NULL;
    return own && strcmp(strstr(own, "://"), strstr(link->url, "://")) == 0;
}

bool import_apply_with_chain(Link *link, json_object *fields, bool *is_chained, Problem *problem)
{
    *is_chained = false;
    if (link_fields_apply(link, fields, FIELDS_OF_IMPORT, problem))
        return true;
    if (strcmp(problem->field, "url") != 0 ||
        strcmp(problem_cause(problem), DESTINATION_LOOP_CAUSE) != 0)
        return false;

    g_autofree char *url = g_strstrip(g_strdup(json_get_text(fields, "url")));
    if (g_ascii_strncasecmp(url, "http://", strlen("http://")) != 0 &&
        g_ascii_strncasecmp(url, "https://", strlen("https://")) != 0)
        return false;
    /* A destination that the link has already is not checked again. */
    json_put_text(fields, "url", url);
    g_free(link->url);
    link->url = g_steal_pointer(&url);
    *is_chained = true;
    return is_own_address(link) ? problem_invalid(problem, "url", "is this link's own address")
                                : link_fields_apply(link, fields, FIELDS_OF_IMPORT, problem);
}

char *import_title(const char *text, bool *was_cut)
{
    GString *title = g_string_sized_new(strlen(text));
    bool follows_control = false;

    for (int count = 0; *text && count < LINK_TITLE_MAX_CHARACTERS;) {
        const char *next = g_utf8_next_char(text);
        const bool is_control = g_unichar_iscntrl(g_utf8_get_char(text));
        if (!is_control)
            g_string_append_len(title, text, next - text);
        else if (!follows_control)
            g_string_append_c(title, ' ');
        count += !is_control || !follows_control;
        follows_control = is_control;
        text = next;
    }
    *was_cut = *text != '\0';
    return g_string_free(title, FALSE);
}

bool import_can_pass_over(const Problem *problem)
{
    return problem->kind != PROBLEM_UNAVAILABLE && problem->kind != PROBLEM_INTERNAL;
}

gpointer import_fingerprint(const char *text)
{
    const Digest digest = digest_plain(text, strlen(text));
    gpointer fingerprint = NULL;
    memcpy(&fingerprint, digest.bytes, sizeof fingerprint);
    return fingerprint;
}
