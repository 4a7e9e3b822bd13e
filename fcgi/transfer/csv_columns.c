#include "transfer/csv_columns.h"

#include <inttypes.h>
#include <string.h>

/* Each field's headings as fold_heading() gives them, best first. */
static const struct {
    const char *name;
    const char *headings;
} fields[CSV_FIELD_COUNT] = {
    [CSV_URL] = {"url", "longurl destinationurl originalurl targeturl destination longlink "
                        "originallink destinationlink fullurl redirecturl redirectto url target "
                        "landingpage website webaddress link urls links"},
    [CSV_SHORT_URL] = {"short_url",
                       "shorturl shortlink shortenedurl shortenedlink bitlink tinyurl link short"},
    [CSV_CUSTOM_URL] = {"custom_url", "customurl customlink custombitlink custombitlinks"},
    [CSV_CODE] = {"code", "code shortcode keyword alias customalias slug customslug slashtag "
                          "backhalf shortid shortname path originalpath key"},
    [CSV_DOMAIN] = {"domain", "domain shortdomain"},
    [CSV_TITLE] = {"title", "title linktitle name description note notes"},
    [CSV_TAGS] = {"tags", "tags tag labels"},
    [CSV_CREATED_AT] = {"created_at", "createdat datecreated created createdon createddate "
                                      "creationdate dateadded timestamp date"},
    [CSV_EXPIRES_AT] = {"expires_at", "expiresat expires expireson expiry expirydate expiration "
                                      "expirationdate validuntil expirein"},
    [CSV_CLICKS] = {"clicks", "clicks totalclicks clickcount visits visitcount engagements "
                              "totalengagements hits"},
    [CSV_BOT_CLICKS] = {"bot_clicks", "botclicks"},
    [CSV_LAST_CLICKED_AT] = {"last_clicked_at", "lastclickedat lastclicked"},
    [CSV_IGNORE_CASE] = {"ignore_case", "ignorecase"},
    [CSV_CONTROLS] = {"controls", "controls"},
};

/* What the `columns` option says of each field: NULL for nothing, "" to leave it out. */
typedef struct {
    char *of_field[CSV_FIELD_COUNT];
} Choices;

static void choices_clear(Choices *choices)
{
    for (int field = 0; field < CSV_FIELD_COUNT; field++)
        g_free(choices->of_field[field]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Choices, choices_clear)

/* One row, read as if it were the header. */
typedef struct {
    CsvColumns columns;
    char delimiter;
    int score;   /* how many fields it names; 0 if the destination is not one of them */
    int doubled; /* a field whose heading it has twice, or CSV_NO_COLUMN */
} Candidate;

const char *csv_field_name(CsvField field)
{
    return fields[field].name;
}

const char *csv_column_use(const CsvColumns *columns, int column)
{
    for (int field = 0; field < CSV_FIELD_COUNT; field++) {
        if (columns->of_field[field] == column)
            return fields[field].name;
    }
    return "";
}

/* "Long URL" and "long_url (required)" are both "longurl". */
static char *fold_heading(const char *heading)
{
    GString *folded = g_string_new(NULL);
    for (; *heading && !(*heading == '(' && folded->len); heading = g_utf8_next_char(heading)) {
        const gunichar character = g_utf8_get_char(heading);
        if (g_unichar_isalnum(character))
            g_string_append_unichar(folded, g_unichar_tolower(character));
    }
    return g_string_free(folded, FALSE);
}

static bool parse_choices(const char *text, Choices *choices, Problem *problem)
{
    if (text && !g_utf8_validate(text, -1, NULL))
        return problem_invalid(problem, "columns", "is not valid UTF-8");
    g_auto(GStrv) pairs = g_strsplit(text ? text : "", ",", -1);

    for (char **pair = pairs; *pair; pair++) {
        g_auto(GStrv) sides = g_strsplit(g_strstrip(*pair), "=", 2);
        if (!sides[0])
            continue;
        int field = 0;
        while (field < CSV_FIELD_COUNT &&
               g_ascii_strcasecmp(g_strstrip(sides[0]), fields[field].name))
            field++;
        if (field == CSV_FIELD_COUNT || !sides[1])
            return problem_invalid(problem, "columns",
                                   "“%.60s” must be FIELD=HEADING or FIELD=NUMBER, where FIELD is "
                                   "url, code, short_url, custom_url, domain, title, tags, "
                                   "created_at, expires_at or clicks",
                                   *pair);
        g_free(choices->of_field[field]);
        choices->of_field[field] = g_strdup(g_strstrip(sides[1]));
    }
    return true;
}

static int chosen_number(const char *choice)
{
    guint64 number = 0;
    return choice && g_ascii_string_to_unsigned(choice, 10, 1, CSV_MAX_COLUMNS, &number, NULL)
               ? (int)number - 1
               : CSV_NO_COLUMN;
}

/* Gives `field` the free column that is headed `wanted`. */
static void claim(Candidate *candidate, CsvField field, GStrv folded, const char *wanted)
{
    CsvColumns *columns = &candidate->columns;
    if (columns->of_field[field] != CSV_NO_COLUMN || !*wanted)
        return;
    for (int column = 0; folded[column]; column++) {
        if (strcmp(folded[column], wanted) != 0 || *csv_column_use(columns, column))
            continue;
        if (columns->of_field[field] == CSV_NO_COLUMN)
            columns->of_field[field] = column;
        else
            candidate->doubled = (int)field;
    }
}

static void claim_chosen(Candidate *candidate, CsvField field, GStrv folded, const char *choice)
{
    g_autofree char *wanted = fold_heading(choice);
    if (chosen_number(choice) == CSV_NO_COLUMN)
        claim(candidate, field, folded, wanted);
    else if ((guint)chosen_number(choice) < g_strv_length(folded))
        candidate->columns.of_field[field] = chosen_number(choice);
}

static void map_headings(Candidate *candidate, const Choices *choices)
{
    CsvColumns *columns = &candidate->columns;
    g_auto(GStrv) folded = g_new0(char *, g_strv_length(columns->headings) + 1);

    for (int column = 0; columns->headings[column]; column++)
        folded[column] = fold_heading(columns->headings[column]);
    for (int field = 0; field < CSV_FIELD_COUNT; field++)
        columns->of_field[field] = CSV_NO_COLUMN;
    for (int field = 0; field < CSV_FIELD_COUNT; field++) {
        if (choices->of_field[field])
            claim_chosen(candidate, field, folded, choices->of_field[field]);
    }
    for (int field = 0; field < CSV_FIELD_COUNT; field++) {
        g_auto(GStrv) known =
            g_strsplit(choices->of_field[field] ? "" : fields[field].headings, " ", -1);
        for (char **heading = known; *heading; heading++)
            claim(candidate, field, folded, *heading);
    }
    /* Elsewhere than in Kutt's address,target and the YOURLS plugin's source,target,hits, an
     * address is a street's and a source a campaign's. */
    if (!choices->of_field[CSV_CODE] && g_strv_contains((const char *const *)folded, "target")) {
        claim(candidate, CSV_CODE, folded, "address");
        if (g_strv_contains((const char *const *)folded, "hits"))
            claim(candidate, CSV_CODE, folded, "source");
    }

    for (int field = 0; field < CSV_FIELD_COUNT; field++)
        candidate->score += columns->of_field[CSV_URL] != CSV_NO_COLUMN &&
                            columns->of_field[field] != CSV_NO_COLUMN;
}

static bool looks_like_a_url(const char *cell)
{
    return strstr(cell, "://") || (strchr(cell, '.') && !strchr(cell, ' '));
}

/* Where the destination's column is given by number, the file may have no header. */
static Candidate read_candidate(const CsvReader *reader, const Choices *choices)
{
    const bool is_link =
        looks_like_a_url(csv_reader_cell(reader, chosen_number(choices->of_field[CSV_URL])));
    Candidate candidate = {
        .columns = {.headings = g_new0(char *, reader->cells->len + 1),
                    .first_row = is_link ? reader->start : reader->lines.next},
        .delimiter = reader->delimiter,
        .doubled = CSV_NO_COLUMN,
    };
    for (guint i = 0; i < reader->cells->len; i++)
        candidate.columns.headings[i] = g_strdup(is_link ? "" : reader->cells->pdata[i]);
    map_headings(&candidate, choices);
    if (!*csv_reader_cell(reader, candidate.columns.of_field[CSV_URL]))
        candidate.score = 0;
    return candidate;
}

/* Of two delimiters that show as many fields, the right one splits the row further. */
static bool is_better(const Candidate *candidate, const Candidate *best)
{
    if (candidate->score != best->score || candidate->score == 0)
        return candidate->score > best->score;
    return candidate->delimiter != best->delimiter &&
           g_strv_length(candidate->columns.headings) > g_strv_length(best->columns.headings);
}

/* Returns whether it met bytes that are not text. */
static bool search_rows(CsvReader *reader, const Choices *choices, Candidate *best)
{
    bool has_other_bytes = false;

    line_reader_seek(&reader->lines, (LinePosition){0});
    for (int row = 0; row < CSV_HEADER_SEARCH_ROWS && csv_reader_next(reader); row++) {
        Candidate candidate = read_candidate(reader, choices);
        has_other_bytes |= reader->fault == CSV_ROW_NOT_UTF8;
        /* Every byte of UTF-16 that is not a letter folds away, which leaves the headings. */
        if (!memchr(reader->lines.text->str, '\0', reader->lines.text->len) &&
            is_better(&candidate, best)) {
            csv_columns_clear(&best->columns);
            *best = candidate;
        } else {
            csv_columns_clear(&candidate.columns);
        }
    }
    return has_other_bytes;
}

static const char *delimiters_to_try(const char *option, Problem *problem)
{
    if (!option || !*option)
        return ",;\t|";
    if (g_ascii_strcasecmp(option, "tab") == 0 || strcmp(option, "\\t") == 0)
        return "\t";
    if (!option[1] && *option != '"' && (g_ascii_ispunct(*option) || strchr(" \t", *option)))
        return option;
    problem_invalid(problem, "delimiter", "must be one punctuation mark, or the word tab");
    return NULL;
}

static bool explain_no_header(const Import *import, bool has_other_bytes, Problem *problem)
{
    g_autofree char *option = import_option_name(import, has_other_bytes ? "encoding" : "columns");

    if (has_other_bytes)
        return problem_invalid(problem, "encoding",
                               "the file is not UTF-8 text; set %s to the encoding that it was "
                               "saved in, such as utf-16 or windows-1252. A workbook must be saved "
                               "as CSV first",
                               option);
    return problem_invalid(problem, "columns",
                           "none of the first %d rows names a column of destinations, such as "
                           "“URL” or “Long URL”; add a header, or set %s to url=HEADING or "
                           "url=NUMBER",
                           CSV_HEADER_SEARCH_ROWS, option);
}

static bool check_mapping(const Import *import, const Candidate *best, const Choices *choices,
                          Problem *problem)
{
    g_autofree char *option = import_option_name(import, "columns");

    if (best->doubled != CSV_NO_COLUMN)
        return problem_invalid(problem, "columns",
                               "line %" PRId64
                               " has two columns headed “%.60s”; set %s to %s=NUMBER",
                               best->columns.first_row.line,
                               best->columns.headings[best->columns.of_field[best->doubled]],
                               option, fields[best->doubled].name);
    for (int field = 0; field < CSV_FIELD_COUNT; field++) {
        const char *choice = choices->of_field[field];
        if (choice && *choice && best->columns.of_field[field] == CSV_NO_COLUMN)
            return problem_invalid(problem, "columns", "the file has no column “%.60s” for %s",
                                   choice, fields[field].name);
    }
    return true;
}

bool csv_columns_find(const Import *import, CsvReader *reader, const CsvOptions *options,
                      CsvColumns *columns, Problem *problem)
{
    const char *delimiters = delimiters_to_try(options->delimiter, problem);
    g_auto(Choices) choices = {0};
    Candidate best = {0};
    bool has_other_bytes = false;

    if (!delimiters || !parse_choices(options->columns, &choices, problem))
        return false;
    for (; *delimiters; delimiters++) {
        reader->delimiter = *delimiters;
        has_other_bytes |= search_rows(reader, &choices, &best);
    }
    *columns = best.columns;
    if (!line_reader_check(&reader->lines, problem))
        return false;
    if (reader->lines.size == 0)
        return problem_invalid(problem, "file", "is empty");
    if (best.score == 0)
        return explain_no_header(import, has_other_bytes, problem);
    reader->delimiter = best.delimiter;
    line_reader_seek(&reader->lines, columns->first_row);
    return check_mapping(import, &best, &choices, problem);
}

void csv_columns_clear(CsvColumns *columns)
{
    g_clear_pointer(&columns->headings, g_strfreev);
}
