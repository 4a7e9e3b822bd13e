"""MySQL dead, frozen, slow, read-only, and dropping connections."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pymysql
import pytest

from harness import eventually
from harness.cache import forget
from harness.faults import Fault, frozen, killed, read_only, relayed, tables_locked, workers_killed
from harness.journal import journal_of
from harness.links import unique
from harness.metrics import METRICS, metric
from harness.relay import Relay
from harness.trial import Trial

ANSWER_SECONDS = 2
WRITES = ("create", "edit", "delete")


@pytest.fixture(scope="module")
def site(module_lab):
    return module_lab.site(METRICS, private=True)


def backlog_bytes(site):
    return metric(site, "journal_backlog_bytes")


def cached_visits(trial, outage):
    return [call for call in trial.history.during(outage, "visit") if call.code in trial.steady]


@pytest.mark.parametrize("fault", [killed, frozen])
def test_an_outage_spares_cached_links_and_refuses_the_rest_in_time(site, admin, fault):
    uncached = site.owner().create()["code"]
    forget(site, uncached)
    pids = site.workers.pids()
    with Trial([site], admin) as trial:
        with trial.under(fault(site.mysql)) as outage:
            assert trial.visit(unique()).status == 503
            refusal = site.get(f"/{uncached}")
            assert (refusal.status, refusal.headers["Retry-After"]) == (503, "1")
            eventually(lambda: "MySQL: down" in site.get("/-/readyz").text)
            waiting = backlog_bytes(site)
            time.sleep(1)  # past the life of an entry that nothing confirms
            trial.await_calls(20, "visit", where=lambda call: call.code in trial.steady)
            assert backlog_bytes(site) > waiting
    trial.check()

    cached = cached_visits(trial, outage)
    assert {call.status for call in cached} == {302}
    assert {call.status for call in trial.history.during(outage, *WRITES)} == {503}
    # The slowest cached visit shows how much of a delay is the machine's.
    allowed = ANSWER_SECONDS + max(call.seconds for call in cached)
    assert [call for call in trial.history.failures() if call.seconds > allowed] == []
    assert site.get(f"/{uncached}").status == 302
    assert site.workers.pids() == pids


def test_a_freeze_just_after_a_login_holds_no_request(lab, site, owner):
    host, relay = relayed(lab, site, site.mysql, workers=1)
    fault = frozen(site.mysql)
    with ThreadPoolExecutor(4) as pool, tables_locked(site, "api_keys"):  # so that they overlap
        relay.on_request = lambda data: fault.begin() if b"SET NAMES" in data else None
        try:
            reads = [pool.submit(host.get, "/links", headers=owner.headers) for _ in range(4)]
            assert {read.result(timeout=15).status for read in reads} == {503}
        finally:
            relay.on_request = lambda data: None
            fault.end()
    site.workers.restart()  # rather than wait for each to notice the recovery


def test_cached_links_pass_the_requests_that_wait_for_a_slow_database(lab, site, owner):
    host = lab.site(beside=site, workers=1)
    cached, uncached = owner.create()["code"], owner.create()["code"]
    forget(site, uncached)
    with ThreadPoolExecutor(9) as pool, tables_locked(site, "links") as waiting:
        reads = [pool.submit(host.get, f"/links/{cached}", headers=owner.headers) for _ in range(8)]
        eventually(lambda: len(waiting()) >= 4)  # all the threads of their lane
        started_at = time.monotonic()
        miss = pool.submit(host.get, f"/{uncached}")
        delays = []
        while not miss.done():
            asked_at = time.monotonic()
            assert host.get(f"/{cached}").status == 302
            delays.append(time.monotonic() - asked_at)
            time.sleep(0.01)
        assert time.monotonic() - started_at < ANSWER_SECONDS + 2 * max(delays) + 0.1
        assert miss.result().status == 503 and len(delays) > 5
        assert not any(read.done() for read in reads)
    assert {read.result().status for read in reads} == {200}


def test_rows_that_reach_a_host_late_undo_no_edit(lab, site, admin):
    """Its fills carry rows that the other host has changed meanwhile."""
    slow, relay = relayed(lab, site, site.mysql)
    threads = threading.local()  # the relay has one for each connection

    def delay_fills(data):
        """An edit's fill is what follows its commit."""
        is_fill, threads.has_committed = getattr(threads, "has_committed", False), b"COMMIT" in data
        return Relay.LATE_REPLY if is_fill else None

    with Trial([site, slow], admin, writers=6) as trial:
        relay.on_request = delay_fills
        trial.await_calls(100, "edit")
    trial.check()


def test_a_read_only_database_serves_every_link_and_keeps_clicks_waiting(site, admin):
    with Trial([site], admin) as trial:
        with trial.under(read_only(site)) as outage:
            site.memcached.ask("flush_all")
            eventually(lambda: "MySQL: read-only" in site.get("/-/readyz").text)
            trial.await_calls(200, "visit")
            assert backlog_bytes(site) > 0
    trial.check()
    assert not any(call.has_failed for call in trial.history.during(outage, "visit"))
    assert {call.status for call in trial.history.during(outage, "create")} == {503}


def drop_connections(site):
    with site.connect_sql() as connection, connection.cursor() as cursor:
        cursor.execute("SELECT id FROM information_schema.processlist "
                       "WHERE user = 'linklet'")
        for (number,) in cursor.fetchall():
            try:
                cursor.execute(f"KILL {number}")
            except pymysql.MySQLError as error:
                assert "Unknown thread" in str(error)


def test_connections_that_time_out_while_idle_fail_no_request(lab, site, owner):
    site.sql("SET GLOBAL wait_timeout = 2")
    lab.callback(site.sql, "SET GLOBAL wait_timeout = DEFAULT")
    host = lab.site(beside=site, workers=1)
    codes = [owner.create()["code"] for _ in range(4)]

    def edit_all_at_once():
        """Returns the connections that this took."""
        with ThreadPoolExecutor(4) as pool, tables_locked(site, "api_keys") as waiting:
            edits = [pool.submit(host.patch, f"/links/{code}", json={"title": "t"},
                                 headers=owner.headers) for code in codes]
            used = eventually(lambda: len(found := waiting()) == 4 and found)
        assert {edit.result().status for edit in edits} == {200}
        return {number for number, _ in used}

    used = edit_all_at_once()
    eventually(lambda: used - {row[0] for row in site.sql("SHOW PROCESSLIST")})
    edit_all_at_once()


def test_connections_that_are_killed_at_any_moment_break_no_promise(site, admin):
    with Trial([site], admin) as trial:
        trial.run_schedule([Fault("connections killed", lambda: drop_connections(site))],
                           rounds=8, seconds=(0, 0))
    trial.check()


def test_workers_that_restart_in_an_outage_serve_cached_links_and_keep_their_clicks(site, admin):
    with Trial([site], admin, writers=0) as trial:
        with trial.under(frozen(site.mysql)):
            for restart in Fault("reload", site.workers.reload), workers_killed(site):
                with trial.under(restart):
                    pass
                trial.await_calls(10, "visit", where=lambda call: call.status == 302)
    trial.check()
    eventually(lambda: len(list(journal_of(site).iterdir())) <= 2 * site.workers.count)
