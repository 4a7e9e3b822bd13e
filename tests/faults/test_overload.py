"""Requests that stall, and far more of them than a worker can serve."""

import resource
import socket
import time

import pytest

from harness import eventually
from harness.fastcgi import Exchange, encode
from harness.faults import tables_locked
from harness.trial import Trial

CROWD = 30  # more than any lane has threads


@pytest.fixture(scope="module")
def site(module_lab):
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    return module_lab.site(workers=1)


def test_half_sent_requests_hold_up_nobody_and_are_dropped(lab, site, owner, admin):
    request = encode("POST", "/links", b"url=example.com", HTTP_X_API_KEY=owner.key)
    in_headers = [lab.enter_context(Exchange(site, request[:length]))
                  for length in range(1, len(request) - 40, 3)]
    in_body = [lab.enter_context(Exchange(site, request[:-12])) for _ in range(CROWD)]
    with Trial([site], admin) as trial:
        time.sleep(3.5)  # after which threads wait for the bodies
        trial.await_service()
    assert trial.history.failures() == []

    assert {exchange.status() for exchange in in_headers} == {None}
    for exchange in in_body:
        exchange.socket.shutdown(socket.SHUT_WR)
    assert {exchange.status() for exchange in in_body} <= {400, 503, None}
    assert owner.get("/links").json()["total"] == 0
    trial.check()


def test_a_request_that_arrives_in_small_pieces_is_served(site, owner):
    request = encode("POST", "/links", b"url=example.com", HTTP_X_API_KEY=owner.key)
    with Exchange(site, b"") as exchange:
        for start in range(0, len(request), 3):
            exchange.socket.sendall(request[start:start + 3])
            time.sleep(0.002)
        assert exchange.status() == 201


@pytest.mark.parametrize("rubbish", [b"GET / HTTP/1.1\r\n\r\n", bytes(64)])
def test_what_is_not_fastcgi_gets_its_connection_closed(site, rubbish):
    with Exchange(site, rubbish) as exchange:
        assert exchange.status() is None
    assert site.get("/-/healthz").status == 200


def test_slow_uploads_through_apache_hold_up_no_small_request(lab, site, owner, admin):
    """Apache passes a body on as it comes."""
    host = lab.site(beside=site, server="apache", workers=1)
    for path in ["/links", "/-/import", "/-/login"] * (CROWD // 3):
        connection = host.connection()
        lab.callback(connection.close)
        connection.request("POST", path, "url=" + "x" * 40000,
                           owner.headers | {"Content-Length": "1000000"})
    with Trial([host], admin) as trial:
        trial.await_calls(20, "visit", "create", "edit")
    assert trial.history.failures() == []


@pytest.mark.parametrize("method, path, body, status, room", [
    ("GET", "/links", b"", 200, 256 + 4),
    ("POST", "/links", b"url=example.com", 201, 1024 + 2 * 128),
    ("POST", "/links", b"url=example.com&x=password=", 400, 64 + 2),
    ("GET", "/unknown{}", b"", 404, 2048),
], ids=["general", "create", "password", "lookups"])
def test_a_queue_is_bounded_and_the_excess_is_refused_at_once(lab, site, admin, method, path, body,
                                                              status, room):
    """Nothing in the queue can end while the tables are locked, so no refusal has waited for it."""
    cached = admin.create()["code"]
    with tables_locked(site, "links", "api_keys"):
        crowd = [lab.enter_context(Exchange(site, encode(method, path.format(number), body,
                                                         HTTP_X_API_KEY=admin.key)))
                 for number in range(room + 200)]
        eventually(lambda: sum(exchange.has_news() for exchange in crowd) >= 200)
        refused = [exchange for exchange in crowd if exchange.has_news()]
        assert {exchange.status() for exchange in refused} == {503}
        assert site.get(f"/{cached}").status == 302
    statuses = {exchange.status() for exchange in set(crowd) - set(refused)}
    assert statuses <= {status, 503} and (status in statuses or status == 404)
    eventually(lambda: site.get("/unknown").status == 404)
