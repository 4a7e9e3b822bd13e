"""Memcached dead, frozen, flushed, full, out of reach, and holding rubbish."""

import statistics
import time

import pytest

from harness import eventually
from harness.cache import forget, read_entry, write_entry
from harness.faults import Fault, flushed, frozen, killed, relayed, workers_killed
from harness.history import CACHE_RETURN_SECONDS
from harness.links import unique
from harness.trial import Trial

URL = "https://example.com/"
TIMEOUT_SECONDS = 0.15
COLD = {"memcached.hot_megabytes": 0}


@pytest.fixture(scope="module")
def site(module_lab):
    return module_lab.site(private=True)


@pytest.mark.parametrize("fault", [killed, frozen, flushed])
def test_every_request_succeeds_without_it(lab, site, admin, fault):
    effects = {"cuts_cache": True} if fault is frozen else {}
    with Trial([site, lab.site(COLD, beside=site)], admin) as trial:
        with trial.under(fault(site.memcached, **effects)) as outage:
            time.sleep(1.2)  # past the life of what the hot tiers hold
            trial.await_calls(30, "visit", "edit")
    trial.check()
    assert trial.history.failures() == []
    for kind in "visit", "create", "edit":
        delays = [call.seconds for call in trial.history.during(outage, kind)]
        assert statistics.median(delays) < TIMEOUT_SECONDS
    eventually(lambda: site.get("/-/readyz").status == 200)


@pytest.mark.parametrize("options", [[], ["--disable-evictions"]], ids=["evicting", "refusing"])
def test_every_request_succeeds_when_it_is_full(lab, options):
    small = lab.memcached("--memory-limit=2", "--max-item-size=512k", *options)
    host = lab.site({"memcached.servers": small.socket})
    hosts = [host, lab.site(COLD, beside=host)]

    def fill():
        for size in 1, 40, 80, 120:
            commands = "".join(f"set {size}:{number} 0 0 {size} noreply\r\n{'x' * size}\r\n"
                               for number in range(12000))
            counts = small.ask(commands + "stats")
        assert "STAT evictions 0\r" not in counts or "STAT store_no_memory 0\r" not in counts

    with Trial(hosts, host.owner(admin=True)) as trial:
        with trial.under(Fault("memcached full", fill)):
            trial.await_calls(30, "visit", "edit")
    trial.check()
    assert trial.history.failures() == []


@pytest.mark.parametrize("meanwhile", ["nothing", "workers killed", "mysql killed"])
def test_an_old_entry_is_gone_soon_after_its_return(lab, site, meanwhile):
    site.stop()  # or its workers would drain the outbox during the cut
    lab.callback(site.start)
    host, relay = relayed(lab, site, site.memcached)
    owner = site.owner()
    edited, deleted = (host.post("/links", json={"url": URL + "old"}, headers=owner.headers)
                       .json()["code"] for _ in range(2))
    created = unique()

    def answers():
        return [host.get(f"/{code}").location for code in (edited, deleted, created)]

    assert answers() == [URL + "old", URL + "old", None]
    relay.cut()
    host.patch(f"/links/{edited}", json={"url": URL + "new"}, headers=owner.headers)
    host.delete(f"/links/{deleted}", headers=owner.headers)
    host.post("/links", json={"url": URL + "new", "alias": created}, headers=owner.headers)
    assert answers() == [URL + "new", None, URL + "new"]
    assert b"/old" in read_entry(site, edited)

    if meanwhile == "workers killed":
        fault = workers_killed(host)
        fault.begin()
        fault.end()
    if meanwhile == "mysql killed":
        site.mysql.kill()
        lab.callback(site.mysql.start)
    relay.mend()
    time.sleep(CACHE_RETURN_SECONDS)
    for _ in range(10):
        if meanwhile == "mysql killed":
            assert {host.get(f"/{code}").status for code in (edited, deleted, created)} == {503}
        else:
            assert answers() == [URL + "new", None, URL + "new"]


def test_a_host_that_alone_is_cut_off_breaks_no_promise(lab, site, admin):
    host, relay = relayed(lab, site, site.memcached)
    with Trial([site, host], admin) as trial:
        with trial.under(Fault("one host cut off", relay.cut, relay.mend)):
            time.sleep(2.5)
    trial.check()
    assert trial.history.failures() == []


def test_a_garbled_or_foreign_entry_is_a_miss(lab, site, owner):
    host = lab.site(COLD, beside=site)
    code, other = owner.create(URL + "right")["code"], owner.create(URL + "other")["code"]
    sound = read_entry(site, code)

    stranger = lab.site({"memcached.servers": site.memcached.socket}, start=False)
    stranger.configure({"memcached.prefix": site.database})
    forget(site, code)
    stranger.cli("link", "add", URL + "foreign", "--alias", code, "--owner", stranger.owner().name)
    foreign = read_entry(site, code)
    assert b"foreign" in foreign

    flipped = [sound[:at] + bytes([sound[at] ^ 1]) + sound[at + 1:] for at in range(len(sound))]
    cut_short = [sound[:length] for length in range(len(sound))]
    too_long = [sound + b"x", b"x" * 900000]
    for value in foreign, read_entry(site, other), *too_long, *flipped, *cut_short:
        write_entry(site, code, value)
        assert host.get(f"/{code}").location == URL + "right"
    eventually(lambda: host.get(f"/{code}") and read_entry(site, code) == sound)


def test_a_server_that_is_not_memcached_counts_as_down(lab, site):
    host = lab.site({"memcached.servers": site.mysql.socket})
    with Trial([host], host.owner(admin=True)) as trial:
        eventually(lambda: "Memcached: down" in host.get("/-/readyz").text)
    trial.check()
    assert trial.history.failures() == []
