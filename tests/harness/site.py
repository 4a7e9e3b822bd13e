"""A running site, as a test sees it."""

import hashlib
import os
import re
import secrets
import subprocess
import time
from pathlib import Path

import pymysql

import stack.site
from harness.client import Client

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("LINKLET_BINARY", ROOT / "build/linklet")).resolve()
SERVER = os.environ.get("LINKLET_SERVER", "nginx")

FAULT_REPORT = re.compile(r"\w+Sanitizer|runtime error:|-CRITICAL \*\*|assertion failed")


def connect_sql(mysql, database=None):
    """A PyMySQL connection with every privilege."""
    return pymysql.connect(unix_socket=str(mysql.socket), user="root", database=database,
                           charset="utf8mb4", autocommit=True)


def run_sql(mysql, database, statement, *values):
    with connect_sql(mysql, database) as connection, connection.cursor() as cursor:
        cursor.execute(statement, values or None)
        return list(cursor.fetchall())


class Owner(Client):
    """An account, and a client that sends its key."""

    def __init__(self, site, name, password, key):
        super().__init__(site, {"Authorization": f"Bearer {key}"})
        self.name = name
        self.password = password
        self.key = key

    @property
    def id(self):
        return self.site.sql("SELECT id FROM users WHERE name = %s", self.name)[0][0]

    def create(self, url="https://example.com/", **fields):
        """Makes a link, which must succeed, and returns it."""
        reply = self.post("/links", json={"url": url, **fields})
        assert reply.status == 201, reply
        return reply.json()


class Site(stack.site.Site, Client):
    """The install, and a client with no key."""

    BROWSER = "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"
    PASSWORD = "correct horse battery"
    _password_hash = None

    def __init__(self, directory, mysql, memcached, database, server, workers, options):
        stack.site.Site.__init__(self, directory, BINARY, server, stack.site.free_port(), workers,
                                 options)
        Client.__init__(self, self)
        self.mysql = mysql
        self.memcached = memcached
        self.database = database
        self.settings = {
            "mysql.hosts": mysql.socket, "mysql.database": database,
            "memcached.servers": memcached.socket if memcached else "",
            "memcached.prefix": database}
        self._log_checked = 0

    def configure(self, settings):
        """Changes settings. Workers see them after workers.restart()."""
        self.settings |= settings
        super().configure(self.settings)

    def cli(self, *arguments, stdin="", check=True):
        """Runs `linklet ...`. The output is bytes if `stdin` is."""
        is_text = isinstance(stdin, str)
        result = subprocess.run(self.command(*arguments), input=stdin, capture_output=True,
                                text=is_text)
        errors = result.stderr if is_text else result.stderr.decode(errors="replace")
        assert result.returncode >= 0 and not FAULT_REPORT.search(errors), errors
        assert result.returncode == 0 or not check, errors
        return result

    def sql(self, statement, *values):
        """The rows, as tuples. Placeholders are %s."""
        return run_sql(self.mysql, self.database, statement, *values)

    def connect_sql(self):
        return connect_sql(self.mysql, self.database)

    def owner(self, name=None, *, admin=False):
        """Named accounts, and a run's first, come from the command line. The rest are rows that
        share the first one's password hash, which saves two processes and an Argon2id each.
        """
        if not name and Site._password_hash:
            return self._insert_owner(admin)
        name = name or f"u{secrets.token_hex(5)}"
        self.cli("user", "add", name, "--password-stdin", *["--admin"] * admin,
                 stdin=self.PASSWORD + "\n")
        [(Site._password_hash,)] = self.sql("SELECT password_hash FROM users WHERE name = %s", name)
        return Owner(self, name, self.PASSWORD, self.cli("key", "add", name).stdout.strip())

    def _insert_owner(self, admin):
        name, key = f"u{secrets.token_hex(5)}", f"llk_{secrets.token_urlsafe()}"
        now = time.time_ns() // 1000
        with self.connect_sql() as connection, connection.cursor() as cursor:
            cursor.execute("INSERT INTO users (name, folded_name, password_hash, is_admin, "
                           "created_at) VALUES (%s, %s, %s, %s, %s)",
                           (name, name, Site._password_hash, admin, now))
            cursor.execute("INSERT INTO api_keys (digest, user_id, name, key_start, can_write, "
                           "created_at) VALUES (%s, LAST_INSERT_ID(), 'Command line', %s, 1, %s)",
                           (hashlib.blake2b(key.encode(), digest_size=32).digest(), key[:8], now))
        return Owner(self, name, self.PASSWORD, key)

    def logs(self):
        """All that the workers and the web server have logged."""
        files = [self.workers.log, *sorted(self.web.directory.glob("*.log"))]
        return "".join(file.read_text(errors="replace") for file in files if file.exists())

    def new_faults(self):
        """What the workers have logged since the last call, if it shows a crash or a report."""
        if not self.workers.log.exists():
            return ""
        log = self.workers.log.read_text(errors="replace")
        news, self._log_checked = log[self._log_checked:], len(log)
        deaths = len(re.findall(r"Child\[\d+\] died|Spawning child\[\d+\] failed", news))
        expected = min(deaths, self.workers.killed)
        self.workers.killed -= expected
        return news[-20000:] if deaths > expected or FAULT_REPORT.search(news) else ""
