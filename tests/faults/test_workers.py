"""Workers that are killed, stopped and replaced."""

import os
import shutil
import signal
import threading
import time
from pathlib import Path

import pytest

from harness import eventually
from harness.fastcgi import Exchange, encode
from harness.faults import Fault, relayed, tables_locked, workers_killed
from harness.journal import journal_of
from harness.relay import Relay
from harness.trial import Trial


@pytest.mark.parametrize("count", [1, None], ids=["one", "all"])
def test_killed_workers_come_back_and_every_click_counts_once(lab, site, admin, count):
    host = lab.site(beside=site)
    with Trial([host], admin) as trial:
        trial.run_schedule([workers_killed(host, count)], rounds=3, seconds=(0, 0.2))
    trial.check()


@pytest.mark.parametrize("fate", [Relay.DROP, Relay.DROP_REPLY], ids=["lost", "arrives late"])
def test_a_kill_while_the_commit_of_a_fold_is_on_its_way(lab, site, admin, fate):
    host, relay = relayed(lab, site, site.mysql)

    def kill_at_commit(number):
        commits = iter(range(number + 1))
        has_arrived, is_killed = threading.Event(), threading.Event()

        def hold(data):
            if data.endswith(b"COMMIT") and next(commits, None) == number:
                has_arrived.set()
                is_killed.wait(60)
                return fate
            return None

        relay.on_request = hold
        assert has_arrived.wait(60)
        with trial.under(workers_killed(host)):
            is_killed.set()

    with Trial([host], admin, writers=0) as trial:
        eventually(lambda: not site.sql("SELECT 1 FROM index_backlog"))  # only folds commit now
        for number in range(4):  # those of totals and of history take turns
            kill_at_commit(number)
    trial.check()


@pytest.mark.parametrize("server", ["nginx", "lighttpd", "apache"])
def test_a_restart_onto_a_new_binary_fails_no_request(lab, site, admin, server):
    host = lab.site(beside=site, server=server, start=False)
    installed = host.workers.responder[0] = shutil.copy(host.binary, host.directory)
    host.start()

    def upgrade():
        os.replace(shutil.copy(installed, f"{installed}.new"), installed)
        host.workers.reload()

    with Trial([host], admin) as trial:
        trial.run_schedule([Fault("upgrade", upgrade)], seconds=(0, 0))
    trial.check()
    assert trial.history.failures() == []
    assert all(Path(f"/proc/{pid}/exe").samefile(installed) for pid in host.workers.pids())


def test_a_stop_drains_the_journal(lab, site, admin):
    host = lab.site(beside=site)
    with Trial([host], admin) as trial:
        trial.await_calls(200, "visit")
    host.stop()
    assert list(journal_of(host).iterdir()) == []
    host.start()
    trial.check()


def post(owner):
    return encode("POST", "/links", b"url=example.com", HTTP_X_API_KEY=owner.key)


def test_a_stop_finishes_the_requests_that_have_begun(lab, site, owner):
    host = lab.site(beside=site, workers=1)
    request = post(owner)
    with tables_locked(site, "owner_totals") as waiting:
        half_sent = lab.enter_context(Exchange(host, request[:-12]))
        under_way = lab.enter_context(Exchange(host, request))
        eventually(lambda: "owner_totals" in str(waiting()))
        host.workers.kill_worker(host.workers.pids()[0], signal.SIGTERM)
        time.sleep(0.3)
        half_sent.socket.sendall(request[-12:])
    assert (under_way.status(), half_sent.status()) == (201, 201)


def test_a_stop_lets_nginx_be_the_one_to_close_a_kept_connection(lab, site, owner):
    """A close from the worker's side could cross with a POST, which nginx never sends twice."""
    host = lab.site(beside=site, workers=1)
    sent_at = time.monotonic()
    with Exchange(host, post(owner)) as kept:
        assert kept.status() == 201
        host.workers.kill_worker(host.workers.pids()[0], signal.SIGTERM)
        assert kept.status() is None
    assert time.monotonic() - sent_at > 1  # keepalive_timeout in conf/nginx/site.conf


def test_a_slow_database_cannot_keep_a_stopped_worker_from_being_replaced(lab):
    site = lab.site(workers=1)
    with Trial([site], site.owner(admin=True), writers=0) as trial:
        with tables_locked(site, "links") as waiting:
            eventually(waiting)
            [former] = site.workers.pids()
            site.workers.kill_worker(former, signal.SIGTERM)
            eventually(lambda: site.workers.pids() not in ([], [former]), timeout=20)
            trial.await_calls(10, "visit", where=lambda call: call.status == 302)
    trial.check()
