/* linklet setup: from nothing to a database, its account, the settings and the first admin. */

#include "cli/command.h"

#include "accounts/keys.h"
#include "accounts/users.h"
#include "service/backends.h"
#include "store/migrations.h"
#include "store/provision.h"
#include "support/secrets.h"
#include "support/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MYSQL_SECONDS = 30,
    ADMIN_PASSWORD_LENGTH = 20,
    PREFIX_LENGTH = 8,
};

typedef struct {
    char *base_url;
    char *mysql_host;
    char *mysql_admin;
    char *mysql_user;
    char *database;
    gboolean is_existing;
    char *memcached;
    char *state_dir;
    char *run_as;
    char *admin;
} Answers;

static void answers_clear(Answers *answers)
{
    char *texts[] = {answers->base_url,   answers->mysql_host, answers->mysql_admin,
                     answers->mysql_user, answers->database,   answers->memcached,
                     answers->state_dir,  answers->run_as,     answers->admin};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Answers, answers_clear)

static bool parse_options(int argc, char **argv, Answers *answers, Problem *problem)
{
    /* FILENAME takes the bytes as they are, in any locale. */
    const GOptionArg text = G_OPTION_ARG_FILENAME;
    const GOptionEntry options[] = {
        {"base-url", 0, 0, text, &answers->base_url, "What short links start with", "URL"},
        {"mysql-host", 0, 0, text, &answers->mysql_host, "MySQL's socket or host:port", "ADDRESS"},
        {"mysql-admin", 0, 0, text, &answers->mysql_admin,
         "The MySQL account that makes the database (root)", "NAME"},
        {"database", 0, 0, text, &answers->database, "The database (linklet)", "NAME"},
        {"mysql-user", 0, 0, text, &answers->mysql_user, "Its account (linklet)", "NAME"},
        {"existing", 0, 0, G_OPTION_ARG_NONE, &answers->is_existing,
         "The database and its account exist; ask for its password", NULL},
        {"memcached", 0, 0, text, &answers->memcached, "Memcached's socket or host:port, or none",
         "ADDRESS"},
        {"state-dir", 0, 0, text, &answers->state_dir, "The folder for the click journal", "PATH"},
        {"run-as", 0, 0, text, &answers->run_as, "For root: the workers' system user (linklet)",
         "USER"},
        {"admin", 0, 0, text, &answers->admin, "The first Linklet account (admin)", "NAME"},
        {0},
    };
    return command_parse(&argc, &argv, "setup", options, 0, 0, problem);
}

/* Fills in what no option gave: by the question on a terminal, or else with `usual`. */
static void settle(char **answer, const char *question, const char *usual)
{
    char line[1024] = "";

    if (*answer)
        return;
    if (question && isatty(STDIN_FILENO)) {
        fprintf(stderr, *usual ? "%s [%s]: " : "%s: ", question, usual);
        if (!fgets(line, sizeof line, stdin))
            line[0] = '\0';
    }
    *answer = g_strdup(*g_strstrip(line) ? line : usual);
}

static bool interview(Answers *answers, Problem *problem)
{
    settle(&answers->base_url, "Address of the site, such as https://s.example", "");
    if (!*answers->base_url)
        return problem_invalid(problem, "--base-url", "is required, as in https://s.example");
    settle(&answers->mysql_host, "MySQL's socket or host:port", "/run/mysqld/mysqld.sock");
    settle(&answers->mysql_admin, answers->is_existing ? NULL : "MySQL's administrator", "root");
    settle(&answers->database, "Database", "linklet");
    settle(&answers->mysql_user, "The database's own account", "linklet");
    settle(&answers->memcached, "Memcached's socket or host:port, or none", "127.0.0.1:11211");
    settle(&answers->state_dir, NULL, geteuid() == 0 ? "/var/lib/linklet" : "state");
    settle(&answers->run_as, NULL, "linklet");
    return true;
}

/* `make bundle` puts the rules beside the program, for hosts that lack the package. */
static char *bundled_rules_setting(void)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *rules = program ? g_canonicalize_filename("../regexes.yaml", program) : NULL;

    if (!rules || !g_file_test(rules, G_FILE_TEST_EXISTS))
        return g_strdup("");
    return g_strdup_printf("\n[clicks]\nuser_agent_rules = %s\n", rules);
}

/* Only what differs between installs, so that the rest follows the defaults of later versions. */
static char *compose_settings(const Answers *answers, const char *mysql_password)
{
    g_autofree char *secret = secret_token();
    g_autofree char *rules = bundled_rules_setting();
    /* Installs that share a Memcached must not share a prefix. */
    g_autofree char *prefix = secret_token();

    prefix[PREFIX_LENGTH] = '\0';
    return g_strdup_printf(
        "# share/linklet/linklet.conf describes every setting. Keep this file private.\n\n"
        "[site]\nbase_url = %s\nsecret = %s\nstate_dir = %s\n\n"
        "[mysql]\nhosts = %s\ndatabase = %s\nuser = %s\npassword = %s\n\n"
        "[memcached]\nservers = %s\nprefix = %s\n%s",
        answers->base_url, secret, answers->state_dir, answers->mysql_host, answers->database,
        answers->mysql_user, mysql_password,
        g_str_equal(answers->memcached, "none") ? "" : answers->memcached, prefix, rules);
}

static bool fail_on_file(const char *path, Problem *problem)
{
    return problem_set(problem, PROBLEM_INVALID, "cannot write %s: %s", path, g_strerror(errno));
}

/* The workers' user may read the settings, and owns the state folder. */
static bool write_files(const char *path, const char *text, const char *run_as, Problem *problem)
{
    const bool is_root = geteuid() == 0;
    const struct passwd *workers = is_root ? getpwnam(run_as) : NULL;
    const char *state_dir = settings->site.state_dir;
    g_autofree char *folder = g_path_get_dirname(path);

    if (is_root && !workers)
        return problem_invalid(problem, "--run-as",
                               "there is no system user %s; name another, or run "
                               "`systemd-sysusers` to make linklet",
                               run_as);
    if (g_mkdir_with_parents(folder, is_root ? 0755 : 0700) != 0)
        return fail_on_file(folder, problem);
    if (!g_file_test(state_dir, G_FILE_TEST_IS_DIR) &&
        (g_mkdir_with_parents(state_dir, 0755) != 0 || chmod(state_dir, 0700) != 0 ||
         (workers && chown(state_dir, workers->pw_uid, workers->pw_gid) != 0)))
        return fail_on_file(state_dir, problem);
    if (!g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_DURABLE, 0600, NULL) ||
        (workers && chown(path, 0, workers->pw_gid) != 0) || chmod(path, 0640) != 0)
        return fail_on_file(path, problem);
    return true;
}

static char *ask_mysql_password(const char *user, Problem *problem)
{
    g_autofree char *prompt = g_strdup_printf("MySQL password of %s: ", user);
    return command_read_secret(prompt, problem);
}

static DbConnection *open_mysql(const char *user, const char *password, const char *database,
                                Problem *problem)
{
    const DbServer server = {.address = settings->mysql.hosts[0],
                             .user = user,
                             .password = password,
                             .database = database,
                             .timeout_seconds = MYSQL_SECONDS};
    DbConnection *connection = db_connection_open(&server, problem);

    if (!connection)
        problem_set(problem, problem->kind, "cannot use MySQL at %s: %s", server.address,
                    problem->detail);
    return connection;
}

/* Debian's root needs no password on the socket, so ask for one only when MySQL does. */
static DbConnection *open_as_administrator(const char *user, Problem *problem)
{
    DbConnection *connection = open_mysql(user, "", NULL, problem);
    Problem unanswered;

    if (connection || !strstr(problem->detail, "Access denied"))
        return connection;
    g_autofree char *password = ask_mysql_password(user, &unanswered);
    return password ? open_mysql(user, password, NULL, problem) : NULL;
}

static bool prepare_database(const Answers *answers, Problem *problem)
{
    g_autoptr(DbConnection) connection =
        answers->is_existing ? open_mysql(settings->mysql.user, settings->mysql.password,
                                          settings->mysql.database, problem)
                             : open_as_administrator(answers->mysql_admin, problem);

    if (!connection)
        return false;
    if (answers->is_existing || provision_database(connection, problem))
        return true;
    if (problem->kind == PROBLEM_TAKEN)
        problem_set(problem, problem->kind,
                    "%s; use it with --existing, or name a new --mysql-user", problem->detail);
    return false;
}

static char *choose_mysql_password(const Answers *answers, Problem *problem)
{
    if (answers->is_existing)
        return ask_mysql_password(answers->mysql_user, problem);
    /* The ending satisfies MySQL's validate_password, whatever was drawn. */
    g_autofree char *token = secret_token();
    return g_strconcat(token, "-Aa1", NULL);
}

/* Leaves the settings file only if the database that it names can be used. */
static bool start_afresh(const char *path, Answers *answers, Problem *problem)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *password =
        interview(answers, problem) ? choose_mysql_password(answers, problem) : NULL;
    if (!password)
        return false;

    g_autofree char *text = compose_settings(answers, password);
    if (!settings_parse(text, folder, problem))
        return false;
    if (!write_files(path, text, answers->run_as, problem) || !prepare_database(answers, problem)) {
        unlink(path);
        return false;
    }
    printf("Wrote %s. Back it up with the database.\n", path);
    return true;
}

static bool create_admin(const char *name, Problem *problem)
{
    g_autofree char *password = secret_token();
    User user;

    if (user_find_by_name(name, &user, problem)) {
        printf("The user %s exists, and is left as it is.\n", user.name);
        return true;
    }
    password[ADMIN_PASSWORD_LENGTH] = '\0';
    if (problem->kind != PROBLEM_NOT_FOUND || !user_create(name, password, true, &user, problem))
        return false;
    printf("Created the user %s. These are shown only this once.\n  password: %s\n", user.name,
           password);

    g_autofree char *key = key_create(user.id, "setup", true, problem);
    if (key)
        printf("  API key:  %s\n", key);
    return key != NULL;
}

bool command_setup(int argc, char **argv, Problem *problem)
{
    const char *path = command_config_path();
    const bool is_resumed = g_file_test(path, G_FILE_TEST_EXISTS);
    g_auto(Answers) answers = {0};
    int64_t former_version;

    if (!parse_options(argc, argv, &answers, problem))
        return false;
    if (is_resumed)
        printf("Keeping the settings in %s. Edit that file to change them.\n", path);
    if (is_resumed ? !settings_load(path, problem) : !start_afresh(path, &answers, problem))
        return false;
    settle(&answers.admin, "Name of the first Linklet account", "admin");
    if (!migrations_apply(&former_version, problem) || !backends_connect(problem) ||
        !create_admin(answers.admin, problem))
        return false;
    printf("Next, %sset up the web server as install.md says.\nThen log in at %s/-/login\n",
           geteuid() == 0 ? "run `systemctl restart linklet`, and " : "", settings->site.base_url);
    return true;
}
