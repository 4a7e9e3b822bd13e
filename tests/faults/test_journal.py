"""A journal that cannot grow, and one whose tail is torn."""

import re
import resource
import struct
import subprocess
from pathlib import Path

import pytest

from harness import eventually
from harness.faults import tables_locked
from harness.journal import journal_of
from harness.metrics import METRICS, metric
from stack.service import program

SMALL = METRICS | {"clicks.journal_megabytes": 1}  # in segments of 16 kB
OWN_MOUNTS = [program("unshare"), "--map-root-user", "--mount"]


def click_until(site, code, condition):
    """With user agents that fill segments quickly. Returns how many were served."""
    for served in range(20, 100000, 20):
        for number in range(served - 20, served):
            reply = site.get(f"/{code}", headers={"User-Agent": f"{number} ".ljust(500, "x")})
            assert reply.status == 302
        if condition():
            return served
    raise AssertionError("it never came about")


def lose_clicks_and_recover(site, take_room, give_room, cause):
    owner = site.owner()
    code = owner.create()["code"]
    pids = site.workers.pids()

    def lost():
        return metric(site, "clicks_lost_total")

    def is_counting():
        nonlocal served
        before, served = lost(), served + 1
        return site.get(f"/{code}").status == 302 and lost() == before

    def adds_up():
        link = owner.get(f"/links/{code}").json()
        assert link["clicks"] + link["bot_clicks"] + lost() == served

    with tables_locked(site, "click_markers"):  # or a fold would make room
        take_room()
        served = click_until(site, code, lambda: lost() > 0)
        eventually(lambda: re.search(f"clicks were LOST: .*{cause}", site.logs()))
    give_room()
    eventually(is_counting)
    eventually(adds_up)
    assert site.workers.pids() == pids


def test_a_full_disk_loses_only_the_clicks_that_it_reports(lab):
    if subprocess.run([*OWN_MOUNTS, "true"]).returncode != 0:
        pytest.skip("this system allows no mount namespace, and so no small disk")
    site = lab.site(SMALL, workers=1, start=False)
    state = site.directory / "state"
    site.workers.responder = [*OWN_MOUNTS, "sh", "-c", 'mount -t tmpfs -o size=1m disk "$0" && '
                              'exec "$@"', state, *site.workers.responder]
    site.start()
    disk = Path(f"/proc/{site.workers.pids()[0]}/root{state}")

    def fill():
        with pytest.raises(OSError, match="No space"):
            (disk / "filler").write_bytes(bytes(1 << 20))

    lose_clicks_and_recover(site, fill, (disk / "filler").unlink, "No space left")


def test_a_limit_on_file_size_does_the_same(lab):
    site = lab.site(SMALL, workers=1)

    def limit(size):
        resource.prlimit(site.workers.pids()[0], resource.RLIMIT_FSIZE,
                         (size, resource.RLIM_INFINITY))

    lose_clicks_and_recover(site, lambda: limit(16000), lambda: limit(resource.RLIM_INFINITY),
                            "File too large")


@pytest.mark.parametrize("tear", ["cut short", "zeroed"])
def test_a_torn_tail_costs_only_the_clicks_in_it(lab, site, admin, tear):
    """As after a power cut: the header was written out, and the last bytes were not."""
    host = lab.site(METRICS, beside=site, workers=1)
    code = admin.create()["code"]
    with tables_locked(site, "click_markers"):
        for _ in range(50):
            assert host.get(f"/{code}").status == 302
        host.workers.kill()
    segment = max(journal_of(host).iterdir(), key=used_bytes)
    with segment.open("r+b") as file:
        length, size = used_bytes(segment), segment.stat().st_size
        file.truncate(length - 100)  # two clicks of 36 bytes, and most of a third
        if tear == "zeroed":
            file.truncate(size)
    host.workers.start()

    eventually(lambda: not segment.exists())
    assert admin.get(f"/links/{code}").json()["clicks"] == 47
    assert metric(host, "clicks_lost_total") == 3
    assert "is torn or damaged: 3 clicks were LOST" in host.logs()


def used_bytes(segment):
    return struct.unpack_from("=I", segment.read_bytes(), 12)[0]
