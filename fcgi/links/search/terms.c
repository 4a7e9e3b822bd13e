#include "links/search/terms.h"

#include "store/link_index.h"
#include "support/secrets.h"

#include <string.h>

#define WORD_MARK "w"

enum {
    MAX_TERM_BYTES = 48,
    MAX_WORDS = 300,
    URL_DIGEST_BYTES = 9,
};

static char *term_new(const char *mark, const char *text, size_t length)
{
    if (length >= MAX_TERM_BYTES)
        length = g_utf8_find_prev_char(text, text + MAX_TERM_BYTES) - text;

    char *term = g_malloc(length + 2);
    term[0] = mark[0];
    *(char *)mempcpy(term + 1, text, length) = '\0';
    return term;
}

static char *fold_text(const char *text)
{
    /* In a URL, caf%C3%A9 is one word and a%20b two. */
    g_autofree char *unescaped = strchr(text, '%') ? g_uri_unescape_string(text, NULL) : NULL;
    if (unescaped && g_utf8_validate(unescaped, -1, NULL))
        text = unescaped;
    if (g_str_is_ascii(text))
        return g_ascii_strdown(text, -1);

    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *normal = g_utf8_normalize(valid, -1, G_NORMALIZE_NFKC);
    return g_utf8_casefold(normal, -1);
}

static bool is_in_word(const char *character)
{
    if ((unsigned char)*character < 0x80)
        return g_ascii_isalnum(*character);

    const gunichar code = g_utf8_get_char(character);
    return g_unichar_isalnum(code) || g_unichar_ismark(code);
}

static void add_words(GPtrArray *words, const char *text)
{
    g_autofree char *folded = fold_text(text);

    for (const char *start = folded; *start && words->len < MAX_WORDS;) {
        const char *end = start;
        while (is_in_word(end))
            end = g_utf8_next_char(end);
        if (end == start) {
            start = g_utf8_next_char(start);
            continue;
        }
        char *word = term_new(WORD_MARK, start, end - start);
        if (g_ptr_array_find_with_equal_func(words, word, g_str_equal, NULL))
            g_free(word);
        else
            g_ptr_array_add(words, word);
        start = end;
    }
}

GPtrArray *terms_of_text(const char *text)
{
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    add_words(words, text);
    return words;
}

GPtrArray *terms_of_link_text(const Link *link)
{
    GPtrArray *words = terms_of_text(link_key_code(link->key));
    add_words(words, link->title);
    add_words(words, link->url);
    return words;
}

bool term_is_indexed(const char *word_prefix)
{
    return !g_str_has_prefix(WORD_MARK "https", word_prefix);
}

static bool is_scheme_word(const char *word)
{
    return strcmp(word, WORD_MARK "https") == 0 || strcmp(word, WORD_MARK "http") == 0;
}

char *term_of_tag(const char *tag)
{
    g_autofree char *folded = link_tag_fold(tag);
    return term_new("t", folded, strlen(folded));
}

char *term_of_url(const char *url)
{
    const Digest digest = digest_plain(url, strlen(url));
    g_autofree char *text = g_base64_encode(digest.bytes, URL_DIGEST_BYTES);
    return term_new("u", text, strlen(text));
}

const char *term_of_state(LinkState state)
{
    static const char *const terms[LINK_DELETED + 1] = {
        [LINK_SCHEDULED] = "s:starts",
        [LINK_ENDED] = "s:ends",
        [LINK_DISABLED] = "s:disabled",
        [LINK_BANNED] = "s:banned",
    };
    return terms[state];
}

static void add_term(GArray *terms, const Link *link, char *term)
{
    g_array_append_vals(terms, &(LinkTerm){link->owner_id, term, link->created_at, link->key}, 1);
}

static void add_state_term(GArray *terms, const Link *link, LinkState state, bool applies)
{
    if (applies)
        add_term(terms, link, g_strdup(term_of_state(state)));
}

Timestamp terms_idle_at(const Link *link)
{
    return link->controls.fallback_url ? link->deleted_at : link_ends_at(link);
}

void terms_collect(const Link *link, GArray *terms)
{
    const Timestamp idle_at = terms_idle_at(link);

    if (link->kind == LINK_POINTER || link_is_purged(link))
        return;
    g_array_append_vals(terms,
                        &(LinkTerm){OWNER_ANY, g_strdup(TERM_ALL), link->created_at, link->key}, 1);
    if (idle_at)
        g_array_append_vals(terms, &(LinkTerm){OWNER_ANY, g_strdup(TERM_ENDS), idle_at, link->key},
                            1);
    if (link->deleted_at)
        return;

    g_autoptr(GPtrArray) words = terms_of_link_text(link);
    for (guint i = 0; i < words->len; i++) {
        if (!is_scheme_word(words->pdata[i]))
            add_term(terms, link, g_steal_pointer(&words->pdata[i]));
    }
    for (GStrv tag = link->tags; *tag; tag++)
        add_term(terms, link, term_of_tag(*tag));
    add_term(terms, link, term_of_url(link->url));
    add_state_term(terms, link, LINK_SCHEDULED, link->controls.starts_at);
    add_state_term(terms, link, LINK_ENDED, link_ends_at(link));
    add_state_term(terms, link, LINK_DISABLED, link->controls.disabled);
    add_state_term(terms, link, LINK_BANNED, link->controls.banned);
}
