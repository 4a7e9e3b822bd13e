"""Logging in, the account and key pages, and the admins' pages."""

import secrets
from urllib.parse import quote

import pytest

from harness import Client, eventually
from harness.text_browser import TextBrowser

pytestmark = pytest.mark.any_server

URL = "https://example.com/page"
NEW_PASSWORD = {"password": "a new long password", "password_again": "a new long password"}


@pytest.fixture(scope="module")
def site(module_lab):
    """Its own, since these tests change what all of a site's accounts see."""
    return module_lab.site({"accounts.open_registration": True, "limits.anonymous": True,
                            "limits.anonymous_links_per_hour": 2})


@pytest.fixture(scope="module")
def chief(site):
    return TextBrowser(site, site.owner(admin=True))


def is_logged_in(browser):
    return browser.open("/-/account").path == "/-/account"


def user_page(chief, owner):
    found = chief.open("/-/admin/users").submit("Search", q=owner.name)
    return chief.open(found.one("a", css="short")["href"])


def test_logging_in_and_out(site, owner):
    browser = TextBrowser(site)
    page = browser.open("/-/links?tag=a%26b").submit("Log in", name=owner.name, password="wrong")
    assert page.status == 401 and page.alerts
    assert (page.field("name").value, page.field("password").value) == (owner.name, "")

    page = page.submit("Log in", password=owner.password)
    assert page.path == "/-/links?tag=a%26b"
    session = dict(browser.cookies)
    page.submit("Log out")
    assert "linklet_session" not in browser.cookies
    browser.cookies = session
    assert not is_logged_in(browser)


@pytest.mark.parametrize("next_path", [
    "https://example.com/", "//example.com/", "/\\example.com", "/\t/example.com", "/somecode",
    "/-/../somecode", "/-/.%2E/somecode", "/-/\\..\\x", "/-/links\r\nX-Split: 1", "-/links"])
def test_a_login_leads_only_into_the_app(chief, next_path):
    assert chief.send("GET", "/-/login", query={"next": next_path}).location.removeprefix(
        chief.site.origin) == "/"


def test_a_password_change_ends_only_the_other_sessions(site, owner):
    here, elsewhere = TextBrowser(site, owner), TextBrowser(site, owner)
    page = here.open("/-/account")
    assert page.submit("Change password", NEW_PASSWORD,
                       current_password="wrong").error_beside("current_password")
    assert page.submit("Change password", NEW_PASSWORD, current_password=owner.password,
                       password_again="another").error_beside("password")
    assert is_logged_in(elsewhere)
    page = page.submit("Change password", NEW_PASSWORD, current_password=owner.password)
    assert page.notices == ["Your password is changed."]
    assert not here.open("/-/account").notices
    assert is_logged_in(here) and not is_logged_in(elsewhere)


def test_a_key_is_shown_once_and_revoked_at_once(site, owner):
    page = TextBrowser(site, owner).open("/-/keys")
    page = page.submit("Create key", name="Dashboard", scope="read")
    key = page.one(id="secret").text
    reader = Client(site, {"X-Api-Key": key})
    assert reader.get("/links").status == 200
    assert reader.post("/links", json={"url": URL}).status == 403

    page = page.follow("Back to your keys")
    assert key not in page.reply.text
    assert "Dashboard Read-only" in page.text and "last used" in page.text
    assert "Dashboard" not in page.submit("Revoke").text
    assert reader.get("/links").status == 401


def test_an_invitation_and_a_reset_each_work_once(site, chief):
    name = "new" + secrets.token_hex(4)
    invited = chief.open("/-/admin/users").submit("Invite", name=name)
    assert chief.open("/-/admin/users").submit("Invite", name=name).error_beside("name")
    link, browser = invited.one(id="secret").text, TextBrowser(site)
    page = browser.open(link).submit("Set password and log in", password="a", password_again="a",
                                     time_zone="Asia/Tokyo")
    assert page.error_beside("password")
    assert page.submit("Set password and log in", NEW_PASSWORD).notices == [f"Welcome, {name}."]
    assert browser.open("/-/account").field("time_zone").value == "Asia/Tokyo"
    assert browser.open("/-/admin/users").status == 403
    assert TextBrowser(site).open(link).status == 404

    link = invited.follow("Go to the account").submit("Make a reset link").one(id="secret").text
    TextBrowser(site).open(link).submit("Set password and log in", NEW_PASSWORD)
    assert not is_logged_in(browser) and browser.open(link).status == 404


def test_registration_where_it_is_open(site, owner):
    page = TextBrowser(site).open("/").follow("Create an account")
    assert page.submit("Create account", NEW_PASSWORD, name=owner.name).error_beside("name")
    assert is_logged_in(page.submit("Create account", NEW_PASSWORD, name="newcomer").browser)


def test_anonymous_links_expire_and_are_limited(site):
    page = TextBrowser(site).open("/")
    for _ in range(2):
        page = page.submit("Shorten", url=URL)
        assert site.get(page.one(id="made")["href"]).location == URL
        assert "It expires on" in page.text and URL not in page.reply.text
    page = page.submit("Shorten", url=URL)
    assert page.status == 429 and page.alerts and page.reply.headers["Retry-After"]
    assert page.field("url").value == URL


def test_suspending_banning_and_promoting(site, chief, owner):
    short_url, browser = owner.create(URL)["short_url"], TextBrowser(site, owner)
    page = user_page(chief, owner).submit("Make admin")
    assert browser.open("/-/admin/users").status == 200
    page = page.submit("Remove admin rights").submit("Suspend")
    assert not is_logged_in(browser) and site.get(short_url).location == URL
    page = page.submit("Lift suspension").submit("Ban")
    eventually(lambda: site.get(short_url).location is None)
    page.submit("Lift ban")
    eventually(lambda: site.get(short_url).location == URL)


def test_links_are_not_moved_to_a_banned_account(site, chief, owner, other_owner):
    code = owner.create(URL)["code"]
    user_page(chief, other_owner).submit("Ban")
    page = TextBrowser(site, owner).open("/-/links")
    assert page.submit("Move", key=[code], new_owner=other_owner.name).status == 400
    assert owner.get(f"/links/{code}").status == 200


def test_only_an_admin_moves_links_past_a_quota(site, chief, owner, other_owner):
    def move(giver):
        code = giver.create(URL)["code"]
        page = TextBrowser(site, giver).open("/-/links")
        return page.submit("Move", key=[code], new_owner=other_owner.name)

    user_page(chief, other_owner).submit("Save limits", max_links="1")
    assert move(owner).notices == ["Moved 1 link."]
    assert other_owner.name in move(owner).alerts[0]
    assert move(chief.owner).notices == ["Moved 1 link."]
    assert other_owner.get("/links").json()["total"] == 2


def test_the_last_admin_stays(chief):
    page = user_page(chief, chief.owner).submit("Remove admin rights")
    assert page.status == 400 and page.alerts


def test_limits_for_one_account(chief, owner):
    page = user_page(chief, owner)
    assert page.submit("Save limits", max_links="lots").error_beside("max_links")
    page = page.submit("Save limits", max_links="1")
    assert (page.field("max_links").value, page.field("links_per_hour").value) == ("1", "")
    owner.create(URL)
    assert owner.post("/links", json={"url": URL}).status in (403, 429)
    page.submit("Save limits", max_links="")
    owner.create(URL)


def test_handing_links_over_and_deleting_an_account(site, chief, owner, other_owner):
    kept = owner.create(URL)
    page = user_page(chief, owner).submit("Hand over", new_owner=other_owner.name)
    assert other_owner.get(f"/links/{kept['code']}").status == 200
    erased = owner.create(URL)
    assert page.submit("Delete account", confirmation="yes").error_beside("confirmation")
    assert page.submit("Delete account", confirmation=owner.name).path == "/-/admin/users"
    assert owner.get("/links").status == 401
    assert [site.get(link["short_url"]).status for link in (kept, erased)] == [302, 404]


def test_admins_see_and_ban_any_link(site, chief, owner):
    link = owner.create(URL)
    label = link["short_url"].partition("://")[2]
    page = chief.open("/-/admin/links")
    assert page.submit("Apply", user="nobody-at-all").error_beside("user")
    page = page.submit("Apply", user=owner.name).follow(label)
    assert page.facts["Owner"] == owner.name
    page = page.submit("Ban")
    assert "does not redirect" in page.text and site.get(link["short_url"]).location is None
    page = page.submit("Lift the ban").submit("Delete")
    assert site.get(link["short_url"]).status == 404
    page.submit("Undo")
    assert site.get(link["short_url"]).location == URL


@pytest.mark.parametrize("verdict, stopped", [
    ("Dismiss", [False, False]), ("Ban link", [True, False]), ("Ban owner", [True, True])])
def test_a_report_reaches_the_queue(site, chief, owner, verdict, stopped):
    links = [owner.create(URL), owner.create(URL)]
    form = TextBrowser(site).open(f"/{links[0]['code']}+").follow("Report this link")
    assert "Thank you" in form.submit("Send report", reason="It asks for my PIN").text
    queue = chief.open("/-/admin/reports")
    assert "It asks for my PIN" in queue.text and queue.facts["Owner"] == owner.name
    assert "Nothing is waiting" in queue.submit(verdict).text
    eventually(lambda: [not site.get(link["short_url"]).location for link in links] == stopped)


def test_a_report_of_no_link_keeps_its_reason(site):
    page = TextBrowser(site).open("/-/report").submit("Send report", link="none", reason="Spam")
    assert page.error_beside("link") and page.field("reason").value == "Spam"


def test_domains(site, chief, owner, other_owner):
    page = chief.open("/-/admin/domains")
    assert page.submit("Add domain", host="not a host").error_beside("host")
    page = page.submit("Add domain", host="Go.Example", users=owner.name)
    browser = TextBrowser(site, owner)
    eventually(lambda: browser.open("/").all("select", name="domain"))
    assert not TextBrowser(site, other_owner).open("/").all("select", name="domain")

    owner.create(URL + "/main", alias="both")
    link_page = browser.open("/").submit("Shorten", url=URL, alias="both", domain="go.example") \
        .follow("Stats and QR code")
    assert link_page.path == "/-/links/both?domain=go.example"
    assert link_page.submit("Show").facts["Destination"] == URL
    assert link_page.submit("SVG").reply.body == owner.get(
        "/links/both/qr.svg?domain=go.example").body
    link_page.follow("Edit").submit("Save", url=URL + "/edited")
    there = TextBrowser(site, headers={"Host": "go.example"})
    assert there.get("/both").location == URL + "/edited"
    assert site.get("/both").location == URL + "/main"

    preview = there.open("/both+")
    assert there.get(preview.one("link", rel="stylesheet")["href"]).status == 200
    assert "Thank you" in preview.follow("Report this link").submit("Send report", reason="x").text
    chief.open("/-/admin/reports").submit("Dismiss")

    page = page.follow("go.example").submit("Save", home_url=URL + "/home")
    eventually(lambda: there.get("/").location == URL + "/home")
    assert "go.example" not in page.follow("go.example").submit("Remove domain").one("ul").text


def test_the_blocklist(site, chief, owner):
    def redirects(link):
        return site.get(link["short_url"]).status == 302

    single, listed = owner.create("https://a.spam.example/"), owner.create("https://bad.example/")
    page = chief.open("/-/admin/blocklist")
    assert page.submit("Block", host="not a host").error_beside("host")
    page = page.submit("Block", host="spam.example")
    page = page.submit("Load list", name="malware", file=("hosts", b"0.0.0.0 bad.example\n"))
    assert page.notices == ["Loaded 1 host."]
    eventually(lambda: not redirects(single) and not redirects(listed))
    assert "on the blocklist" in chief.open(f"/-/links/{quote(single['code'])}").text

    page = page.submit("Allow", host="bad.example")
    eventually(lambda: redirects(listed))
    page = page.submit("Remove", index=2).submit("Remove").submit("Remove")
    assert not page.all("li")
    eventually(lambda: redirects(single) and redirects(listed))
