"""Making, listing, editing and analysing links through the pages, without JavaScript."""

import csv
import io
import secrets
from datetime import datetime, timedelta, timezone
from urllib.parse import parse_qs, quote, urlsplit

import pytest

from harness import eventually
from harness.text_browser import TextBrowser

pytestmark = pytest.mark.any_server

URL = "https://example.com/page"
IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 17_0 like Mac OS X) Version/17.0 Mobile Safari/604.1"


@pytest.fixture(scope="module")
def author(site):
    """One account for the tests that do not count its links."""
    return site.owner()


@pytest.fixture(scope="module")
def browser(site, author):
    browser = TextBrowser(site, author)
    browser.open("/-/account").submit("Save", time_zone="America/New_York")
    return browser


def new_alias():
    return "a" + secrets.token_hex(5)


def shorten(browser, author, **fields):
    page = browser.open("/").submit("Shorten", {"url": URL} | fields)
    assert page.status == 200, page
    return author.get("/links/" + parse_qs(urlsplit(page.url).query)["made"][0]).json()


def edit(browser, author, link, values=None, **fields):
    page = browser.open(f"/-/links/{link['code']}/edit").submit("Save", values, **fields)
    assert page.notices == ["Saved."], page
    return author.get(f"/links/{link['code']}").json()


def listed(page):
    return [box["value"] for box in page.all("input", type="checkbox", name="key")]


def last_rule(page, **parts):
    row = page.all("input", name="rule")[-1].value
    return {f"rule-{row}-{part}": value for part, value in parts.items()}


def test_a_pasted_link_is_shortened_and_offered_for_copying(site, browser):
    page = browser.open("/").submit("Shorten", url="  example.com/a?b=%2f ")
    short_url = page.one(id="made")["href"]
    assert page.one(css="result").one("button")["data-copy"] == short_url
    assert site.get(short_url).location == "https://example.com/a?b=%2f"


def test_the_form_sets_every_control(browser, author, other_owner):
    alias = new_alias()
    link = shorten(browser, author, alias=alias, title="Launch 🚀", tags="one, two",
                   expires_at="2041-07-01T12:00", starts_at="2041-01-01T12:00", max_clicks="5",
                   fallback_url="https://example.com/over", disabled="on", password="sesame",
                   viewers=other_owner.name, forward_query="on", redirect_status="308")
    assert link | {
        "code": alias, "title": "Launch 🚀", "tags": ["one", "two"], "max_clicks": 5,
        "expires_at": "2041-07-01T16:00:00Z", "starts_at": "2041-01-01T17:00:00Z",
        "fallback_url": "https://example.com/over", "disabled": True, "password": True,
        "viewers": [other_owner.name], "forward_query": True, "redirect_status": 308} == link

    form = browser.open(f"/-/links/{alias}/edit")
    assert form.field("expires_at").value == "2041-07-01T12:00"
    assert "repeat clicks" in form.field("redirect_status").parent.text
    cleared = edit(browser, author, link, title="", tags="", expires_at="", starts_at="",
                   max_clicks="", fallback_url="", disabled=None, remove_password="on",
                   private=None, forward_query=None, redirect_status="")
    plain = author.create(URL)
    assert {name for name in plain if plain[name] != cleared[name]} <= {
        "code", "short_url", "created_at", "edited_at"}


def test_length_and_reuse(browser, author):
    url = f"{URL}/{new_alias()}"
    link = shorten(browser, author, url=url, length="22", reuse="on")
    assert len(link["code"]) == 22
    assert shorten(browser, author, url=url, reuse="on")["code"] == link["code"]


@pytest.mark.parametrize("field, value", [
    ("url", "javascript:alert(1)"), ("alias", "a b"), ("title", "t" * 501), ("tags", "t" * 51),
    ("expires_at", "2001-01-01T00:00"), ("starts_at", "soon"), ("max_clicks", "many"),
    ("fallback_url", "javascript:1"), ("viewers", "nobody-at-all"), ("length", "2")])
def test_an_error_shows_beside_its_field_and_keeps_what_was_typed(browser, field, value):
    typed = {"url": URL, "title": "Kept", "password": "sesame", "forward_query": "on",
             "redirect_status": "307", "utm_source": "poster", field: value}
    page = browser.open("/").submit("Shorten", typed)
    assert page.status == 400
    assert page.alerts == [page.error_beside(field)]
    assert {name: page.field(name).value for name in typed} == typed
    folds = [fold for fold in page.all("details") if fold.all(name=field)]
    assert all(fold.has("open") for fold in folds)


def test_a_taken_alias_is_a_conflict(browser, author):
    alias = author.create(alias=new_alias())["code"]
    page = browser.open("/").submit("Shorten", url=URL, alias=alias)
    assert page.status == 409 and page.error_beside("alias")


@pytest.mark.parametrize("url, expected", [
    ("example.com", "https://example.com?utm_source=a%20%26%20b"),
    (URL + "?x=%2f+#top?y", URL + "?x=%2f+&utm_source=a%20%26%20b#top?y"),
    (URL + "?utm_source=old&my_utm_source=1&utm_source&utm_source_id=2",
     URL + "?my_utm_source=1&utm_source_id=2&utm_source=a%20%26%20b"),
    (URL + "?x=1&utm_source=old#top", URL + "?x=1&utm_source=a%20%26%20b#top")])
def test_the_campaign_builder_replaces_only_its_own_parameters(browser, author, url, expected):
    assert shorten(browser, author, url=url, utm_source=" a & b ")["url"] == expected


def test_rules_are_added_moved_and_removed(site, browser, author):
    link = author.create(URL)
    page = browser.open(f"/-/links/{link['code']}/edit")
    page = page.submit("Add another rule", last_rule(page, url=URL + "/de", language="de"),
                       title="Typed first")
    page = page.submit("Add another rule", last_rule(page, url=URL + "/x", weight="3"))
    page = page.submit("Add another rule", last_rule(page, url=URL + "/ios", device="ios"))
    page = page.submit("Remove", index=1).submit("Move up")
    assert author.get(f"/links/{link['code']}").json() == link

    assert page.submit("Save").facts["Rule 1"] == f"on ios → {URL}/ios"
    saved = author.get(f"/links/{link['code']}").json()
    assert [rule["url"] for rule in saved["rules"]] == [URL + "/ios", URL + "/de"]
    assert saved["title"] == "Typed first"
    headers = {"User-Agent": IPHONE, "Accept-Language": "de"}
    assert site.get(link["short_url"], headers=headers).location == URL + "/ios"

    page = browser.open(f"/-/links/{link['code']}/edit")
    refused = page.submit("Save", last_rule(page, url="javascript:1", country="DE"))
    assert refused.status == 400 and refused.one(css="error").closest("details").all(name="rule")
    page.submit("Remove").submit("Remove").submit("Save")
    assert not author.get(f"/links/{link['code']}").json()["rules"]


def test_an_edit_leaves_alone_what_was_not_touched(site, browser, author):
    link = author.create(URL, password="sesame", viewers=[], starts_at="2001-01-01T00:00:07Z",
                         rules=[{"url": URL + "/a", "weight": 2, "language": "pt-BR"}])
    site.sql("UPDATE links SET url = 'ftp://example.com/old', expires_at = 1500000000123456 "
             "WHERE code = %s", link["code"])
    before = author.get(f"/links/{link['code']}").json()
    form = browser.open(f"/-/links/{link['code']}/edit")
    assert form.submit("Save").notices == ["Nothing was changed."]

    author.patch(f"/links/{link['code']}", json={"tags": ["meanwhile"]})
    refused = form.submit("Save", title="New", max_clicks="many")
    assert refused.submit("Save", max_clicks="").notices == ["Saved."]
    after = author.get(f"/links/{link['code']}").json()
    assert {name for name in after if after[name] != before[name]} - {"edited_at"} == {
        "title", "tags"}
    assert after["tags"] == ["meanwhile"]


def test_a_private_link_may_have_no_viewers(site, browser, author, other_owner):
    link = shorten(browser, author, private="on")
    assert link["viewers"] == [] and site.get(link["short_url"]).status == 401
    assert edit(browser, author, link, viewers=other_owner.name)["viewers"] == [other_owner.name]
    assert edit(browser, author, link, viewers="")["viewers"] == []


def test_the_bookmarklet_prefills_the_form_even_after_a_login(site, author):
    page = TextBrowser(site).open(f"/?url={quote(URL + '?a=1&b=%2f#c')}&title=Caf%C3%A9")
    page = page.submit("Log in", name=author.name, password=author.password)
    assert (page.field("url").value, page.field("title").value) == (URL + "?a=1&b=%2f#c", "Café")


def test_duplicating_keeps_the_settings(site, browser, author):
    link, alias = author.create(URL, title="Original", password="sesame"), new_alias()
    form = browser.open(f"/-/links/{link['code']}").follow("Duplicate")
    assert form.submit("Duplicate", alias="a b").error_beside("alias")
    assert form.submit("Duplicate", alias=alias).path == f"/-/links/{alias}"
    assert author.get(f"/links/{alias}").json()["title"] == "Original"
    assert site.post(f"/{alias}", form={"password": "sesame"}).location == URL


def test_the_list_searches_filters_sorts_and_pages(site, owner):
    browser = TextBrowser(site, owner)
    assert "No links yet" in browser.open("/-/links").text
    first = owner.create(URL, title="Autumn brochure", tags=["print"])["code"]
    disabled = owner.create(URL, disabled=True)["code"]
    assert owner.post("/links", json=[{"url": URL}] * 50).status == 200
    site.get(f"/{first}")

    page = browser.open("/-/links")
    assert page.one("h1").text == "My links 52" and len(listed(page)) == 50
    assert listed(page.follow("Next page")) == [disabled, first]
    assert listed(page.submit("Apply", sort="oldest"))[:2] == [first, disabled]
    eventually(lambda: listed(page.submit("Apply", q="broch")) == [first])
    eventually(lambda: listed(page.submit("Apply", tag="print")) == [first])
    eventually(lambda: listed(page.submit("Apply", state="disabled")) == [disabled])
    eventually(lambda: listed(page.submit("Apply", sort="clicks"))[:1] == [first])
    assert "No links match" in page.submit("Apply", q="zebra").text
    assert browser.open("/-/links?state=odd").error_beside("state")


def test_selected_links_are_tagged_deleted_restored_and_moved(site, owner, other_owner):
    a, b, c = (owner.create(URL)["code"] for _ in range(3))
    page = TextBrowser(site, owner).open("/-/links")
    assert page.submit("Delete").alerts == ["Select some links first."]

    page = page.submit("Add", key=[a, b], tags="spring")
    assert page.notices == ["Tagged 2 links."]
    page = page.submit("Remove", key=[b], tags="Spring")
    assert [owner.get(f"/links/{code}").json()["tags"] for code in (a, b)] == [["spring"], []]

    page = page.submit("Delete", key=[a, c])
    assert listed(page) == [b] and site.get(f"/{a}").status == 404
    page = page.submit("Undo")
    assert listed(page) == [c, b, a] and site.get(f"/{a}").location == URL

    page = page.submit("Move", key=[a], new_owner="nobody-at-all")
    assert page.alerts == ["No account has this name."]
    assert listed(page.submit("Move", new_owner=other_owner.name)) == [c, b]
    assert other_owner.get(f"/links/{a}").status == 200

    partly = page.submit("Delete", key=[a, b])
    assert partly.notices[0].startswith(f"Deleted 1 link of 2. {a}: ")
    deleted = partly.submit("Apply", state="deleted")
    assert listed(deleted) == [b]
    assert deleted.submit("Restore", key=[b]).notices == ["Restored 1 link."]


def test_a_deleted_link_is_restored_from_its_page(site, browser, author):
    path = f"/-/links/{author.create(URL)['code']}"
    assert browser.open(path).submit("Delete").notices == ["Deleted 1 link."]
    page = browser.open(path)
    assert "Deleted" in page.facts
    assert "Deleted" not in page.submit("Restore").facts


def test_statistics_on_the_page_in_the_report_and_as_csv(site, owner):
    browser = TextBrowser(site, owner)
    link, other = owner.create(URL, title="Counted", tags=["Fair"]), owner.create(URL)
    for _ in range(3):
        site.get(link["short_url"], headers={"Referer": "https://news.example/story"})
    site.get(link["short_url"], headers={"User-Agent": "Twitterbot/1.0"})
    site.get(other["short_url"])
    path = f"/-/links/{link['code']}"
    counted = {"Clicks in range": "3", "Bots in range": "1", "All-time clicks": "3"}
    eventually(lambda: counted.items() <= browser.open(path).facts.items(), timeout=65)
    eventually(lambda: browser.open("/-/overview").facts["Clicks in range"] == "4", timeout=65)

    page = browser.open(path)
    assert "news.example 3 100%" in page.text and "Firefox 3 100%" in page.text
    assert len(page.one(css="chart").all("g")) == 30
    assert len(page.follow("Last 72 hours").one(css="chart").all("g")) == 72
    assert "Each bar is 1 week" in page.follow("1 year").text
    before = (datetime.now(timezone.utc) - timedelta(days=2)).date().isoformat()
    earlier = page.submit("Show", {"from": "2020-01-01", "to": before})
    assert earlier.facts["Clicks in range"] == "0"
    assert page.submit("Show", {"from": "yesterday"}).error_beside("from")

    report = browser.open("/-/overview").submit("Show", tag="fair")
    assert (counted | {"Links": "1"}) == report.facts and "Counted" in report.text
    rows = list(csv.reader(io.StringIO(report.follow("Download CSV").reply.body.decode())))
    assert ["referrers", "news.example", "3", ""] in rows
    assert ["links", link["short_url"], "3", ""] in rows
    download = page.follow("Download CSV").reply
    assert download.headers["Content-Disposition"].startswith("attachment")
    days = [row for row in csv.reader(io.StringIO(download.text)) if row[0] == "days"]
    assert len(days) == 30 and sum(int(row[2]) for row in days) == 3

    page = page.follow("Reset this link's statistics").submit("Reset statistics")
    assert page.facts["Clicks in range"] == page.facts["All-time clicks"] == "0"
    assert browser.open("/-/overview").facts["All-time clicks"] == "1"


def test_qr_downloads_are_those_of_the_api(browser, author):
    code = author.create(URL)["code"]
    page = browser.open(f"/-/links/{code}")
    for kind in "svg", "png":
        download = page.submit(kind.upper(), size="300", correction="H").reply
        assert download.body == author.get(f"/links/{code}/qr.{kind}?size=300&correction=H").body
        assert f'filename="{code}.{kind}"' in download.headers["Content-Disposition"]
    assert page.submit("PNG", size="1").status == 400


def test_several_tags_are_removed_at_once(site, owner):
    code = owner.create(URL, tags=["a", "b", "c"])["code"]
    TextBrowser(site, owner).open("/-/links").submit("Remove", key=[code], tags="a, C")
    assert owner.get(f"/links/{code}").json()["tags"] == ["b"]


def test_refusals_name_fields_as_the_page_does(site, owner):
    browser = TextBrowser(site, owner)
    file = b"Link,Expires\nnonsense,\nexample.com,soon\n"
    page = browser.open("/-/import").submit("Preview", file=("links.csv", file))
    assert page.facts["line 2"].startswith("destination: is not a URL")
    assert page.facts["line 3"].startswith("expiry: “soon” is not a date")
    assert "Expires → expiry" in page.text

    page = browser.open("/").submit("Shorten", url=URL, starts_at="2090-01-02T00:00",
                                    expires_at="2090-01-01T00:00")
    assert page.error_beside("starts_at") == "Must be before the expiry."
