"""The checker fails when the product is broken behind its back, and names the promise."""

from contextlib import contextmanager

import pytest

from harness import eventually
from harness.cache import forget, read_entry, write_entry
from harness.faults import Fault
from harness.history import Call, History, Outage
from harness.journal import Click, Segment, journal_of
from harness.trial import Trial


@pytest.fixture(scope="module")
def host(module_lab):
    """Without a hot tier, every redirect shows what Memcached holds."""
    return module_lab.site({"memcached.hot_megabytes": 0})


@contextmanager
def caught_as(host, promise):
    with Trial([host], host.owner(admin=True), writers=0) as trial:
        yield trial
    assert any(found.startswith(promise) for found in trial.violations(patience=0))


def test_a_row_that_vanishes(host):
    with caught_as(host, "lost link") as trial:
        host.sql("DELETE FROM links WHERE code = %s", trial.steady[0])


def test_a_row_that_nobody_asked_for(host):
    with caught_as(host, "extra link") as trial:
        host.sql("INSERT INTO links (code, owner_id, url, created_at) VALUES ('twin', %s, 'x', 1)",
                 trial.owner.id)


def test_a_redirect_to_another_address(host):
    with caught_as(host, "wrong address") as trial:
        host.sql("UPDATE links SET url = 'https://example.org/' WHERE code = %s", trial.steady[0])
        forget(host, trial.steady[0])
        trial.await_calls(1, "visit", where=lambda call: call.url == "https://example.org/")


def test_an_edit_that_mysql_forgets(host):
    with caught_as(host, "lost change") as trial:
        code = trial.steady[0]
        former = host.head(f"/{code}").location
        trial.edit(code)
        host.sql("UPDATE links SET url = %s WHERE code = %s", former, code)


def test_an_old_entry_that_comes_back(host):
    with caught_as(host, "stale address") as trial:
        code = trial.steady[0]
        former = read_entry(host, code)
        trial.edit(code)
        write_entry(host, code, former)
        trial.await_calls(1, "visit", where=lambda call: call.code == code)


def test_a_not_found_that_outlives_a_create(host):
    with caught_as(host, "false 404") as trial:
        code = trial.steady[0]
        host.sql("UPDATE links SET code = 'aside' WHERE code = %s", code)
        forget(host, code)
        trial.await_calls(1, "visit", where=lambda call: (call.code, call.status) == (code, 404))
        host.sql("UPDATE links SET code = %s WHERE code = 'aside'", code)


def test_one_click_too_many(host):
    with Trial([host], host.owner(admin=True)) as trial:
        pass
    trial.check()
    segment = Segment([Click(trial.steady[0])]).leave_on(host)
    eventually(lambda: not segment.exists())
    [found] = trial.violations(patience=0)
    assert found.startswith(f"wrong count: {trial.steady[0]}")


def test_clicks_in_a_segment_that_was_removed(lab, host):
    other = lab.site(beside=host)
    with Trial([other], host.owner(admin=True)) as trial:
        for segment in journal_of(other).iterdir():
            segment.unlink()
        trial.await_calls(50, "visit")
    other.workers.restart()  # folds all that is left
    assert any(found.startswith("wrong count") for found in trial.violations(patience=0))


@pytest.mark.parametrize("reader, at, is_cut, is_allowed", [
    ("here", 10.5, False, True), ("here", 11.01, False, False),
    ("there", 11.99, False, True), ("there", 12.01, False, False),
    ("there", 15, True, False), ("here", 21.99, True, True), ("here", 22.01, True, False)])
def test_an_old_address_is_allowed_only_within_the_two_bounds(reader, at, is_cut, is_allowed):
    cut = Outage(Fault("cut", None, cuts_cache=True), start=9, struck_at=9, lifted_at=20, end=20)
    history = History([Call("create", "here", "a", "old", 0, 1, 201),
                       Call("edit", "here", "a", "new", 10, 11, 200),
                       Call("visit", reader, "a", "old", at, at, 302)], [cut] * is_cut)
    assert (not history.wrong_answers()) == is_allowed
