/* Reading a list of hosts. A line gives all of its hosts or none: one that is only partly
 * understood, such as a sentence or a URL with a path, could block a whole innocent site. */
#include "abuse/hosts_file.h"

#include "abuse/host_list_file.h"
#include "links/destination_host.h"
#include "support/byte_order_mark.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define NO_BREAK_SPACE "\xC2\xA0"
/* White space, what a spreadsheet puts round cells, and the mark that ends a DOS file. */
#define SEPARATORS " \t\f\v,;\"\x1A"

enum {
    QUOTED_CHARACTERS = 60,
};

typedef struct {
    GArray *hashes;
    HostsFileReport *report;
    int64_t line_number;
} Reader;

static void skip_line(Reader *reader, const char *word, const char *cause)
{
    const int64_t index = reader->report->skipped_lines++;
    if (index >= HOSTS_FILE_EXAMPLES)
        return;
    g_autofree char *start = g_strndup(word, QUOTED_CHARACTERS);
    g_autofree char *shown = g_strescape(start, NULL);
    g_snprintf(reader->report->examples[index], sizeof reader->report->examples[index],
               "line %" PRId64 ": \"%s\" %s", reader->line_number, shown, cause);
}

/* With a zone, as in fe80::1%lo0. */
static bool is_address(const char *word)
{
    if (!g_ascii_isdigit(*word) && !strchr(word, ':'))
        return false;
    g_autofree char *bare = g_strndup(word, strcspn(word, "%"));
    return g_hostname_is_ip_address(bare);
}

/* What a hosts file says of the machine itself. */
static bool is_boilerplate(const char *host)
{
    static const char *const names[] = {"localhost", "localhost.localdomain",
                                        "local",     "broadcasthost",
                                        "0.0.0.0",   "127.0.0.1",
                                        "::",        "::1",
                                        NULL};
    return g_strv_contains(names, host) || (g_str_has_prefix(host, "ip6-") && !strchr(host, '.'));
}

/* Other ways to write "this host and all below it": *.host, .host, ||host^ and https://host/. */
static char *strip_decoration(char *word)
{
    static const char *const prefixes[] = {"*.", ".", "||", "http://", "https://"};
    char *last = word + strlen(word) - 1;

    if (*last == '^' || *last == '/')
        *last = '\0';
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_ascii_strncasecmp(word, prefixes[i], strlen(prefixes[i])) == 0)
            return word + strlen(prefixes[i]);
    return word;
}

/* Returns why the word is no host, or NULL. */
static const char *add_host(Reader *reader, char *word)
{
    const char *name = strip_decoration(word);
    const char *cause = "has a path, and only whole hosts can be blocked";
    g_autofree char *host = strchr(name, '/') ? NULL : host_name_canonical(name, &cause);

    if (!host)
        return cause;
    if (is_boilerplate(host))
        return NULL;
    /* A heading such as "Name" would block a whole top-level domain. */
    if (!strpbrk(host, ".:"))
        return "has no dot";
    const HostHash hash = host_hash(host);
    g_array_append_val(reader->hashes, hash);
    return NULL;
}

/* A # inside a word starts a comment in a hosts file, but "host##.ad" hides part of a page. */
static void cut_comment(char *line)
{
    char *start = line + strspn(line, " \t\"");
    char *mark = strchr(line, '#');

    if (*start == '!' || *start == ';')
        *start = '\0';
    else if (mark && (mark == line || strchr(SEPARATORS, mark[-1]) || !mark[1] ||
                      !strchr("#@?$%", mark[1])))
        *mark = '\0';
}

static void read_line(Reader *reader, GString *line)
{
    if (!g_str_is_ascii(line->str)) {
        g_string_replace(line, BYTE_ORDER_MARK, "", 0);
        g_string_replace(line, NO_BREAK_SPACE, " ", 0);
    }
    cut_comment(line->str);

    char *rest;
    char *word = strtok_r(line->str, SEPARATORS, &rest);
    /* An address before names is where they are sent; alone, it is the thing to block. */
    if (word && rest[strspn(rest, SEPARATORS)] && is_address(word))
        word = strtok_r(NULL, SEPARATORS, &rest);

    const guint count_before = reader->hashes->len;
    for (; word; word = strtok_r(NULL, SEPARATORS, &rest)) {
        const char *cause = add_host(reader, word);
        if (cause) {
            g_array_set_size(reader->hashes, count_before);
            skip_line(reader, word, cause);
            return;
        }
    }
}

/* Up to a CR, an LF or both, keeping one byte more than a line may have. False at the end. */
static bool next_line(FILE *file, GString *line)
{
    int byte;

    g_string_truncate(line, 0);
    while ((byte = getc_unlocked(file)) != EOF && byte != '\n' && byte != '\r') {
        if (line->len <= HOSTS_FILE_MAX_LINE_BYTES)
            g_string_append_c(line, byte);
        if (byte == '\0')
            return true;
    }
    if (byte == '\r' && (byte = getc_unlocked(file)) != '\n')
        ungetc(byte, file);
    return byte != EOF || line->len > 0;
}

static bool read_lines(Reader *reader, FILE *file, Problem *problem)
{
    g_autoptr(GString) line = g_string_new(NULL);

    while (next_line(file, line)) {
        reader->line_number++;
        if (strlen(line->str) != line->len)
            return problem_invalid(problem, "file",
                                   "line %" PRId64 " holds a NUL byte; if the file is UTF-16 or "
                                   "compressed, save it as plain UTF-8 text",
                                   reader->line_number);
        if (line->len > HOSTS_FILE_MAX_LINE_BYTES)
            skip_line(reader, line->str, "starts a line that is too long");
        else
            read_line(reader, line);
        if (reader->hashes->len > HOSTS_FILE_MAX_HOSTS)
            return problem_in_field(problem, PROBLEM_TOO_LARGE, "file",
                                    "has more than %d hosts; split it into several lists",
                                    HOSTS_FILE_MAX_HOSTS);
    }
    return !ferror(file) || problem_invalid(problem, "file", "%s", g_strerror(errno));
}

static void sort_and_drop_repeats(GArray *array)
{
    HostHash *hashes = (HostHash *)array->data;
    guint kept = 1;

    qsort(hashes, array->len, sizeof *hashes, host_hash_compare);
    for (guint i = 1; i < array->len; i++)
        if (host_hash_compare(&hashes[i], &hashes[kept - 1]) != 0)
            hashes[kept++] = hashes[i];
    g_array_set_size(array, kept);
}

GArray *hosts_file_read(FILE *file, HostsFileReport *report, Problem *problem)
{
    g_autoptr(GArray) hashes = g_array_new(FALSE, FALSE, sizeof(HostHash));

    *report = (HostsFileReport){0};
    if (!read_lines(&(Reader){hashes, report, 0}, file, problem))
        return NULL;
    /* Most likely a failed download, which must not empty the list that it would replace. */
    if (hashes->len == 0) {
        problem_invalid(problem, "file", "holds no host%s%s", report->skipped_lines ? "; " : "",
                        report->examples[0]);
        return NULL;
    }
    sort_and_drop_repeats(hashes);
    report->hosts = hashes->len;
    return g_steal_pointer(&hashes);
}
