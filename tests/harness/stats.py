"""Making and reading statistics."""

import csv
import io
from collections import defaultdict

from harness.journal import Segment
from harness.waiting import eventually

BREAKDOWNS = ("referrers", "countries", "browsers", "systems", "devices")


def fold(site, clicks):
    """Counts journal.Clicks, and waits until both folds are done with them."""
    file = Segment(clicks).leave_on(site)
    eventually(lambda: not file.exists())


def link_stats(owner, code, **query):
    """The API's reply, with each list as a dict."""
    reply = owner.get(f"/links/{code}/stats", query=query)
    assert reply.status == 200, reply
    return {name: {row["name"]: row["clicks"] for row in value} if type(value) is list else value
            for name, value in reply.json().items()}


def scope_stats(browser, **query):
    """The overview's or a campaign's CSV, by section and name, without the zeroes."""
    reply = browser.send("GET", "/-/overview.csv", query=query)
    assert reply.status == 200, reply
    sections = defaultdict(dict)
    for row in csv.DictReader(io.StringIO(reply.body.decode("utf-8-sig"))):
        if int(row["clicks"]):
            sections[row["section"]][row["name"]] = int(row["clicks"])
    return dict(sections)
