"""Every page, in light and dark and on a phone: accessible, and no wider than the screen."""

import pytest

from harness.chromium import PHONE
from harness.furnished import Furnished
from harness.route_table import ROUTES
from harness.text_browser import TextBrowser

DOWNLOADS = (".csv", "/qr", "/export")
PAGES = [route for route in ROUTES if route.is_page and route.method == "GET"
         and not route.pattern.endswith(DOWNLOADS)]
UNBROKEN_TEXT = "W" * 50


@pytest.fixture(scope="module")
def site(module_lab):
    return module_lab.site({"accounts.open_registration": True})


@pytest.fixture(scope="module")
def furnished(site):
    furnished = Furnished(site, TextBrowser(site, site.owner(admin=True)), UNBROKEN_TEXT)
    furnished.owner.create(disabled=True, password="sesame", alias="W" * 100)
    return furnished


def check(chromium):
    chromium.execute_script("document.querySelectorAll('details').forEach(d => d.open = true)")
    faults = chromium.accessibility_faults()
    chromium.emulate(PHONE, "dark")
    faults += chromium.accessibility_faults(["color-contrast", "link-in-text-block", "target-size"])
    assert faults == []
    assert chromium.execute_script("return document.documentElement.scrollWidth") <= PHONE[0]
    chromium.emulate()


@pytest.mark.parametrize("route", PAGES, ids=str)
def test_a_page_of_the_app(chromium, furnished, route):
    if route.access == "PAGE_ADMIN":
        chromium.borrow_login(furnished.admin_browser)
    elif route.access == "PAGE_OWNER":
        chromium.borrow_login(furnished.browser)
    chromium.open(furnished.path(route))
    assert "Error" not in chromium.text
    check(chromium)


def test_the_pages_that_answer_a_form(chromium, furnished, tmp_path):
    chromium.borrow_login(furnished.browser)
    for url in "javascript:1", "example.com":
        chromium.open("/")
        chromium.fill("Destination", url)
        chromium.press_enter()
        check(chromium)

    chromium.open("/-/keys")
    chromium.fill("Name", "Script")
    chromium.press_enter()
    check(chromium)

    file = tmp_path / "links.csv"
    file.write_text(f"url,title,{UNBROKEN_TEXT}\nexample.com,{UNBROKEN_TEXT}\njavascript:1\n")
    chromium.open("/-/import")
    chromium.field("CSV file").send_keys(str(file))
    chromium.press("Preview")
    check(chromium)


def test_the_pages_that_visitors_see(chromium, furnished):
    plain, guarded, private = (furnished.owner.create(furnished.url, **fields)["code"] for fields
                               in ({"title": UNBROKEN_TEXT}, {"password": "x"}, {"viewers": []}))
    for path in "/unknown", f"/{plain}+", f"/{guarded}", f"/{private}":
        chromium.open(path)
        check(chromium)


def show(chromium, path, heading):
    chromium.open(path)
    assert chromium.one("h1").text == heading
    check(chromium)


def test_the_pages_that_turn_a_visitor_away(chromium, site, furnished):
    limited, private = (furnished.owner.create(furnished.url, **fields)["code"]
                        for fields in ({"max_clicks": 1}, {"viewers": []}))
    chromium.borrow_login(TextBrowser(site, site.owner()))
    show(chromium, f"/{private}", "That is not allowed")

    agent = chromium.execute_script("return navigator.userAgent")
    chromium.execute_cdp_cmd("Network.setUserAgentOverride", {"userAgent": "Twitterbot/1.0"})
    try:
        show(chromium, f"/{limited}", "Open this link in a browser")
    finally:
        chromium.execute_cdp_cmd("Network.setUserAgentOverride", {"userAgent": agent})


def test_the_checks_notice_a_fault(chromium):
    chromium.open("/-/login")
    chromium.execute_script(
        "document.body.insertAdjacentHTML('beforeend', '<input style=\"color: red\">')")
    assert any(fault.startswith("label ") for fault in chromium.accessibility_faults())
    assert any("Content Security Policy" in error for error in chromium.console_errors())
