"""Oracle's MySQL server, from the folder that LINKLET_ORACLE names."""

import os
from pathlib import Path

from harness.lab import Lab
from harness.system import run
from stack.backends import LOGIN, MariaDB


class OracleMySQL(MariaDB):
    def _program(self):
        return Path(os.environ["LINKLET_ORACLE"]) / "bin/mysqld"

    def _install(self):
        run(self._program(), "--no-defaults", "--initialize-insecure", f"--user={LOGIN}",
            f"--datadir={self.data}", f"--tmpdir={self.directory}")

    def command(self):
        options = [option for option in super().command()[1:]
                   if not option.startswith("--innodb-log-file-size")]
        # The X protocol would listen on every interface.
        return [self._program(), *options, "--mysqlx=OFF", "--performance-schema=OFF"]


class OracleLab(Lab):
    def mysql(self, *options, port=0):
        return self.enter_context(OracleMySQL(self.folder(), [*self.mysql_options, *options], port))
