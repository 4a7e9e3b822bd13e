"""Requests past each limit are refused by a worker that has little memory to spare."""

import json
import re
import resource
from pathlib import Path

import pytest

from harness.crowd import race
from harness.fastcgi import Exchange, encode

BODY_BYTES = 4 << 20
SPARE_BYTES = 400 << 20  # most of which the threads' stacks reserve
JSON, FORM = "application/json", "application/x-www-form-urlencoded"
MULTIPART = "multipart/form-data; boundary=b"
PART = '--b\r\nContent-Disposition: form-data; name="tags"\r\n\r\nx\r\n'


def filled(head, piece, tail=""):
    """A body of nearly the largest size."""
    return head + piece * ((BODY_BYTES - len(head + tail)) // len(piece)) + tail


LINK = '{"url": "example.com", '
BODIES = {
    "nesting": (JSON, lambda: filled("", "[")),
    "objects": (JSON, lambda: filled("[", "{},", "{}]")),
    "arrays": (JSON, lambda: filled("[", "[],", "[]]")),
    "numbers": (JSON, lambda: filled("[", "0,", "0]")),
    "names": (JSON, lambda: json.dumps(dict.fromkeys(range(300000), 0))),
    "links": (JSON, lambda: json.dumps([{"url": "example.com"}] * 1001)),
    "passwords": (JSON, lambda: json.dumps([{"url": "example.com", "password": "x"}] * 51)),
    "url": (JSON, lambda: filled('{"url": "example.com/', r"\u00e9", '"}')),
    "host": (FORM, lambda: filled("url=https://", "a.", "com")),
    "title": (JSON, lambda: filled(LINK + '"title": "', "t", '"}')),
    "alias": (JSON, lambda: filled(LINK + '"alias": "', "a", '"}')),
    "password": (JSON, lambda: filled(LINK + '"password": "', "p", '"}')),
    "tags": (JSON, lambda: filled(LINK + '"tags": [', '"t",', '"t"]}')),
    "tags as text": (FORM, lambda: filled("url=example.com&tags=", "t,")),
    "tags as many texts": (FORM, lambda: filled("url=example.com", "&tags=" + "t," * 1200)),
    "rules as text": (FORM, lambda: filled("url=example.com&rules=[", "{},", "{}]")),
    "fields": (FORM, lambda: filled("", "a&")),
    "parts": (MULTIPART, lambda: filled("", PART, "--b--")),
}


@pytest.fixture(scope="module")
def site(module_lab):
    site = module_lab.site(workers=1)
    [pid] = site.workers.pids()
    in_use = int(re.search(r"VmData:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) << 10
    resource.prlimit(pid, resource.RLIMIT_DATA, (in_use + SPARE_BYTES,) * 2)
    yield site
    assert site.workers.pids() == [pid]


@pytest.fixture(scope="module")
def owner(site):
    return site.owner()


@pytest.mark.parametrize("excess", BODIES)
def test_a_body_with_too_much_of_something(owner, excess):
    content_type, make_body = BODIES[excess]
    body = make_body()
    replies = race(8, lambda _: owner.post("/links", body=body,
                                           headers={"Content-Type": content_type}))
    assert all(reply.status in (400, 413) and len(reply.body) < 1000 for reply in replies), replies


@pytest.mark.parametrize("path", ["/links", "/-/login", "/-/import", "/yourls-api.php"])
def test_a_body_that_is_too_large_is_not_kept(site, owner, path):
    """Straight to the worker, since not every web server has a limit of its own."""
    request = encode("POST", path, b"x" * (5 * BODY_BYTES), HTTP_X_API_KEY=owner.key)

    def send(_):
        with Exchange(site, request) as exchange:
            return exchange.status()

    assert set(race(8, send)) == {303 if path == "/-/import" else 413}


def test_the_largest_request_that_is_allowed_fits_too(owner):
    link = {"url": "example.com/" + "p" * 1500, "title": "t" * 500,
            "tags": [f"tag {number}" for number in range(30)],
            "rules": [{"url": "example.org", "country": "DE", "device": "ios"}] * 10}
    reply = owner.post("/links", json=[link] * 1000)
    assert all("code" in result for result in reply.json()["results"])
