"""The workloads that show whether a request slows as the tables grow."""

import base64
import subprocess

from bench.measure import report, time_in_turn
from bench.sites import new_site
from bench.yourls_source import YourlsSource
from harness.text_browser import TextBrowser

CALLS_A_ROUND = 10


def fetching(client, path, expected=""):
    def fetch():
        reply = client.get(path)
        assert reply.status == 200 and expected in reply.text, (path, reply)
    return fetch


def compare_sizes(name, small, large, options, at_most=2):
    few, many = time_in_turn([small, large], options.rounds * CALLS_A_ROUND)
    report(name, many / few, at_most=at_most, note=f"({few:.1f} ms, {many:.1f} ms)")


def last_page(full):
    """Its cursor is put together here, to save walking 20,000 pages."""
    [(at, code)] = full.site.sql("SELECT created_at, code FROM links WHERE owner_id = %s "
                                 "ORDER BY created_at, code LIMIT 50, 1", full.owner.id)
    cursor = base64.urlsafe_b64encode(b"0 0 %d %s" % (at, code)).decode().rstrip("=")
    return fetching(full.owner, f"/links?cursor={cursor}", '"next_cursor":null')


def lists(sites, lab, options):
    """one owner's 1,000,000 links against 1,000"""
    both = sites.small, sites.large
    browsers = [TextBrowser(full.site, full.owner) for full in both]
    compare_sizes("last page", *map(last_page, both), options)
    for name, path in {"first page": "/links", "by clicks": "/links?sort=clicks",
                       "by tag": "/links?tag=print"}.items():
        compare_sizes(name, *[fetching(full.owner, path, "articles") for full in both], options)
    for path in "/-/links", "/-/overview", "/-/overview?tag=print", "/-/admin/links":
        compare_sizes(f"page {path}", *[fetching(each, path) for each in browsers], options)


def search(sites, lab, options):
    """searching those links"""
    large = sites.large
    for name, word, expected in [("rare word", str(len(large.links) * 7 // 9), "articles"),
                                 ("no match", "zebrawood", '"links":[]')]:
        scan, found = time_in_turn([
            lambda: large.site.sql(
                "SELECT code FROM links IGNORE INDEX (by_owner) WHERE owner_id = %s AND "
                "(code LIKE %s OR url LIKE %s OR title LIKE %s) ORDER BY created_at DESC LIMIT 50",
                large.owner.id, *[f"%{word}%"] * 3),
            fetching(large.owner, f"/links?q={word}", expected)], options.rounds)
        report(f"LIKE scan / {name}", scan / found, at_least=200,
               note=f"({scan:.0f} ms, {found:.1f} ms)")
    for name, query, at_most in [("common word", "articles", 2), ("short common word", "utm", 2),
                                 ("one letter", "b", None), ("two letters", "ba", None),
                                 ("start of a number", "12", None),
                                 ("word and tag", "bable&tag=print", None),
                                 ("two words", "bench+bable", None),
                                 ("common word, by clicks", "articles&sort=clicks", None)]:
        compare_sizes(name, *[fetching(full.owner, f"/links?q={query}")
                              for full in (sites.small, large)], options, at_most)


def stats(sites, lab, options):
    """a link with 1,000,000 clicks over 80 days against one with 10,000"""
    site = new_site(lab)
    owner = site.owner()
    source = YourlsSource(site)
    clicks = {"few": 10_000, "many": sites.scaled(1_000_000)}
    for code, count in clicks.items():
        source.add_clicked_link(code, count, days=80)
    subprocess.run(source.import_command(owner), check=True, stdout=subprocess.DEVNULL)

    [(start,)] = site.sql("SELECT UTC_DATE() - INTERVAL 81 DAY")
    for code, count in clicks.items():
        reply = owner.get(f"/links/{code}/stats?from={start}").json()
        assert reply["clicks"] + reply["bot_clicks"] == count, reply
    browser = TextBrowser(site, owner)
    for name, client, path in [("API", owner, "/links/{}/stats"), ("page", browser, "/-/links/{}")]:
        compare_sizes(name, *[fetching(client, f"{path.format(code)}?from={start}")
                              for code in clicks], options)
