"""Faults for a Trial to inject."""

from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness.relay import Relay
from harness.waiting import eventually


@dataclass
class Fault:
    name: str
    begin: Callable
    end: Callable = lambda: None
    cuts_cache: bool = False  # Memcached may miss a change, and come back with the old entry
    kills: int = 0  # how many processes may die between a click and its reply

    def __repr__(self):
        return self.name


def killed(service, **effects):
    return Fault(f"{service.name} killed", service.kill, service.start, **effects)


def frozen(service, **effects):
    def freeze():
        """Threads run on until one of them has been scheduled and has met the signal."""
        service.freeze()
        eventually(lambda: ") T " in Path(f"/proc/{service.pid}/stat").read_text(), interval=0.005)

    return Fault(f"{service.name} frozen", freeze, service.thaw, **effects)


def workers_killed(site, count=None):
    """The oldest `count`, or all. Nothing restarts them but their supervisor."""
    workers, victims = site.workers, set()

    def kill():
        victims.clear()
        victims.update(workers.pids()[:count])
        for pid in victims:
            workers.kill_worker(pid)

    def await_heirs():
        eventually(lambda: workers.is_ready() and victims.isdisjoint(workers.pids()), timeout=60)

    return Fault("workers killed", kill, await_heirs, kills=count or workers.count)


def read_only(site):
    return Fault("mysql read-only", lambda: site.sql("SET GLOBAL read_only = 1"),
                 lambda: site.sql("SET GLOBAL read_only = 0"))


def flushed(memcached):
    return Fault("memcached flushed", lambda: memcached.ask("flush_all"))


@contextmanager
def tables_locked(site, *tables):
    """MySQL answers, but whatever needs these tables waits. Gives a probe for such statements."""
    with site.connect_sql() as blocker:
        blocker.cursor().execute("SET wait_timeout = 600")
        blocker.cursor().execute("LOCK TABLES " + ", ".join(f"{table} WRITE" for table in tables))
        yield lambda: site.sql("SELECT id, info FROM information_schema.processlist "
                               "WHERE db = %s AND state LIKE 'Waiting for table%%'", site.database)


def relayed(lab, site, backend, settings=None, **options):
    """Another host of `site`, and the relay through which it reaches that backend."""
    relay = lab.enter_context(Relay(lab.folder(), backend.socket))
    name = "mysql.hosts" if backend is site.mysql else "memcached.servers"
    return lab.site({name: relay.socket} | (settings or {}), beside=site, **options), relay
