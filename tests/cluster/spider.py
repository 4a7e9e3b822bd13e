"""A Spider node in front of a home server and two shards, set up from the files in sql/spider."""

import shutil
from contextlib import ExitStack

from harness.lab import Lab
from harness.site import ROOT, run_sql
from harness.system import run
from stack.backends import MariaDB
from stack.service import Service, program, receive
from stack.site import free_port

FILES = ROOT / "sql/spider"


class Backend(MariaDB):
    """Spider tells the members of a transaction apart by host alone."""

    def __init__(self, directory, options, host):
        directory.mkdir()
        options = [*options, f"--bind-address={host}", "--innodb-lock-wait-timeout=10"]
        super().__init__(directory, options, free_port())
        self.host = host


class Spider(MariaDB):
    def __init__(self, directory, options=(), port=0):
        super().__init__(directory, options, port)
        self.backends = {name: Backend(directory / name, options, f"127.0.0.{number}")
                         for number, name in enumerate(["home", "shard1", "shard2"], start=2)}
        self.home, *self.shards = self.backends.values()

    def command(self):
        server, _no_defaults, *options = super().command()
        return [server, f"--defaults-file={FILES}/spider.cnf", *options]

    def __enter__(self):
        self._install()
        with ExitStack() as running:
            for backend in self.backends.values():
                shutil.copytree(self.data, backend.data)
                running.enter_context(backend)
            running.callback(self.stop)
            self.start()
            for name, backend in self.backends.items():
                self.define(name, f"HOST '{backend.host}', PORT {backend.port}")
            self.running = running.pop_all()
        return self

    def __exit__(self, *exception):
        self.running.close()

    def define(self, name, address):
        run_sql(self, None, f"CREATE OR REPLACE SERVER {name} FOREIGN DATA WRAPPER mysql "
                f"OPTIONS ({address}, USER 'linklet')")

    def migrate(self, site):
        hosts = site.settings["mysql.hosts"]
        for server in *self.backends.values(), self:
            run_sql(server, None, f"CREATE DATABASE IF NOT EXISTS {site.database}")
            site.configure({"mysql.hosts": server.socket})
            site.cli("migrate")
        site.configure({"mysql.hosts": hosts})
        self.attach(site.database)

    def attach(self, database):
        run("mariadb", "--no-defaults", "--user=root", f"--socket={self.socket}", database,
            input=(FILES / "attach.sql").read_text())


class Haproxy(Service):
    """Comes between a Spider node and its backends. Start it before there are tables."""

    def __init__(self, spider):
        super().__init__("haproxy", spider.directory, spider.directory / "haproxy.sock")
        self.port = free_port()
        check = self.directory / "settle"
        for statement in ("CREATE USER", "GRANT PROCESS ON *.* TO",
                          "GRANT SELECT ON mysql.servers TO", "GRANT SELECT ON mysql.spider_xa TO"):
            run_sql(spider, None, f"{statement} haproxy@localhost")
        check.write_text(f"#!/bin/sh\nSPIDER_OPTIONS='--no-defaults -u haproxy -S {spider.socket}' "
                         f"exec {FILES}/settle\n")
        check.chmod(0o700)
        text = (FILES / "haproxy.cfg").read_text().replace(":3307", f":{self.port}")
        text = text.replace("user haproxy", f"stats socket {self.address}")
        text = text.replace("/usr/share/linklet/spider/settle", str(check))
        for number, (name, backend) in enumerate(spider.backends.items(), start=1):
            text = text.replace(f"{name}.example:3306", f"{backend.host}:{backend.port}")
            spider.define(name, f"HOST '127.0.1.{number}', PORT {self.port}")
        (self.directory / "haproxy.cfg").write_text(text)

    def command(self):
        return [program("haproxy"), "-db", "-f", self.directory / "haproxy.cfg"]

    def cut_off(self):
        """The names of the backends that it holds to be down."""
        table = receive(self.address, b"show stat\n").decode()
        rows = [line.split(",") for line in table.splitlines()]
        return {row[0] for row in rows if row[1:2] == ["primary"] and row[17].startswith("DOWN")}


class SpiderLab(Lab):
    def mysql(self, *options, port=0):
        return self.enter_context(Spider(self.folder(), [*self.mysql_options, *options], port))

    def site(self, settings=None, *, beside=None, migrate=True, start=True, **options):
        site = super().site(settings, beside=beside, migrate=False, **options)
        if migrate and not beside:
            site.mysql.migrate(site)
        if migrate and start:
            site.start()
        return site
