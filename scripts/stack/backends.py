"""MariaDB and Memcached, each on a Unix socket in a folder that the caller provides."""

import os
import pwd
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from stack.service import Service, StackError, program, receive

LOGIN = pwd.getpwuid(os.geteuid()).pw_name
INNODB_MEGABYTES = {"innodb-buffer-pool-size": 1024, "innodb-log-file-size": 256}

# The socket's mode keeps other users out. The workers' account is not a superuser, so that
# read_only binds it.
ACCOUNTS_SQL = f"""\
CREATE DATABASE IF NOT EXISTS linklet;
CREATE USER IF NOT EXISTS linklet@localhost, '{LOGIN}'@localhost;
GRANT ALL ON `linklet%`.* TO linklet@localhost;
GRANT ALL ON *.* TO '{LOGIN}'@localhost WITH GRANT OPTION;
"""


class MariaDB(Service):
    """Commits are durable. With `port` it also listens on loopback, open to any local user."""

    def __init__(self, directory: Path, options: Sequence[str] = (), port: int = 0) -> None:
        self.socket = directory / "mysql.sock"
        self.data = directory / "mysql"
        self.options = options
        self.port = port
        super().__init__("mysql", directory, self.socket)

    def start(self) -> None:
        if not self.data.exists():
            self._install()
        (self.directory / "mysql-init.sql").write_text(ACCOUNTS_SQL)
        super().start()
        self.socket.chmod(0o600)

    def _install(self) -> None:
        # The rename keeps an interrupted install from passing for a finished one.
        draft = self.directory / "mysql.new"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700)
        with self.log.open("ab") as log:
            status = subprocess.call(
                [program("mariadb-install-db"), "--no-defaults", f"--datadir={draft}",
                 "--auth-root-authentication-method=normal", "--skip-test-db", "--force",
                 f"--tmpdir={self.directory}", "--innodb-log-file-size=8M"],
                stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        if status != 0:
            raise StackError(f"MariaDB could not make its data folder. {self.last_words()}")
        draft.rename(self.data)

    def command(self) -> Sequence[str | Path]:
        network = ["--bind-address=127.0.0.1", f"--port={self.port}"]
        return [
            program("mariadbd"), "--no-defaults", f"--user={LOGIN}", f"--datadir={self.data}",
            f"--socket={self.socket}", f"--pid-file={self.directory}/mysql.pid",
            f"--init-file={self.directory}/mysql-init.sql", f"--tmpdir={self.directory}",
            *(f"--{name}={size}M" for name, size in INNODB_MEGABYTES.items()),
            "--innodb-flush-log-at-trx-commit=1", "--max-connections=500",
            *(network if self.port else ["--skip-networking"]), *self.options]

    def is_ready(self) -> bool:
        return bool(receive(self.socket))


class Memcached(Service):
    def __init__(self, directory: Path, options: Sequence[str] = ()) -> None:
        self.socket = directory / "memcached.sock"
        self.options = options
        super().__init__("memcached", directory, self.socket)

    def command(self) -> Sequence[str | Path]:
        return [program("memcached"), f"--user={LOGIN}", f"--unix-socket={self.socket}",
                f"--pidfile={self.directory}/memcached.pid", "--memory-limit=256", *self.options]

    def is_ready(self) -> bool:
        return self.ask("version").startswith("VERSION")

    def ask(self, line: str) -> str:
        """The start of the answer to one command of the text protocol."""
        return receive(self.socket, f"{line}\r\n".encode()).decode(errors="replace")
