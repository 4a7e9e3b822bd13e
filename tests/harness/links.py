"""Small helpers for tests of links."""

import secrets
from datetime import datetime, timedelta, timezone


def unique(stem="t"):
    """An alias that no other test has."""
    return stem + secrets.token_hex(4)


def in_seconds(seconds):
    return (datetime.now(timezone.utc) + timedelta(seconds=seconds)).isoformat()


def assert_problem(reply, status, *words):
    assert reply.status == status, reply
    assert reply.headers["Content-Type"] == "application/problem+json"
    assert reply.json()["status"] == status
    for word in words:
        assert word in reply.json()["detail"], reply


def all_pages(owner, **query):
    """The links of every page, in order."""
    links, cursor = [], ""
    while cursor is not None:
        reply = owner.get("/links", query={**query, "cursor": cursor})
        assert reply.status == 200, reply
        links += reply.json()["links"]
        cursor = reply.json()["next_cursor"]
    return links


def create_many(owner, items):
    links = []
    for start in range(0, len(items), 1000):
        reply = owner.post("/links", json=items[start:start + 1000])
        assert reply.status == 200, reply
        links += reply.json()["results"]
    assert all("code" in link for link in links), links
    return links
