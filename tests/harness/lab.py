"""Makes servers and sites for a test, a module or the run, and ends them with it."""

import secrets
import shutil
import tempfile
from contextlib import ExitStack
from pathlib import Path

from harness.site import SERVER, Site, run_sql
from stack.backends import MariaDB, Memcached
from stack.web import WebOptions

# Linklet must not lean on the server's defaults, so these are unlike the usual ones.
MYSQL_OPTIONS = ["--character-set-server=latin1", "--default-time-zone=+05:45",
                 "--innodb-buffer-pool-size=128M", "--innodb-log-file-size=32M"]


class Lab(ExitStack):
    live_sites = []

    def __init__(self, shared=None, mysql_options=MYSQL_OPTIONS):
        super().__init__()
        self.shared = shared or self
        self.mysql_options = mysql_options
        self._backends = None

    def folder(self):
        return Path(self.enter_context(tempfile.TemporaryDirectory(prefix="linklet-test-")))

    def mysql(self, *options, port=0):
        """A private MariaDB."""
        return self.enter_context(MariaDB(self.folder(), [*self.mysql_options, *options], port))

    def memcached(self, *options):
        """A private Memcached."""
        return self.enter_context(Memcached(self.folder(), options))

    def backends(self):
        """The MariaDB and the Memcached that the whole run shares."""
        if not self.shared._backends:
            self.shared._backends = self.shared.mysql(), self.shared.memcached()
        return self.shared._backends

    def site(self, settings=None, *, beside=None, private=False, server=SERVER, workers=2,
             migrate=True, start=True, **web_options):
        """A site with an empty database. docs/development.md describes the arguments."""
        directory = self.folder()
        if beside:
            mysql, memcached, database = beside.mysql, beside.memcached, beside.database
            shutil.copy(beside.config, directory)
        else:
            mysql, memcached = (self.mysql(), self.memcached()) if private else self.backends()
            database = f"linklet_{secrets.token_hex(4)}"
            run_sql(mysql, None, f"CREATE DATABASE {database}")

        options = WebOptions(**web_options)
        site = Site(directory, mysql, memcached, database, server, workers, options)
        self.live_sites.append(site)
        self.callback(self._retire, site)
        self.enter_context(site)
        site.configure((beside.settings if beside else {}) | (settings or {}))
        if migrate and not beside:
            site.cli("migrate")
        if migrate and start:
            site.start()
        return site

    def _retire(self, site):
        self.live_sites.remove(site)
        assert_no_faults([site])


def assert_no_faults(sites):
    faults = "".join(site.new_faults() for site in sites)
    assert not faults, f"a worker crashed, or a sanitizer reported:\n{faults}"
