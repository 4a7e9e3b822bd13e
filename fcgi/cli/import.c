/* linklet import csv | jsonl | yourls */
#include "abuse/policy.h"
#include "accounts/users.h"
#include "cli/command.h"
#include "cli/import_report.h"
#include "transfer/csv_import.h"
#include "transfer/jsonl_import.h"
#include "transfer/line_reader.h"
#include "transfer/yourls_import.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TEXT_OPTION(name, slot, value, help)                                                       \
    {                                                                                              \
        name, 0, 0, G_OPTION_ARG_FILENAME, slot, help, value                                       \
    }
#define SWITCH_OPTION(name, slot, help)                                                            \
    {                                                                                              \
        name, 0, 0, G_OPTION_ARG_NONE, slot, help, NULL                                            \
    }

enum {
    YOURLS_TIMEOUT_SECONDS = 300,
    YOURLS_CONNECT_SECONDS = 10,
};

/* A process runs one command, so the options live as long as it does. */
static struct {
    char *owner;
    gboolean dry_run, verbose, ignore_case, verify, tls;
    CsvOptions csv;
    char *host, *socket, *user, *database, *prefix, *password_file, *tls_ca;
    int port;
    char *users, *cookie_key_file;
} given;

#define COMMON_OPTIONS                                                                             \
    TEXT_OPTION("owner", &given.owner, "NAME", "The account that gets the links (required)"),      \
        SWITCH_OPTION("dry-run", &given.dry_run, "Report what would happen, and store nothing"),   \
        SWITCH_OPTION("verbose", &given.verbose, "List every skipped row")
#define ENCODING_OPTION                                                                            \
    TEXT_OPTION("encoding", &given.csv.encoding, "NAME",                                           \
                "windows-1252, utf-16 or another, if the file is not UTF-8")
#define IGNORE_CASE_OPTION                                                                         \
    SWITCH_OPTION("ignore-case", &given.ignore_case,                                               \
                  "Import codes that do not clash as aliases, which work in any letter case")

static bool check_owner_given(Problem *problem)
{
    return given.owner || problem_set(problem, PROBLEM_INVALID, "--owner NAME is required");
}

static bool start(Import *import, Printer *printer, Problem *problem)
{
    printer_start(printer,
                  given.verify    ? REPORTING_COMPARISON
                  : given.dry_run ? REPORTING_DRY_RUN
                                  : REPORTING_IMPORT,
                  given.verbose);
    *import = (Import){
        .dry_run = given.dry_run, .ignore_case = given.ignore_case, .report = &printer->report};
    return check_owner_given(problem) && policy_refresh(problem) &&
           user_find_by_name(given.owner, &import->owner, problem);
}

/* The importers seek, so a pipe is copied first. */
static FILE *open_input(const char *path, Problem *problem)
{
    g_autoptr(FILE) file =
        strcmp(path, "-") == 0 ? fdopen(dup(STDIN_FILENO), "r") : fopen(path, "re");
    struct stat status;

    if (!file || fstat(fileno(file), &status) != 0 || S_ISDIR(status.st_mode)) {
        problem_set(problem, PROBLEM_INVALID, "cannot read %s: %s", path,
                    g_strerror(file ? EISDIR : errno));
        return NULL;
    }
    return given.csv.encoding || !S_ISREG(status.st_mode)
               ? text_file_copy(file, given.csv.encoding, problem)
               : g_steal_pointer(&file);
}

static void print_columns(const CsvPreview *preview)
{
    for (size_t i = 0; preview->headings && preview->headings[i]; i++)
        printf("column    %s: %s\n", preview->headings[i],
               *preview->fields[i] ? preview->fields[i] : "left out");
}

static bool import_csv(int argc, char **argv, Problem *problem)
{
    const GOptionEntry entries[] = {
        COMMON_OPTIONS,
        IGNORE_CASE_OPTION,
        ENCODING_OPTION,
        TEXT_OPTION("date-order", &given.csv.date_order, "dmy|mdy", "How to read 03/04/2026"),
        TEXT_OPTION("time-zone", &given.csv.time_zone, "ZONE",
                    "Of dates that name none (the owner's)"),
        TEXT_OPTION("delimiter", &given.csv.delimiter, "MARK",
                    "One character, or tab (as the header shows)"),
        TEXT_OPTION("domain", &given.csv.domain, "HOST", "Put every link on this domain"),
        TEXT_OPTION("columns", &given.csv.columns, "FIELD=HEADING,...",
                    "Choose columns by heading or number, as in url=Page,code=3"),
        {0},
    };
    Import import;
    Printer printer;

    if (!command_parse(&argc, &argv, "import csv FILE --owner NAME", entries, 1, 1, problem) ||
        !start(&import, &printer, problem))
        return false;

    g_autoptr(FILE) file = open_input(argv[1], problem);
    g_auto(CsvPreview) preview = {0};
    CsvOptions options = given.csv;
    options.encoding = NULL; /* the file is converted already */
    const bool has_finished = file && csv_import(&import, file, &options, &preview, problem);
    printer_pause(&printer);
    print_columns(&preview);
    return printer_finish(&printer, has_finished, problem);
}

static bool import_jsonl(int argc, char **argv, Problem *problem)
{
    const GOptionEntry entries[] = {COMMON_OPTIONS, ENCODING_OPTION, {0}};
    Import import;
    Printer printer;

    if (!command_parse(&argc, &argv, "import jsonl FILE --owner NAME", entries, 1, 1, problem) ||
        !start(&import, &printer, problem))
        return false;

    g_autoptr(FILE) file = open_input(argv[1], problem);
    return printer_finish(&printer, file && jsonl_import(&import, file, problem), problem);
}

/* Its first line. */
static char *read_secret_file(const char *path, Problem *problem)
{
    g_autoptr(GError) error = NULL;
    char *text = NULL;

    if (g_file_get_contents(strcmp(path, "-") == 0 ? "/dev/stdin" : path, &text, NULL, &error))
        text[strcspn(text, "\r\n")] = '\0';
    else
        problem_set(problem, PROBLEM_INVALID, "%s", error->message);
    return text;
}

static char *read_password(Problem *problem)
{
    if (given.password_file)
        return read_secret_file(given.password_file, problem);
    /* Many local accounts need none. */
    char *password = command_read_secret("Password of the YOURLS database: ", problem);
    return password ? password : g_strdup("");
}

static char *source_address(Problem *problem)
{
    if (given.socket && (given.port || (given.host && strcmp(given.host, "localhost") != 0))) {
        problem_set(problem, PROBLEM_INVALID, "give --socket, or --host and --port, but not both");
        return NULL;
    }
    if (given.socket)
        return g_canonicalize_filename(given.socket, NULL);
    if (!given.port)
        return g_strdup(given.host ? given.host : "/run/mysqld/mysqld.sock");

    const char *host = given.host ? given.host : "127.0.0.1";
    return strchr(host, ':') && *host != '[' ? g_strdup_printf("[%s]:%d", host, given.port)
                                             : g_strdup_printf("%s:%d", host, given.port);
}

static YourlsSource *open_source(Problem *problem)
{
    if (!given.database) {
        problem_set(problem, PROBLEM_INVALID, "--database NAME is required; it is YOURLS_DB_NAME");
        return NULL;
    }
    g_autofree char *address = source_address(problem);
    g_autofree char *password = address ? read_password(problem) : NULL;
    const DbServer server = {.address = address,
                             .user = given.user,
                             .password = password,
                             .database = given.database,
                             .tls = given.tls || given.tls_ca,
                             .tls_ca = given.tls_ca,
                             .connect_seconds = YOURLS_CONNECT_SECONDS,
                             .timeout_seconds = YOURLS_TIMEOUT_SECONDS};
    return password ? yourls_source_open(&server, given.prefix ? given.prefix : "yourls_", problem)
                    : NULL;
}

static bool bring_accounts(GStrv names, Problem *problem)
{
    g_autofree char *cookie_key = NULL;

    if (given.cookie_key_file && !*names)
        return problem_set(problem, PROBLEM_INVALID,
                           "--cookie-key-file needs --users, the names in $yourls_user_passwords");
    if (given.cookie_key_file && !(cookie_key = read_secret_file(given.cookie_key_file, problem)))
        return false;
    /* Tokens derived from no key could be worked out by anybody. */
    if (cookie_key && !*cookie_key)
        return problem_set(problem, PROBLEM_INVALID,
                           "%s must hold YOURLS_COOKIEKEY on its first line",
                           given.cookie_key_file);
    for (char **name = names; *name && !given.verify; name++) {
        g_autofree char *invite = NULL;
        if (!given.dry_run && !yourls_import_account(*name, cookie_key, &invite, problem))
            return false;
        printf("account   %s: %s%s\n", *name,
               given.dry_run ? "would be made unless it exists"
               : invite      ? "invite with "
                             : "it is here already",
               invite ? invite : "");
    }
    fflush(stdout);
    return true;
}

static GStrv user_names(void)
{
    g_auto(GStrv) parts = g_strsplit(given.users ? given.users : "", ",", -1);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();

    for (char **part = parts; *part; part++) {
        if (*g_strstrip(*part))
            g_strv_builder_add(names, *part);
    }
    return g_strv_builder_end(names);
}

static bool run_yourls(YourlsSource *source, Problem *problem)
{
    g_auto(GStrv) names = user_names();
    const YourlsOptions options = {.verify = given.verify,
                                   .time_zone = given.csv.time_zone,
                                   .planned_owners = (const char *const *)names};
    YourlsClicks clicks = {0};
    Import import;
    Printer printer;

    if (!bring_accounts(names, problem))
        return false;
    if (!start(&import, &printer, problem)) {
        if (problem->kind != PROBLEM_NOT_FOUND || !given.dry_run ||
            !g_strv_contains(options.planned_owners, given.owner))
            return false;
        g_strlcpy(import.owner.name, given.owner, sizeof import.owner.name);
    }

    const bool has_finished = yourls_import(&import, source, &options, &clicks, problem);
    printer_pause(&printer);
    if (!given.verify)
        printf("clicks    %" PRId64 " for the totals", clicks.counted);
    if (!given.verify && !given.dry_run)
        printf(", %" PRId64 " from the log for the history", clicks.logged);
    if (!given.verify)
        putchar('\n');
    return printer_finish(&printer, has_finished, problem);
}

static bool import_yourls(int argc, char **argv, Problem *problem)
{
    const GOptionEntry entries[] = {
        COMMON_OPTIONS,
        IGNORE_CASE_OPTION,
        SWITCH_OPTION("verify", &given.verify,
                      "Compare every link on both sides, and store nothing"),
        TEXT_OPTION("host", &given.host, "HOST", "YOURLS_DB_HOST"),
        {"port", 0, 0, G_OPTION_ARG_INT, &given.port, "Its port (3306)", "PORT"},
        TEXT_OPTION("socket", &given.socket, "PATH", "Or its socket (/run/mysqld/mysqld.sock)"),
        TEXT_OPTION("user", &given.user, "NAME", "YOURLS_DB_USER; it needs only SELECT"),
        TEXT_OPTION("password-file", &given.password_file, "FILE",
                    "Holds YOURLS_DB_PASS; otherwise it is asked for"),
        TEXT_OPTION("database", &given.database, "NAME", "YOURLS_DB_NAME (required)"),
        TEXT_OPTION("prefix", &given.prefix, "PREFIX", "YOURLS_DB_PREFIX (yourls_)"),
        SWITCH_OPTION("tls", &given.tls, "Require TLS, and verify the server's certificate"),
        TEXT_OPTION("tls-ca", &given.tls_ca, "FILE", "Verify it against this authority"),
        TEXT_OPTION("time-zone", &given.csv.time_zone, "ZONE",
                    "In which YOURLS wrote its times (UTC, as from 1.7.1)"),
        TEXT_OPTION("users", &given.users, "NAME,...",
                    "Make accounts for YOURLS's users, and print their invitations"),
        TEXT_OPTION("cookie-key-file", &given.cookie_key_file, "FILE",
                    "Holds YOURLS_COOKIEKEY, from which their API tokens are derived"),
        {0},
    };

    if (!command_parse(&argc, &argv, "import yourls --owner NAME --database NAME", entries, 0, 0,
                       problem) ||
        !check_owner_given(problem))
        return false;

    g_autoptr(YourlsSource) source = open_source(problem);
    return source && run_yourls(source, problem);
}

bool command_import(int argc, char **argv, Problem *problem)
{
    static const Subcommand subcommands[] = {
        {"csv", import_csv, "Import a spreadsheet, or an export of Bitly, Dub, Shlink or Linklet"},
        {"jsonl", import_jsonl, "Restore an export in JSON Lines, with its analytics"},
        {"yourls", import_yourls, "Import a live YOURLS database, or bring its news"},
        {0},
    };
    return command_dispatch(subcommands, argc, argv, problem);
}
