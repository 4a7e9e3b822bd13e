"""Starting without backends, with half a schema, and with one from the future."""

import itertools
import subprocess
import threading

import pytest

from harness import eventually
from harness.faults import relayed
from harness.relay import Relay
from harness.trial import Trial


def start_unhealthy(site):
    site.workers.start()
    site.web.start()
    return site.workers.pids()


def test_workers_wait_for_backends_that_are_down(lab):
    site = lab.site(private=True, start=False)
    owner = site.owner(admin=True)
    code = "menu"
    site.cli("link", "add", "example.com", "--owner", owner.name, "--alias", code)
    site.memcached.kill()
    site.mysql.kill()
    pids = start_unhealthy(site)
    for path in "/-/healthz", f"/{code}", "/unknown":
        assert site.get(path).status == 503
    eventually(lambda: "MySQL: down; Memcached: down" in site.get("/-/readyz").text)

    site.mysql.start()
    eventually(lambda: site.get(f"/{code}").status == 302)
    site.memcached.start()
    eventually(lambda: site.get("/-/readyz").status == 200)
    assert site.workers.pids() == pids


def schema_of(site):
    return [site.sql(f"SHOW CREATE TABLE {name}") for (name,) in site.sql("SHOW TABLES")]


def migrate_until_killed(site, relay, statements, fate):
    """Kills `linklet migrate` while a statement is on its way. False if it ended before that."""
    seen, has_arrived = itertools.count(), threading.Event()

    def interrupt(data):
        if (b"CREATE TABLE" in data or b"INSERT" in data) and next(seen) == statements:
            has_arrived.wait()
            process.kill()
            return fate
        return None

    relay.on_request = interrupt
    with subprocess.Popen(site.command("migrate"), stdout=subprocess.DEVNULL) as process:
        has_arrived.set()
    return process.returncode != 0


def test_a_migration_that_is_killed_again_and_again_finishes(lab, site):
    target = lab.site(migrate=False, start=False)
    migrator, relay = relayed(lab, target, target.mysql, start=False)
    pids = start_unhealthy(target)
    kills = 0
    for statements in itertools.cycle(range(1, 12)):
        if not migrate_until_killed(migrator, relay, statements, Relay.DROP_REPLY):
            break
        kills += 1
        if kills == 1:
            assert target.get("/anything").status == 503
            assert "run `linklet migrate`" in target.cli("check", check=False).stdout
    assert kills > 5
    assert len(schema_of(target)) == len(schema_of(site))

    eventually(target.is_healthy)
    with Trial([target], target.owner(admin=True)) as trial:
        pass
    trial.check()
    assert target.workers.pids() == pids


@pytest.fixture
def outdated(lab):
    site = lab.site(workers=1)
    owner = site.owner()
    code = owner.create()["code"]
    site.sql("INSERT INTO schema_versions SELECT MAX(version) + 1, 0 FROM schema_versions")
    return site, owner, code


def test_a_newer_schema_is_refused_in_clear_words(outdated):
    site, owner, _ = outdated
    for command in ["migrate"], ["check"], ["link", "add", "example.com", "--owner", owner.name]:
        result = site.cli(*command, check=False)
        assert result.returncode == 1
        assert "install the newer Linklet" in result.stdout + result.stderr
    result = subprocess.run(["spawn-fcgi", "-n", "-s", site.directory / "other.sock", "--",
                             *site.command("serve")], capture_output=True, text=True)
    assert result.returncode == 1 and "install the newer Linklet" in result.stderr


def test_running_workers_leave_a_newer_schema_alone_and_serve_cached_links(outdated):
    site, owner, code = outdated
    eventually(lambda: "install the newer Linklet" in site.logs())
    eventually(lambda: owner.post("/links", json={"url": "example.com"}).status == 503)
    assert site.get(f"/{code}").status == 302
