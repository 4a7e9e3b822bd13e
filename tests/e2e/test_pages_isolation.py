"""Every row of the route table: owners stay apart, forms need their token, markup stays text."""

import pytest

from harness import Client
from harness.furnished import Furnished
from harness.route_table import ROUTES, Route
from harness.text_browser import TextBrowser, multipart

pytestmark = pytest.mark.any_server

SECRET = "confidential"
MARKUP = "'\"></title></textarea><mark id=x>&amp;"
# What every path outside the table leads to.
VISITS = [Route("GET", "/{code}", "OPEN"), Route("POST", "/{code}", "OPEN"),
          Route("GET", "/{code}+", "OPEN")]
PAGE_POSTS = [route for route in ROUTES if route.is_page and route.method == "POST"]
PAGE_GETS = [route for route in ROUTES if route.is_page and route.method == "GET"]


@pytest.fixture(scope="module")
def site(module_lab):
    return module_lab.site({"accounts.open_registration": True})


@pytest.fixture(scope="module")
def chief(site):
    return TextBrowser(site, site.owner(admin=True))


@pytest.fixture(scope="module")
def neighbour(site, chief):
    """Its link is private, so that not even the routes for visitors may tell anything of it."""
    neighbour = Furnished(site, chief, SECRET)
    assert neighbour.owner.patch(f"/links/{neighbour.code}", json={"viewers": []}).status == 200
    return neighbour


@pytest.fixture(scope="module")
def other(site):
    owner = site.owner()
    return owner, TextBrowser(site, owner)


@pytest.fixture(scope="module")
def marked_up(site, chief):
    return Furnished(site, chief, MARKUP)


def belongings(furnished):
    """All that the account has, as it sees it."""
    owner, site = furnished.owner, furnished.site
    return (owner.get("/links").json(),
            owner.get(f"/links/{furnished.code}/stats").json()["clicks"],
            [key.one("strong").text for key in furnished.browser.open("/-/keys").all("li")],
            site.sql("SELECT * FROM users WHERE id = %s", owner.id))


def requests_about(neighbour, other_name):
    """Field sets that name the neighbour's things in each way that some route understands."""
    common = {"key": neighbour.code, "made": neighbour.code, "shorturl": neighbour.code,
              "user": neighbour.owner.name, "owner": neighbour.owner.name, "tags": "changed",
              "title": "changed", "new_owner": other_name, "confirmation": neighbour.owner.name,
              "banned": "on", "max_links": "1", "verdict": "ban-owner", "format": "json",
              "url": "https://example.com/changed"}
    return [common | {"action": action} for action in (
        "tag", "move", "delete", "update", "expand", "url-stats", "stats")]


@pytest.mark.parametrize("route", ROUTES + VISITS, ids=str)
def test_an_owner_neither_sees_nor_changes_what_is_anothers(site, neighbour, other, route):
    owner, browser = other
    if route.pattern == "/-/logout":
        browser = TextBrowser(site, owner)
    before, path = belongings(neighbour), neighbour.path(route).partition("?")[0]
    variants = requests_about(neighbour, owner.name)
    if not route.is_page:
        variants = [{}, *(fields | {"signature": owner.key} for fields in variants)]
    elif route.method == "GET":
        variants = [{}, variants[0] | {"format": "jsonl"}]
    elif not route.pattern.endswith("links"):
        variants = variants[:1]

    key = {"Authorization": f"Bearer {owner.key}"}
    replies = []
    for fields in variants:
        if route.method == "POST":
            token = {"csrf": browser.form_token} if route.is_page else {}
            content = {"form": fields | token}
        elif route.method == "PATCH":
            content = {"json": {"title": "changed"}}
        else:
            content = {"query": fields}
        replies.append(browser.send(route.method, path, headers=key, **content))

    for reply in replies:
        shown = str(reply.headers).encode() + reply.body
        assert SECRET.encode() not in shown and neighbour.referrer.encode() not in shown
    if route.access == "PAGE_ADMIN":
        assert {reply.status for reply in replies} == {403}
    elif "{" in route.pattern and route.access not in ("OPEN", "PAGE_PUBLIC"):
        assert replies[0].status == 404
    assert belongings(neighbour) == before


def test_the_walk_asks_for_things_that_exist(neighbour):
    """Otherwise its 404s would prove nothing."""
    for route in ROUTES:
        if route.method == "GET" and route.access in ("PAGE_OWNER", "KEY_READ"):
            client = neighbour.browser.send if route.is_page else neighbour.owner.request
            assert client("GET", neighbour.path(route)).status == 200, route
    page = neighbour.browser.open(f"/-/links/{neighbour.code}")
    assert SECRET in page.text and neighbour.referrer in page.text


def test_a_stranger_is_sent_to_log_in(site, neighbour):
    for route in ROUTES:
        if route.access in ("PAGE_OWNER", "PAGE_ADMIN"):
            reply = Client(site).request(route.method, neighbour.path(route))
            assert reply.status == 303 and "/-/login" in reply.location, route


def test_only_posts_change_pages():
    assert {route.method for route in ROUTES if route.is_page} == {"GET", "POST"}


@pytest.mark.parametrize("route", PAGE_POSTS, ids=str)
def test_a_post_is_refused_without_its_own_token(site, chief, neighbour, other, route):
    before, path = belongings(neighbour), neighbour.path(route)
    fields = requests_about(neighbour, other[0].name)[0]
    token = chief.form_token
    posts = [{"form": fields}, {"form": fields | {"csrf": ""}}, multipart(fields.items()),
             {"form": fields | {"csrf": other[1].form_token}}, {"json": {"csrf": token}}, {}]
    pages = [chief.open(path, "POST", **post) for post in posts]
    if route.access == "PAGE_PUBLIC":
        pages.append(TextBrowser(site).open(path, "POST", form=fields | {"csrf": token}))
    for page in pages:
        assert page.status == 403 and "form" in page.one(css="message").text.lower(), page
    assert belongings(neighbour) == before


def assert_no_markup(page):
    assert not page.all("mark") and not page.all(id="x"), page
    assert "<mark" not in page.reply.text, page


@pytest.mark.parametrize("route", PAGE_GETS, ids=str)
def test_markup_stays_text_on_every_page(site, chief, marked_up, route):
    browser = chief if route.access == "PAGE_ADMIN" else marked_up.browser
    path = marked_up.path(route)
    names = ["q", "tag", "url", "title", "link", "undo", "next", "made"]
    refused_names = ["from", "to", "state", "sort", "user", "cursor", "domain", "size"]
    queries = [{}, dict.fromkeys(names, MARKUP), *({name: MARKUP} for name in refused_names)]
    for query in queries if "?" not in path else [{}]:
        page = browser.open(path, query=query)
        if page.all("html"):
            assert_no_markup(page)
            policy = page.reply.headers["Content-Security-Policy"]
            assert "default-src 'none'" in policy and "unsafe" not in policy


def test_markup_is_shown_as_it_was_typed(site, chief, marked_up):
    code, browser = marked_up.code, marked_up.browser
    previewed = marked_up.owner.create(marked_up.url, title=MARKUP)["code"]
    pages = [browser.open(path) for path in (
        "/", "/-/links", f"/-/links/{code}", "/-/overview", "/-/keys")]
    pages += [chief.open("/-/admin/links"), chief.open("/-/admin/reports"),
              TextBrowser(site).open(f"/{previewed}+"),
              browser.open("/-/overview", query={"tag": MARKUP}),
              browser.open("/-/import").submit("Preview", file=(
                  "<mark>.csv", f"url\ttitle\t<mark>\n{marked_up.url}\t{MARKUP}\n<mark>".encode()))]
    for page in pages:
        assert_no_markup(page)
        assert MARKUP in page.text, page

    form = browser.open(f"/-/links/{code}/edit")
    assert [form.field(name).value for name in ("url", "title", "tags")] == [
        marked_up.url, MARKUP, MARKUP]
    refused = form.submit("Save", viewers=MARKUP, password=MARKUP, utm_term=MARKUP)
    assert refused.field("viewers").value == MARKUP
    assert_no_markup(refused)


def test_markup_in_an_imported_code_stays_text(site, chief, marked_up):
    site.cli("import", "jsonl", "/dev/stdin", "--owner", marked_up.owner.name,
             stdin='{"code": "\\"><mark id=x>", "url": "https://example.com/"}\n')
    page = marked_up.browser.open("/-/links")
    link_page = page.follow(site.url.partition("://")[2] + '/"><mark id=x>')
    for shown in page, link_page, link_page.follow("Edit"), link_page.submit("Delete"):
        assert_no_markup(shown)
