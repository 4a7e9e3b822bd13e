"""What Linklet keeps in Memcached, and how long."""

import re
import time
from pathlib import Path

import pytest

from harness import eventually
from harness.cache import cache_key, forget
from harness.crowd import race
from harness.links import in_seconds, unique

pytestmark = pytest.mark.any_server
URL = "https://example.com/"


def seconds_left(site, code):
    """None if it is not cached."""
    found = re.match(r"HD t(-?\d+)", site.memcached.ask(f"mg {cache_key(site, code)} t"))
    return found and int(found[1])


@pytest.fixture(scope="module")
def alone(module_lab):
    """A site whose servers these tests may disturb, with no hot tier in the way."""
    return module_lab.site({"memcached.hot_megabytes": 0, "memcached.ttl": "30d"}, private=True)


def test_the_ttl_never_outlasts_the_link(alone):
    owner = alone.owner()
    assert seconds_left(alone, owner.create(expires_at=in_seconds(1))["code"]) is None
    assert seconds_left(alone, owner.create(expires_at=in_seconds(2))["code"]) in (None, 1)
    assert 80 < seconds_left(alone, owner.create(expires_at=in_seconds(100))["code"]) < 100

    # Memcached would read 40 days as a date in 1970.
    code = owner.create(expires_at=in_seconds(40 * 86400))["code"]
    for _ in "written by the create", "written by a fill":
        assert 30 * 86400 - 20 < seconds_left(alone, code) <= 30 * 86400
        forget(alone, code)
        assert alone.get(f"/{code}").status == 302


def test_unknown_and_deleted_codes_are_remembered_for_a_minute(alone):
    owner, unknown = alone.owner(), unique()
    deleted = owner.create()["code"]
    owner.delete(f"/links/{deleted}")
    for code in unknown, deleted:
        assert alone.get(f"/{code}").status == 404
        assert 40 < seconds_left(alone, code) <= 60


def reads_of(site, code):
    return len(site.sql(
        "SELECT 1 FROM mysql.general_log WHERE command_type = 'Execute' AND argument LIKE %s",
        f"SELECT code, kind, %FROM links WHERE code IN (%{code}%"))


@pytest.mark.parametrize("exists", [True, False])
def test_a_crowd_on_an_uncached_code_costs_one_query_a_worker(alone, exists):
    code = unique()
    if exists:
        alone.owner().create(alias=code)
        eventually(lambda: not alone.sql("SELECT 1 FROM index_backlog"))
        forget(alone, code)
    alone.sql("SET GLOBAL log_output = 'TABLE', general_log = 1")
    alone.workers.restart()  # values are logged only for statements that are prepared from now on
    eventually(lambda: alone.get("/-/healthz").status == 200)
    replies = race(60, lambda _: alone.head(f"/{code}"))
    alone.sql("SET GLOBAL general_log = 0")
    assert {reply.status for reply in replies} == {302 if exists else 404}
    assert 1 <= reads_of(alone, code) <= alone.workers.count


def test_a_slow_fill_cannot_undo_an_edit(lab, alone):
    """The reader is frozen between taking its lease and storing the row that it read."""
    owner = alone.owner()
    code = owner.create(URL + "old")["code"]
    eventually(lambda: not alone.sql("SELECT 1 FROM index_backlog"))
    reader = lab.site(beside=alone, workers=1)
    forget(alone, code)

    def is_reading():
        return alone.sql("SELECT 1 FROM information_schema.processlist "
                         "WHERE state LIKE 'Waiting for table%' AND info LIKE 'SELECT code, kind%'")

    def interfere():
        eventually(is_reading)
        reader.workers.freeze()
        blocker.cursor().execute("UNLOCK TABLES")
        eventually(lambda: not is_reading())
        edited = owner.patch(f"/links/{code}", json={"url": URL + "new"})
        reader.workers.thaw()
        return edited

    with alone.connect_sql() as blocker:
        blocker.cursor().execute("LOCK TABLES links WRITE")
        _, edited = race(2, lambda number: interfere() if number else reader.head(f"/{code}"))
    assert edited.status == 200
    assert reader.get(f"/{unique()}").status == 404  # queued behind the slow fill
    assert [host.get(f"/{code}").location for host in (alone, reader)] == [URL + "new"] * 2


@pytest.mark.parametrize("value", ["", "x", "\0" * 200])
def test_a_garbled_entry_is_a_miss(alone, value):
    code = alone.owner().create(URL)["code"]
    alone.memcached.ask(f"set {cache_key(alone, code)} 0 0 {len(value)}\r\n{value}")
    assert alone.get(f"/{code}").location == URL
    assert seconds_left(alone, code) > 1000


def test_an_edit_reaches_another_hosts_hot_tier_within_a_second(lab, site, owner):
    other_host = lab.site(beside=site)
    code = owner.create(URL + "0")["code"]
    for number in range(1, 3):
        for _ in range(10):
            other_host.head(f"/{code}")
        owner.patch(f"/links/{code}", json={"url": f"{URL}{number}"})
        time.sleep(1)
        assert {other_host.head(f"/{code}").location for _ in range(10)} == {f"{URL}{number}"}


def test_workers_share_a_hot_tier_that_ends_with_them(lab, site, owner):
    def segments_made_by(pids):
        rows = [line.split() for line in Path("/proc/sysvipc/shm").read_text().splitlines()[1:]]
        return [{"users": int(row[6])} for row in rows if int(row[4]) in pids]

    host = lab.site(beside=site, workers=3)
    pids = host.workers.pids()
    eventually(lambda: segments_made_by(pids) == [{"users": 3}])
    assert host.get(f"/{owner.create(URL)['code']}").location == URL
    host.workers.kill()
    eventually(lambda: not segments_made_by(pids))


def test_a_site_runs_without_memcached(lab):
    site = lab.site({"memcached.servers": ""})
    owner = site.owner()
    code = owner.create(URL + "a")["code"]
    assert site.get(f"/{code}").location == URL + "a"
    owner.patch(f"/links/{code}", json={"url": URL + "b"})
    assert site.get(f"/{code}").location == URL + "b"
    assert site.get("/-/readyz").json() == {"mysql": "ok", "memcached": "off"}
    assert site.sql("SELECT * FROM cache_outbox") == []


def test_an_outage_gives_503_and_never_a_false_404(lab):
    site = lab.site(private=True)
    owner = site.owner()
    cached, uncached = owner.create(URL)["code"], owner.create(URL)["code"]
    eventually(lambda: not site.sql("SELECT 1 FROM index_backlog"))
    forget(site, uncached)
    site.mysql.kill()
    assert site.get(f"/{cached}").location == URL
    for reply in site.get(f"/{uncached}"), site.get("/unknown"), owner.get(f"/links/{cached}"):
        assert (reply.status, reply.headers["Retry-After"]) == (503, "1")
    eventually(lambda: "MySQL: down" in site.get("/-/readyz").text)
    assert site.get("/-/healthz").status == 200

    site.mysql.start()
    site.memcached.kill()
    eventually(lambda: site.get(f"/{uncached}").location == URL)
    eventually(lambda: "MySQL: ok; Memcached: down" in site.get("/-/readyz").text)
    eventually(lambda: owner.patch(f"/links/{cached}", json={"url": URL + "b"}).status == 200)
    assert eventually(lambda: site.get(f"/{cached}").location) == URL + "b"
