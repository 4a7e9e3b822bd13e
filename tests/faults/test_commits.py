"""The connection to MySQL is cut around a commit, so that a worker cannot know its outcome."""

import random
import time

import pytest

from harness import eventually
from harness.faults import Fault, relayed
from harness.links import unique
from harness.relay import Relay
from harness.trial import Trial

URL = "https://example.com/"
FATES = pytest.mark.parametrize("fate", [Relay.DROP, Relay.DROP_REPLY], ids=["before", "after"])


@pytest.fixture(scope="module")
def cut_host(module_lab, site):
    return relayed(module_lab, site, site.mysql)


def cut_commits(relay, decide):
    def cut(data):
        return decide() if data.endswith(b"COMMIT") else None

    return Fault("commits cut", lambda: setattr(relay, "on_request", cut),
                 lambda: setattr(relay, "on_request", lambda data: None))


def send_into_cut(cut_host, fate, *request, **arguments):
    host, relay = cut_host
    fault = cut_commits(relay, lambda: fate)
    fault.begin()
    reply = host.request(*request, **arguments)
    fault.end()
    assert (reply.status, reply.headers["Retry-After"]) == (503, "1")


@FATES
@pytest.mark.parametrize("count", [1, 3])
def test_a_retry_under_the_same_key_makes_each_link_once(cut_host, owner, fate, count):
    items = [{"url": f"{URL}{number}"} for number in range(count)]
    request = {"json": items if count > 1 else items[0],
               "headers": owner.headers | {"Idempotency-Key": "once"}}
    send_into_cut(cut_host, fate, "POST", "/links", **request)
    assert owner.get("/links").json()["total"] == (count if fate == Relay.DROP_REPLY else 0)

    answer = cut_host[0].post("/links", **request).json()
    listed = owner.get("/links").json()["links"]
    assert [made["code"] for made in answer.get("results", [answer])] == \
        [made["code"] for made in reversed(listed)]
    assert len(listed) == count


@FATES
def test_an_alias_works_as_soon_as_its_retry_is_answered(cut_host, site, owner, fate):
    alias = unique("Menu")
    spellings = [f"/{alias}", f"/{alias.lower()}", f"/{alias.upper()}"]
    assert {site.get(path).status for path in spellings} == {404}
    request = {"json": {"url": URL, "alias": alias},
               "headers": owner.headers | {"Idempotency-Key": "once"}}
    send_into_cut(cut_host, fate, "POST", "/links", **request)
    assert cut_host[0].post("/links", **request).status == 201
    assert [site.get(path).location for path in spellings] == [URL] * 3


def test_an_edit_that_happened_unheard_still_reaches_the_caches(cut_host, site, owner):
    code = owner.create(URL + "old")["code"]
    hosts = site, cut_host[0]
    assert {host.get(f"/{code}").location for host in hosts} == {URL + "old"}
    send_into_cut(cut_host, Relay.DROP_REPLY, "PATCH", f"/links/{code}", json={"url": URL + "new"},
                  headers=owner.headers)
    eventually(lambda: {host.get(f"/{code}").location for host in hosts} == {URL + "new"})


def test_the_promises_hold_while_a_third_of_all_commits_are_cut(cut_host, site, admin):
    host, relay = cut_host
    with Trial([host, site], admin) as trial:
        chance = random.Random(trial.seed)
        fates = [Relay.DROP, Relay.DROP_REPLY, None, None, None, None]
        with trial.under(cut_commits(relay, lambda: chance.choice(fates))):
            trial.await_calls(3, "create", "edit", where=lambda call: call.has_failed)
            time.sleep(1.5)  # for some folds to be cut too
    trial.check()
