"""Passwords, keys, session ids and visitors' addresses are nowhere in the clear."""

import re
import socket

import pytest

from harness import Client, eventually
from harness.text_browser import TextBrowser

# The first is on loopback, so that the web server sees it; the others come in X-Forwarded-For.
PEER, VISITOR, VISITOR_6 = "127.77.66.55", "203.0.113.77", "2001:db8:1234:5678::77"
LINK_PASSWORD, TYPO = "open-sesame-now", "mistyped-pass-word"


def connect_from_peer(site):
    plain = site.connection

    def connection():
        made = plain()
        made.source_address = PEER, 0
        return made

    site.connection = connection


def use_every_secret(site, owner, address):
    """Returns those that were made on the way."""
    headers = {"X-Forwarded-For": address}
    browser = TextBrowser(site, owner, headers)
    stranger, api = TextBrowser(site, headers=headers), Client(site, owner.headers | headers)

    def post(client, path, status, **form):
        reply = client.send("POST", path, form={"csrf": client.form_token, **form})
        assert reply.status == status, reply
        return reply.text

    key_page = post(browser, "/-/keys", 200, name="n", scope="full")
    new_key = re.search(r"Bearer ([\w-]+)", key_page)[1]
    post(stranger, "/-/login", 401, name=owner.name, password=TYPO)
    post(stranger, "/-/login", 401, name=TYPO, password=owner.password)
    guarded = api.post("/links", json={"url": "example.com", "password": LINK_PASSWORD},
                       headers={"Idempotency-Key": address}).json()["code"]
    assert stranger.post(f"/{guarded}", form={"password": TYPO}).status != 303
    assert stranger.post(f"/{guarded}", form={"password": LINK_PASSWORD}).status == 303
    post(stranger, "/-/report", 303, link=f"{site.url}/{guarded}", reason="spam")
    anonymous = stranger.post("/links", json={"url": "example.org"}).json()["code"]
    assert stranger.get(f"/{anonymous}", headers={"Referer": site.url}).status == 302
    for login in {"signature": new_key}, {"username": owner.name, "password": owner.password}:
        assert stranger.get("/yourls-api.php", query={"action": "db-stats", **login}).status == 200
    eventually(lambda: api.get(f"/links/{guarded}").json()["clicks"] == 1)
    return [new_key, *(value for name, value in browser.cookies.items() if "session" in name)]


def table_bytes(site, name):
    return b"".join(cell if isinstance(cell, bytes) else str(cell).encode()
                    for row in site.sql(f"SELECT * FROM {name}") for cell in row)


def spellings(secret):
    yield secret.encode()
    yield secret.replace(" ", "+").encode()
    for family in socket.AF_INET, socket.AF_INET6:
        try:
            packed = socket.inet_pton(family, secret)
        except OSError:
            continue
        yield secret.rpartition(":" if family == socket.AF_INET6 else ".")[0].encode()
        yield packed if family == socket.AF_INET6 else bytes(10) + b"\xff\xff" + packed


@pytest.mark.parametrize("server", ["nginx", "lighttpd", "apache"])
def test_no_secret_is_in_a_log_a_table_or_the_journal(lab, server):
    site = lab.site({"site.trusted_proxies": "127.0.0.0/8", "limits.anonymous": True},
                    server=server)
    connect_from_peer(site)
    owner = site.owner()
    made = use_every_secret(site, owner, VISITOR) + use_every_secret(site, owner, VISITOR_6)
    assert len(made) == 4

    # Failures are what gets logged.
    site.sql("RENAME TABLE api_keys TO api_keys_aside, sessions TO sessions_aside")
    assert owner.get("/links").status == 500
    assert site.get("/yourls-api.php", query={"signature": owner.key}).status >= 500
    places = {name: table_bytes(site, name) for (name,) in site.sql("SHOW TABLES")}
    site.workers.kill()
    assert site.get("/yourls-api.php", query={"signature": owner.key}).status >= 500
    site.web.stop()
    places |= {file: file.read_bytes() for file in site.directory.rglob("*") if file.is_file()}
    assert any(b"Firefox" in places[file] for file in site.directory.rglob("*.clicks"))

    secrets = [owner.key, owner.password, LINK_PASSWORD, TYPO, PEER, VISITOR, VISITOR_6, *made]
    assert [(secret, place) for secret in secrets for place, content in places.items()
            if any(spelling in content for spelling in spellings(secret))] == []
