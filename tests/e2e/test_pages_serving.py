"""What the pages need of a web server: a sub-directory, assets, odd codes, uploads, downloads."""

import base64
import csv
import io
import json

import pytest

from harness.text_browser import TextBrowser

URL = "https://example.com/page"


@pytest.fixture(scope="module")
def site(module_lab):
    return module_lab.site(path="/tools/go")


@pytest.fixture(scope="module")
def author(site):
    return site.owner(admin=True)


@pytest.fixture(scope="module")
def browser(site, author):
    return TextBrowser(site, author)


def upload(browser, text):
    content = text if isinstance(text, bytes) else text.encode()
    return browser.open("/-/import").submit("Preview", file=("links.csv", content))


def test_every_address_in_the_app_has_the_sub_directory(site, author, browser):
    author.create(URL, tags=["a"])
    waiting, seen = ["/tools/go/"], set()
    while waiting:
        page = browser.open(site.origin + waiting.pop())
        assert page.status == 200, page
        for element in page.all():
            address = element["href"] or element["src"] or element["action"] or "#"
            if address.startswith(("#", "javascript:", site.url)):
                continue
            assert address.startswith("/tools/go/"), (page, address)
            path = address.partition("?")[0]
            if element["method"] != "post" and path not in seen:
                seen.add(path)
                waiting.append(address)
    assert {"/tools/go/-/admin/blocklist", "/tools/go/-/overview.csv"} <= seen


def test_the_session_cookie_is_guarded(site, author):
    browser = TextBrowser(site)
    reply = browser.send("POST", "/-/login", form={
        "csrf": browser.form_token, "name": author.name, "password": author.password})
    (cookie,) = [cookie for cookie in reply.headers.get_all("Set-Cookie")
                 if cookie.startswith("linklet_session=")]
    assert "HttpOnly" in cookie and "SameSite=Lax" in cookie and "Path=/tools/go" in cookie


def test_strangers_get_no_form_and_no_account_by_default(site, author):
    browser = TextBrowser(site)
    assert not browser.open("/").all("form")
    assert browser.open("/-/register").status == 403
    form = {"csrf": browser.form_token, "url": URL + "/stranger", "name": "stranger",
            "password": "long enough", "password_again": "long enough"}
    assert browser.open("/", "POST", form=form).path.startswith("/-/login?next=")
    assert browser.open("/-/register", "POST", form=form).status == 403
    assert not site.sql("SELECT code FROM links WHERE url = %s", URL + "/stranger")


def test_assets_are_cached_for_ever_only_under_their_version(site, browser):
    address = site.origin + browser.open("/").one("link", rel="stylesheet")["href"]
    reply = site.get(address)
    assert reply.headers.get_all("Cache-Control") == ["public, max-age=31536000, immutable"]
    assert reply.headers["Content-Type"].startswith("text/css")
    assert "immutable" not in site.get(address + "0").headers["Cache-Control"]
    assert site.get("/favicon.ico").body.startswith(b"\0\0\1\0")
    assert site.get("/-/assets/none.css").status == 404


def test_the_404_page_is_friendly_and_the_same_each_time(site):
    pages = [TextBrowser(site).open(f"/unknown{number}") for number in range(5)]
    assert {(page.status, page.one("h1").text) for page in pages} == {
        (404, "This link leads nowhere")}
    assert all("default-src 'none'" in page.reply.headers["Content-Security-Policy"]
               for page in pages)


def test_a_preview_imports_nothing_until_it_is_confirmed(site, browser):
    page = upload(browser, f"Alias;URL;Notes\r\nfirst;{URL};x\r\nbad;javascript:1;y\r\n")
    assert (page.facts["To import"], page.facts["Refused"]) == ("1", "1")
    assert "URL → destination" in page.text and "line 3" in page.text
    assert site.get("/first").status == 404
    assert page.submit("Import 1 link").facts["Imported"] == "1"
    assert site.get("/first").location == URL
    assert page.submit("Preview again").facts["Here already"] == "1"


def test_an_option_settles_an_unclear_file_without_a_second_upload(author, browser):
    page = upload(browser, f"code,url,title\nlatin,{URL},Café\n".encode("cp1252"))
    assert page.facts["To import"] == "0" and "Encoding" in page.facts["line 2"]
    page.submit("Preview again", encoding="windows-1252").submit("Import 1 link")
    assert author.get("/links/latin").json()["title"] == "Café"


@pytest.mark.parametrize("code", ["2024/report.pdf", "café", "a b?c#d%2F"])
def test_imported_codes_have_working_pages(site, author, browser, code):
    site.cli("import", "jsonl", "/dev/stdin", "--owner", author.name,
             stdin=json.dumps({"code": code, "url": URL}) + "\n")
    page = browser.open("/-/links").follow(f"{site.url.partition('://')[2]}/{code}")
    page = page.follow("Edit").submit("Save", url=URL + "/edited")
    assert page.notices == ["Saved."]
    assert site.get(page.one("a", css="short")["href"]).location == URL + "/edited"


def test_a_large_file_is_chosen_again_and_comes_back_whole_in_the_export(site, owner):
    browser = TextBrowser(site, owner)
    urls = {f"{URL}/{number}/{'x' * 9000}" for number in range(500)}
    file = ("large.csv", "\n".join(["url", *urls]).encode())
    page = browser.open("/-/import").submit("Preview", file=file)
    assert "choose it once more" in page.text
    assert base64.b64encode(file[1][:300]) not in page.reply.body
    assert page.submit("Import 500 links").error_beside("file")
    assert page.submit("Import 500 links", file=file).facts["Imported"] == "500"

    page = browser.open("/-/import")
    text = page.follow("Download CSV").reply.body.decode("utf-8-sig")
    assert {row["url"] for row in csv.DictReader(io.StringIO(text))} == urls
    download = page.follow("Download JSON Lines").reply
    assert download.headers["Content-Disposition"] == 'attachment; filename="links.jsonl"'
    assert download.text == site.cli("export", "--owner", owner.name, "--format", "jsonl").stdout
