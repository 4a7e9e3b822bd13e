#include "store/connection.h"

#include "support/address.h"

#include <fcntl.h>
#include <mysql.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#ifdef MARIADB_PACKAGE_VERSION_ID
typedef my_bool BindFlag;
#else
typedef bool BindFlag;
#endif

enum {
    DEFAULT_PORT = 3306,
    /* Prepared statements take memory on both sides, in proportion to their text. */
    MAX_STATEMENTS = 100,
    MAX_STATEMENT_BYTES = 48 * 1024,
    CELL_BYTES = 512,
};

/* The two client libraries name these differently. */
enum {
    ERROR_TOO_MANY_CONNECTIONS = 1040,
    ERROR_NODE_NOT_READY = 1047,
    ERROR_SHUTTING_DOWN = 1053,
    ERROR_DUPLICATE_KEY = 1062,
    ERROR_TABLE_FULL = 1114,
    ERROR_NO_SUCH_TABLE = 1146,
    ERROR_NET_FIRST = 1152,
    ERROR_NET_LAST = 1161,
    ERROR_DURING_COMMIT = 1180,
    ERROR_LOCK_WAIT = 1205,
    ERROR_DEADLOCK = 1213,
    ERROR_READ_ONLY = 1290,
    ERROR_INTERRUPTED = 1317,
    ERROR_SHARD_DOWN = 1429,
    ERROR_READ_ONLY_MODE = 1836,
    ERROR_KILLED = 1927,
    ERROR_CLIENT_FIRST = 2000,
    ERROR_CLIENT_LAST = 2999,
    ERROR_IDLE_TIMEOUT = 4031,
    ERROR_SHARD_GONE = 12701,
};

struct DbConnection {
    MYSQL *mysql;
    int socket;             /* a duplicate, which stays valid when the library closes its own */
    GHashTable *statements; /* by their text */
    GQueue by_use;          /* the same, with the latest first */
    size_t statement_bytes;
    DbFailure failure;
};

typedef struct {
    int64_t number;
    unsigned long length;
    BindFlag is_null;
    char text[CELL_BYTES];
} Cell;

typedef struct {
    char *sql;
    GList place;
    MYSQL_STMT *handle;
    Cell *cells; /* kept, since Oracle's library writes to them when the statement runs again */
} Statement;

static bool fail(DbConnection *connection, unsigned code, const char *message, Problem *problem)
{
    ProblemKind kind = PROBLEM_UNAVAILABLE;

    connection->failure = DB_FAILURE_FINAL;
    switch (code) {
    case ERROR_DUPLICATE_KEY:
        kind = PROBLEM_TAKEN;
        break;
    case ERROR_NO_SUCH_TABLE:
        kind = PROBLEM_NOT_FOUND;
        break;
    case ERROR_DEADLOCK:
        connection->failure = DB_FAILURE_RETRY_TRANSACTION;
        break;
    case ERROR_LOCK_WAIT:
    case ERROR_TABLE_FULL:
    case ERROR_SHARD_DOWN:
    case ERROR_SHARD_GONE:
        break;
    case ERROR_TOO_MANY_CONNECTIONS:
    case ERROR_NODE_NOT_READY:
    case ERROR_SHUTTING_DOWN:
    case ERROR_DURING_COMMIT:
    case ERROR_READ_ONLY:
    case ERROR_INTERRUPTED:
    case ERROR_READ_ONLY_MODE:
    case ERROR_KILLED:
    case ERROR_IDLE_TIMEOUT:
        connection->failure = DB_FAILURE_RECONNECT;
        break;
    default:
        /* A network error that the server reports may be Spider's, about a shard. If it is about
         * this connection, the server hangs up next. */
        if (code >= ERROR_CLIENT_FIRST && code <= ERROR_CLIENT_LAST)
            connection->failure = DB_FAILURE_RECONNECT;
        else if (code < ERROR_NET_FIRST || code > ERROR_NET_LAST)
            kind = PROBLEM_INTERNAL;
    }
    return problem_set(problem, kind, "%s (error %u)", message, code);
}

static bool fail_statement(DbConnection *connection, MYSQL_STMT *statement, Problem *problem)
{
    return fail(connection, mysql_stmt_errno(statement), mysql_stmt_error(statement), problem);
}

static void require_tls(MYSQL *mysql, const DbServer *server)
{
    if (server->tls_ca && *server->tls_ca)
        mysql_options(mysql, MYSQL_OPT_SSL_CA, server->tls_ca);
#ifdef MARIADB_PACKAGE_VERSION_ID
    /* Enforcing alone falls back to plain text; verifying is what refuses. */
    const my_bool yes = true;
    mysql_options(mysql, MYSQL_OPT_SSL_ENFORCE, &yes);
    mysql_options(mysql, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &yes);
#else
    const unsigned mode = SSL_MODE_VERIFY_IDENTITY;
    mysql_options(mysql, MYSQL_OPT_SSL_MODE, &mode);
#endif
}

static void set_options(MYSQL *mysql, const DbServer *server, const ServerAddress *address)
{
    const unsigned protocol = address->is_socket ? MYSQL_PROTOCOL_SOCKET : MYSQL_PROTOCOL_TCP;
    const unsigned connect_seconds =
        server->connect_seconds ? server->connect_seconds : server->timeout_seconds;
    const unsigned no_local_files = 0;

    mysql_options(mysql, MYSQL_OPT_PROTOCOL, &protocol);
    mysql_options(mysql, MYSQL_OPT_CONNECT_TIMEOUT, &connect_seconds);
    mysql_options(mysql, MYSQL_OPT_READ_TIMEOUT, &server->timeout_seconds);
    mysql_options(mysql, MYSQL_OPT_WRITE_TIMEOUT, &server->timeout_seconds);
    mysql_options(mysql, MYSQL_OPT_LOCAL_INFILE, &no_local_files);
    mysql_options(mysql, MYSQL_SET_CHARSET_NAME, "utf8mb4");
    if (server->tls)
        require_tls(mysql, server);
}

static void start_library(void)
{
    mysql_library_init(0, NULL, NULL);
}

static void close_statement(void *pointer)
{
    Statement *statement = pointer;
    mysql_stmt_close(statement->handle);
    g_free(statement->cells);
    g_free(statement->sql);
    g_free(statement);
}

DbConnection *db_connection_open(const DbServer *server, Problem *problem)
{
    static pthread_once_t library_started = PTHREAD_ONCE_INIT;
    ServerAddress address;

    if (!server_address_parse(server->address, DEFAULT_PORT, &address, problem))
        return NULL;
    pthread_once(&library_started, start_library);

    g_autoptr(DbConnection) connection = g_new0(DbConnection, 1);
    MYSQL *mysql = connection->mysql = mysql_init(NULL);
    connection->socket = -1;
    connection->statements = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, close_statement);
    set_options(mysql, server, &address);
    if (!mysql_real_connect(mysql, address.is_socket ? "localhost" : address.name, server->user,
                            server->password, server->database, address.port,
                            address.is_socket ? address.name : NULL, CLIENT_FOUND_ROWS)) {
        problem_set(problem, PROBLEM_UNAVAILABLE, "%s (error %u)", mysql_error(mysql),
                    mysql_errno(mysql));
        return NULL;
    }
#ifdef MARIADB_PACKAGE_VERSION_ID
    connection->socket = fcntl(mysql_get_socket(mysql), F_DUPFD_CLOEXEC, 0);
#else
    connection->socket = fcntl(mysql->net.fd, F_DUPFD_CLOEXEC, 0);
#endif
    return g_steal_pointer(&connection);
}

void db_connection_close(DbConnection *connection)
{
    if (!connection)
        return;
    /* The connection first, so that closing a statement does not talk to a frozen server. */
    mysql_close(connection->mysql);
    g_hash_table_unref(connection->statements);
    if (connection->socket >= 0)
        close(connection->socket);
    g_free(connection);
}

static void make_room_for_a_statement(DbConnection *connection)
{
    while (connection->by_use.length >= MAX_STATEMENTS ||
           connection->statement_bytes > MAX_STATEMENT_BYTES) {
        const Statement *stalest = g_queue_pop_tail_link(&connection->by_use)->data;
        connection->statement_bytes -= strlen(stalest->sql);
        g_hash_table_remove(connection->statements, stalest->sql);
    }
}

static Statement *prepare(DbConnection *connection, const char *sql, Problem *problem)
{
    Statement *statement = g_hash_table_lookup(connection->statements, sql);
    if (statement) {
        g_queue_unlink(&connection->by_use, &statement->place);
        g_queue_push_head_link(&connection->by_use, &statement->place);
        return statement;
    }

    make_room_for_a_statement(connection);
    statement = g_new(Statement, 1);
    *statement = (Statement){.sql = g_strdup(sql),
                             .place.data = statement,
                             .handle = mysql_stmt_init(connection->mysql)};
    if (mysql_stmt_prepare(statement->handle, sql, strlen(sql)) != 0) {
        fail_statement(connection, statement->handle, problem);
        close_statement(statement);
        return NULL;
    }
    g_hash_table_insert(connection->statements, statement->sql, statement);
    g_queue_push_head_link(&connection->by_use, &statement->place);
    connection->statement_bytes += strlen(sql);
    return statement;
}

static bool execute(MYSQL_STMT *statement, const DbValue *args)
{
    static const enum enum_field_types types[] = {
        [DB_NULL] = MYSQL_TYPE_NULL,
        [DB_NUMBER] = MYSQL_TYPE_LONGLONG,
        [DB_TEXT] = MYSQL_TYPE_STRING,
        [DB_BYTES] = MYSQL_TYPE_BLOB,
    };
    const size_t count = mysql_stmt_param_count(statement);
    g_autofree MYSQL_BIND *binds = g_new0(MYSQL_BIND, count);

    for (size_t i = 0; i < count; i++) {
        g_assert(args[i].type != DB_END);
        binds[i].buffer_type = types[args[i].type];
        binds[i].buffer = (void *)(args[i].type == DB_NUMBER ? &args[i].number : args[i].bytes);
        binds[i].buffer_length = args[i].length;
        binds[i].length = &binds[i].buffer_length;
    }
    g_assert(!args || args[count].type == DB_END);
    return (count == 0 || !mysql_stmt_bind_param(statement, binds)) &&
           mysql_stmt_execute(statement) == 0;
}

static bool is_integer(enum enum_field_types type)
{
    return type == MYSQL_TYPE_TINY || type == MYSQL_TYPE_SHORT || type == MYSQL_TYPE_INT24 ||
           type == MYSQL_TYPE_LONG || type == MYSQL_TYPE_LONGLONG;
}

static void bind_cells(MYSQL_STMT *statement, MYSQL_BIND *binds, Cell *cells, unsigned columns)
{
    MYSQL_RES *description = mysql_stmt_result_metadata(statement);
    const MYSQL_FIELD *fields = mysql_fetch_fields(description);

    for (unsigned i = 0; i < columns; i++) {
        const bool as_number = is_integer(fields[i].type);
        binds[i] = (MYSQL_BIND){
            .buffer_type = as_number ? MYSQL_TYPE_LONGLONG : MYSQL_TYPE_STRING,
            .buffer = as_number ? (void *)&cells[i].number : cells[i].text,
            .buffer_length = CELL_BYTES,
            .length = &cells[i].length,
            .is_null = &cells[i].is_null,
        };
    }
    mysql_free_result(description);
}

static bool add_long_cell(MYSQL_STMT *statement, unsigned column, size_t length, DbRows *rows)
{
    g_autofree char *text = g_malloc(length + 1);
    MYSQL_BIND whole = {.buffer_type = MYSQL_TYPE_STRING, .buffer = text, .buffer_length = length};

    if (mysql_stmt_fetch_column(statement, &whole, column, 0) != 0)
        return false;
    db_rows_add_cell(rows, db_bytes(text, length));
    return true;
}

static bool fetch_all(Statement *prepared, unsigned columns, DbRows *rows)
{
    MYSQL_STMT *statement = prepared->handle;
    g_autofree MYSQL_BIND *binds = g_new(MYSQL_BIND, columns);
    Cell *cells = prepared->cells = g_renew(Cell, prepared->cells, columns);
    int status = 0;

    bind_cells(statement, binds, cells, columns);
    /* Stored first: Connector/C loses the code of an error, such as a deadlock, among the rows. */
    if (mysql_stmt_bind_result(statement, binds) || mysql_stmt_store_result(statement) != 0)
        return false;
    while ((status = mysql_stmt_fetch(statement)) == 0 || status == MYSQL_DATA_TRUNCATED) {
        for (unsigned i = 0; i < columns; i++) {
            if (cells[i].is_null)
                db_rows_add_cell(rows, db_text(NULL));
            else if (binds[i].buffer_type == MYSQL_TYPE_LONGLONG)
                db_rows_add_cell(rows, db_number(cells[i].number));
            else if (cells[i].length <= CELL_BYTES)
                db_rows_add_cell(rows, db_bytes(cells[i].text, cells[i].length));
            else if (!add_long_cell(statement, i, cells[i].length, rows))
                return false;
        }
    }
    return status == MYSQL_NO_DATA && !mysql_stmt_free_result(statement);
}

DbRows *db_connection_query(DbConnection *connection, const char *sql, const DbValue *args,
                            Problem *problem)
{
    Statement *prepared = prepare(connection, sql, problem);
    if (!prepared)
        return NULL;

    MYSQL_STMT *statement = prepared->handle;
    g_autoptr(DbRows) rows = db_rows_new();
    const bool has_run = execute(statement, args);
    const unsigned columns = mysql_stmt_field_count(statement);
    if (!has_run || (columns > 0 && !fetch_all(prepared, columns, rows))) {
        fail_statement(connection, statement, problem);
        return NULL;
    }
    db_rows_end_statement(rows, columns, columns ? 0 : mysql_stmt_affected_rows(statement),
                          (int64_t)mysql_stmt_insert_id(statement));
    return g_steal_pointer(&rows);
}

bool db_connection_command(DbConnection *connection, const char *sql, Problem *problem)
{
    MYSQL *mysql = connection->mysql;
    return mysql_real_query(mysql, sql, strlen(sql)) == 0 ||
           fail(connection, mysql_errno(mysql), mysql_error(mysql), problem);
}

DbFailure db_connection_failure(const DbConnection *connection)
{
    return connection->failure;
}

bool db_connection_was_dropped(const DbConnection *connection)
{
    /* A server says nothing unasked but goodbye. */
    struct pollfd watched = {.fd = connection->socket, .events = POLLIN};
    return poll(&watched, 1, 0) > 0;
}

void db_connection_interrupt(const DbConnection *connection)
{
    shutdown(connection->socket, SHUT_RDWR);
}
