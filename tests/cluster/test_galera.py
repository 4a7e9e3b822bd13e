"""Three Galera nodes, which fail over with no operator."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from cluster.galera import start_galera
from cluster.replication import site_on, status
from harness import eventually
from harness.faults import killed
from harness.site import run_sql
from harness.trial import Trial


@pytest.fixture(scope="module")
def nodes(module_lab):
    return start_galera(module_lab)


def commits(node):
    return int(status(node, "wsrep_local_commits"))


def test_the_promises_hold_while_the_node_that_takes_the_writes_is_killed(lab, nodes):
    site = site_on(lab, nodes)
    with Trial([site, lab.site(beside=site)], site.owner(admin=True), seed=1) as trial:
        trial.await_calls(20, "create", "edit")
        writer = max(nodes, key=commits)
        with trial.under(killed(writer)):
            trial.await_calls(20, "create", "edit")
    for node in nodes:
        trial.check(partial(run_sql, node, site.database))


def test_they_hold_while_hosts_write_to_different_nodes(lab, nodes):
    """As after a failover, when only the workers that start later go back to the first node."""
    site = site_on(lab, nodes[:1])
    other_host = lab.site({"mysql.hosts": nodes[1].socket}, beside=site)
    before = {node: commits(node) for node in nodes}
    with Trial([site, other_host], site.owner(admin=True), seed=1, writers=4) as trial:
        trial.await_calls(60, "create", "edit")
    trial.check()
    assert [commits(node) > before[node] for node in nodes] == [True, True, False]


def test_an_edit_keeps_the_clicks_of_a_fold_that_has_not_locked_the_link(lab, nodes):
    """Another node's fold arrives as changed rows, without the locks that it read under."""
    site = site_on(lab, nodes[:1])
    owner = site.owner()
    path = f"/links/{owner.create()['code']}"
    eventually(lambda: site.sql("SELECT 1 FROM link_totals"))

    with ThreadPoolExecutor() as pool, site.connect_sql() as fold:
        fold.begin()
        fold.cursor().execute("UPDATE link_totals SET clicks = 5")
        edit = pool.submit(owner.patch, path, json={"title": "Edited"})
        eventually(lambda: status(nodes[0], "Innodb_row_lock_current_waits") != "0")
        fold.commit()
    assert edit.result().status == 200
    assert owner.get(path).json()["clicks"] == 5
