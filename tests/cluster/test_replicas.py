"""A lagging replica, and failover between semi-synchronous ones."""

from functools import partial

import pytest

from cluster.replication import (demote, position, promote, site_on, start_semi_synchronous,
                                 status, wait_for)
from harness import eventually
from harness.cache import forget
from harness.faults import Fault
from harness.site import run_sql
from harness.stats import link_stats
from harness.trial import Trial


@pytest.fixture
def replicated(lab):
    """A site, and its replica, which the workers have begun to read."""
    primary, replica = start_semi_synchronous(lab, 2)
    site = site_on(lab, [primary], {"mysql.replicas": f"127.0.0.1:{replica.port}"}, workers=1)
    run_sql(replica, None, "SET GLOBAL userstat = ON")
    return site, replica


def history_clicks(owner, code):
    return sum(link_stats(owner, code)["days"].values())


def click_until_the_replica_shows_it(site, replica, owner, code):
    site.get(f"/{code}")
    eventually(lambda: history_clicks(owner, code) == 1 and run_sql(
        replica, None, "SELECT 1 FROM information_schema.table_statistics "
        "WHERE table_name = 'link_days' AND rows_read > 0"), timeout=30)


def test_a_stopped_replica_hides_no_link_and_undoes_no_change(replicated):
    site, replica = replicated
    owner = site.owner()
    edited, deleted, remade = (owner.create(alias=alias)["code"] for alias in ("a", "b", "c"))
    click_until_the_replica_shows_it(site, replica, owner, remade)
    run_sql(replica, None, "STOP SLAVE SQL_THREAD")

    assert owner.delete(f"/links/{remade}").status == 204
    owner.create("https://example.com/again", alias=remade)
    assert history_clicks(owner, remade) == 0
    new = owner.create("https://example.com/new")["code"]
    assert history_clicks(owner, new) == 0
    assert owner.patch(f"/links/{edited}", json={"url": "https://example.com/edited"}).status == 200
    assert owner.delete(f"/links/{deleted}").status == 204
    for code in edited, deleted, new:
        forget(site, code)

    assert site.get(f"/{new}").location == "https://example.com/new"
    assert site.get(f"/{edited}").location == "https://example.com/edited"
    assert site.get(f"/{deleted}").status == 404
    assert {link["code"] for link in owner.get("/links").json()["links"]} == {edited, remade, new}
    assert new in site.cli("export", "--owner", owner.name).stdout
    assert not run_sql(replica, site.database, "SELECT 1 FROM links WHERE code = %s", new)


@pytest.mark.parametrize("strike", [
    lambda replica: run_sql(replica, None, "STOP SLAVE SQL_THREAD"),
    lambda replica: replica.kill()], ids=["stopped", "killed"])
def test_statistics_leave_a_replica_that_has_failed(replicated, strike):
    site, replica = replicated
    owner = site.owner()
    code = owner.create()["code"]
    click_until_the_replica_shows_it(site, replica, owner, code)
    site.sql("SET GLOBAL rpl_semi_sync_master_enabled = OFF")

    strike(replica)
    site.get(f"/{code}")
    eventually(lambda: history_clicks(owner, code) == 2, timeout=30)


def test_no_acknowledged_link_is_lost_in_a_promotion_or_a_planned_switch(lab):
    first, *replicas = members = start_semi_synchronous(lab, 3)
    site = site_on(lab, members)
    other_host = lab.site(beside=site)

    with Trial([site, other_host], site.owner(admin=True), seed=1) as trial:
        trial.await_calls(20, "create", "edit")
        with trial.under(Fault("primary killed", first.kill)):
            trial.await_calls(3, "visit")
            second = promote(replicas)
        trial.await_calls(20, "create", "edit")

        # It comes first in mysql.hosts, and has none of what was written since.
        first.start()
        trial.await_calls(20, "create", "edit")
        assert status(second, "Rpl_semi_sync_master_no_tx") == "0"

        [third] = set(replicas) - {second}
        with trial.under(Fault("primary read-only", partial(demote, second))):
            wait_for(third, position(second))
            promote([third], followers=[second])
        trial.await_calls(20, "create", "edit")
    trial.check(partial(run_sql, third, site.database))
