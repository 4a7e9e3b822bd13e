"""When a link redirects, for whom and where to. Each control is changed while it is cached."""

import json
from collections import Counter

import pytest

from harness import eventually
from harness.crowd import race
from harness.links import all_pages, assert_problem, in_seconds, unique
from harness.text_browser import TextBrowser

pytestmark = pytest.mark.any_server
URL = "https://example.com/"
SECRET = "https://example.com/hidden-place"
IPHONE = ("Mozilla/5.0 (iPhone; CPU iPhone OS 17_4 like Mac OS X) AppleWebKit/605.1.15 "
          "(KHTML, like Gecko) Version/17.4 Mobile/15E148 Safari/604.1")


class Cached:
    """A link that has been visited, by HEAD so as to count nothing."""

    def __init__(self, owner, url=URL, **fields):
        self.owner = owner
        self.code = owner.create(url, **fields)["code"]
        self.path = f"/{self.code}"
        owner.site.head(self.path)

    def edit(self, **fields):
        reply = self.owner.patch(f"/links{self.path}", json=fields)
        assert reply.status == 200, reply
        return reply.json()

    def read(self):
        return self.owner.get(f"/links{self.path}").json()


def assert_nothing_leaks(client, path):
    for reply in (client.get(path), client.head(path), client.get(path + "+"),
                  client.head(path + "+"), client.get(f"/-/go{path}"), client.get(f"/links{path}")):
        assert "hidden" not in reply.text + str(reply.headers), reply


def test_a_link_starts_by_itself(site, owner):
    link = Cached(owner)
    assert link.edit(starts_at=in_seconds(2))["state"] == "scheduled"
    assert site.get(link.path).status == site.get(link.path + "+").status == 404
    eventually(lambda: site.get(link.path).status == 302)
    assert_problem(owner.patch(f"/links{link.path}", json={
        "starts_at": in_seconds(99), "expires_at": in_seconds(9)}), 400, "starts_at")


def test_disabling(site, owner):
    link = Cached(owner, fallback_url=URL + "over")
    link.edit(disabled=True)
    assert site.get(link.path).status == 404
    link.edit(disabled=False)
    assert site.get(link.path).location == URL


def test_an_ended_link_leads_to_its_fallback(site, owner):
    link = Cached(owner, expires_at=in_seconds(1), redirect_status=301)
    eventually(lambda: site.head(link.path).status == 404)
    link.edit(fallback_url="example.com/over")
    reply = site.get(link.path)
    assert (reply.status, reply.location) == (302, URL + "over")
    owner.delete(f"/links{link.path}")
    assert site.get(link.path).status == 404


def test_a_click_limit_is_exact_across_hosts(lab, site, owner):
    hosts = site, lab.site(beside=site)
    link = Cached(owner, max_clicks=10, fallback_url=URL + "over")
    replies = race(50, lambda number: hosts[number % 2].get(link.path))
    assert Counter(reply.location for reply in replies) == {URL: 10, URL + "over": 40}
    eventually(lambda: link.read()["clicks"] == 10)
    assert link.read()["state"] == "ended"

    link.edit(max_clicks=11, fallback_url=None)
    assert [site.get(link.path).status for _ in range(2)] == [302, 404]
    link.edit(max_clicks=None)
    assert site.get(link.path).status == 302


def test_a_new_limit_counts_the_clicks_so_far(site, owner):
    link = Cached(owner)
    site.get(link.path)
    eventually(lambda: link.read()["clicks"] == 1)
    link.edit(max_clicks=2)
    assert [site.get(link.path).status for _ in range(2)] == [302, 404]


def test_a_limit_that_is_set_again_remembers_clicks_that_are_not_yet_totalled(site, owner):
    link = Cached(owner, max_clicks=2)
    site.get(link.path)
    link.edit(max_clicks=None)
    link.edit(max_clicks=2)
    assert [site.get(link.path).status for _ in range(2)] == [302, 404]


def test_previews_use_no_click_and_learn_nothing(site, owner):
    link = Cached(owner, SECRET, max_clicks=1, title="hidden title")
    bot = {"User-Agent": "WhatsApp/2.0"}
    for reply in site.head(link.path), site.get(link.path, headers=bot), site.get(link.path + "+"):
        assert reply.status == 200 and "hidden" not in reply.text + str(reply.headers)
    assert site.get(link.path).location == SECRET
    eventually(lambda: (link.read()["clicks"], link.read()["bot_clicks"]) == (1, 1))


def test_a_password(site, owner):
    link = Cached(owner, SECRET, title="hidden title", redirect_status=308)
    assert link.edit(password="open sesame")["password"] is True
    assert "sesame" not in str(site.sql("SELECT * FROM links WHERE code = %s", link.code))
    assert_nothing_leaks(site, link.path)
    wrong = site.post(link.path, form={"password": "wrong"})
    assert wrong.status == 401 and "hidden" not in wrong.text

    # 308 would post the password on to the destination.
    right = site.post(link.path, form={"password": "open sesame"})
    assert (right.status, right.location) == (303, SECRET)
    assert right.headers["Cache-Control"] == "no-store"
    eventually(lambda: link.read()["clicks"] == 1)
    assert site.post(link.path, form={"password": "open sesame", "more": "1"}).status == 303
    link.edit(password=None)
    assert site.get(link.path).status == 308
    assert site.post(link.path, form={"password": "open sesame"}).status == 303
    assert site.post(link.path, form={"user": "me", "password": "mine"}).status == 308


@pytest.mark.once
def test_guessing_a_password_is_throttled(site, owner):
    link = Cached(owner, password="right")
    assert [site.post(link.path, form={"password": "x"}).status for _ in range(10)] == [401] * 10
    refused = site.post(link.path, form={"password": "right"})
    assert refused.status == 429 and int(refused.headers["Retry-After"]) > 0


def test_a_private_link(site, owner, other_owner):
    link = Cached(owner, SECRET, title="hidden title")
    assert link.edit(viewers=[])["viewers"] == []
    assert_nothing_leaks(site, link.path)
    assert_nothing_leaks(other_owner, link.path)
    stranger = site.get(link.path)
    assert stranger.status == 401 and "/-/login?next=" in stranger.text
    assert other_owner.get(link.path).status == 403
    assert owner.get(link.path).location == SECRET

    assert link.edit(viewers=[other_owner.name.upper()])["viewers"] == [other_owner.name]
    browser = TextBrowser(site, other_owner)
    for path in link.path, f"/-/go{link.path}":
        assert browser.send("GET", path).location == SECRET
    link.edit(viewers=None)
    assert site.get(link.path).location == SECRET


def test_a_fallback_is_guarded_like_the_destination(site, owner):
    link = Cached(owner, max_clicks=1, fallback_url=SECRET)
    site.get(link.path)
    link.edit(viewers=[])
    assert_nothing_leaks(site, link.path)
    assert owner.get(link.path).location == SECRET
    link.edit(viewers=None, password="sesame")
    assert_nothing_leaks(site, link.path)
    assert site.post(link.path, form={"password": "sesame"}).location == SECRET
    link.edit(fallback_url=None)
    assert site.get(link.path).status == 404


def test_forwarding_the_query(site, owner):
    link = Cached(owner, URL + "?a=1#top")
    visit = link.path + "?my%20key=2&b.c=3"
    assert site.get(visit).location == URL + "?a=1#top"
    link.edit(forward_query=True)
    assert site.get(visit).location == URL + "?a=1&my%20key=2&b.c=3#top"
    assert site.get(link.path).location == URL + "?a=1#top"


def test_only_permanent_redirects_may_be_kept(site, owner):
    link = Cached(owner)
    for status in 301, 302, 307, 308:
        assert link.edit(redirect_status=status)["redirect_status"] == status
        reply = site.get(link.path)
        assert reply.status == status
        assert ("max-age" in reply.headers["Cache-Control"]) == (status in (301, 308))
    assert site.post(link.path, body="a=1").status == 308
    link.edit(expires_at=in_seconds(60))
    assert int(site.get(link.path).headers["Cache-Control"].split("=")[1]) <= 60


def test_the_first_matching_rule_wins(lab, site, owner):
    host = lab.site({"site.trusted_proxies": "127.0.0.1", "clicks.country_header": "X-Country"},
                    beside=site)
    link = Cached(owner)
    link.edit(rules=[
        {"url": URL + "swiss-ios", "device": "iOS", "country": "ch"},
        {"url": URL + "brazil", "language": "pt-BR"}, {"url": URL + "german", "language": "de"},
        {"url": URL + "mobile", "device": "mobile"}])
    for headers, page in [
            ({}, ""), ({"User-Agent": IPHONE}, "mobile"),
            ({"User-Agent": IPHONE, "X-Country": "CH", "Accept-Language": "de"}, "swiss-ios"),
            ({"X-Country": "CH", "Accept-Language": "en;q=0.5, de-CH"}, "german"),
            ({"Accept-Language": "en, de;q=0.9"}, ""), ({"Accept-Language": "pt-br"}, "brazil"),
            ({"Accept-Language": "pt"}, ""), ({"Accept-Language": "del"}, "")]:
        assert host.get(link.path, headers=headers).location == URL + page, headers
    untrusted = site.get(link.path, headers={"User-Agent": IPHONE, "X-Country": "CH"})
    assert untrusted.location == URL + "mobile"


def test_weights_split_the_visitors(site, owner):
    link = Cached(owner)
    link.edit(rules=[{"url": URL + "a", "weight": 1}, {"url": URL + "b", "weight": 3},
                     {"url": URL + "never", "weight": 99, "device": "tablet"}])
    seen = Counter(site.head(link.path).location for _ in range(800))
    assert seen.keys() == {URL + "a", URL + "b"}
    assert 120 < seen[URL + "a"] < 280  # 6.5 standard deviations


def test_a_rule_that_forwards_by_page_gets_its_share(site, owner):
    link = Cached(owner, rules=[{"url": URL + "a" * 9000, "weight": 1}, {"url": URL, "weight": 1}])
    assert 235 < [site.head(link.path).status for _ in range(600)].count(200) < 365


def test_a_default_lifetime(lab, site, owner):
    host = lab.site({"links.default_lifetime": "1h"}, beside=site)
    reply = host.post("/links", json={"url": URL}, headers=owner.headers)
    assert in_seconds(3500) < reply.json()["expires_at"] < in_seconds(3700)
    late = host.post("/links", json={"url": URL, "starts_at": "9999-12-31T23:30:00Z"},
                     headers=owner.headers)
    assert late.json()["expires_at"] == "9999-12-31T23:59:59.999999Z"


def test_a_ban_is_not_the_owners_to_lift(site, owner):
    alias = unique()
    link = Cached(owner, alias=alias, fallback_url=URL + "over")
    site.cli("link", "ban", alias)
    assert site.get(link.path).status == 404
    assert_problem(owner.patch(f"/links/{alias}", json={"disabled": False}), 403, "banned")
    owner.delete(f"/links/{alias}")
    assert_problem(owner.post("/links", json={"url": URL, "alias": alias}), 409)
    assert owner.post(f"/links/{alias}/restore").json()["state"] == "banned"
    site.cli("link", "unban", alias)
    assert site.get(link.path).status == 302


def test_the_command_line_sets_the_same_controls(site, owner, other_owner):
    def run(*arguments, **options):
        return site.cli("link", *arguments, **options)

    alias = unique("-")
    link = json.loads(run(
        "add", "--forward-query", URL, "--owner", owner.name, f"--alias={alias}",
        "--title", "Grüße", "--tags", "a,b", "--max-clicks", "5", "--password", "-",
        "--redirect-status", "307",
        "--rules", '[{"url": "example.com/de", "language": "de"}]', stdin="sesame\n").stdout)
    assert link == owner.get(f"/links/{alias}").json()
    assert link == json.loads(run("show", "--", alias).stdout)
    assert (link["title"], link["tags"], link["max_clicks"]) == ("Grüße", ["a", "b"], 5)
    assert site.post(f"/{alias}?x=1", form={"password": "sesame"}).location == URL + "?x=1"

    run("edit", "--password=", "--max-clicks=", "--forward-query=false", "--", alias)
    assert site.get(f"/{alias}?x=1").location == URL
    refused = run("edit", "--expires-at", "2020-01-01T00:00:00Z", "--", alias, check=False)
    assert refused.returncode == 1 and "expires_at: is in the past" in refused.stderr

    run("move", "--owner", other_owner.name, "--", alias)
    assert (all_pages(owner), other_owner.get("/links?tag=a").json()["total"]) == ([], 1)
    assert json.loads(run("list", "--owner", other_owner.name, "--search", "grü").stdout)[
        "code"] == alias
    run("delete", "--", alias)
    assert site.get(f"/{alias}").status == 404


def test_the_command_line_keeps_to_what_was_named(site, owner, other_owner):
    link = Cached(owner)
    site.cli("link", "edit", link.code, "--title", "--disabled")
    assert (link.read()["title"], link.read()["disabled"]) == ("--disabled", False)
    refused = site.cli("link", "ban", link.code, "--owner", other_owner.name, check=False)
    assert (refused.returncode, site.get(link.path).status) == (1, 302)
