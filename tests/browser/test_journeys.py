"""The main journeys, in a real browser and under the real Content-Security-Policy."""

import secrets

import pytest
from selenium.webdriver.common.keys import Keys

from harness import eventually
from harness.text_browser import TextBrowser


@pytest.fixture(scope="module")
def site(module_lab):
    return module_lab.site(path="/go")


@pytest.fixture
def logged_in(chromium, site, owner):
    chromium.borrow_login(TextBrowser(site, owner))
    return chromium


def test_log_in_paste_enter_copy_and_follow_by_keyboard(chromium, owner, elsewhere):
    chromium.open("/")
    chromium.press("Log in")
    eventually(lambda: chromium.focused == chromium.field("Name"))
    chromium.focused.send_keys(owner.name, Keys.TAB, owner.password)
    chromium.press_enter()
    eventually(lambda: chromium.focused == chromium.field("Destination"))
    chromium.focused.send_keys(f"{elsewhere}/a?b=c")
    chromium.press_enter()
    eventually(lambda: chromium.focused.text == "Copy")
    chromium.focused.send_keys(Keys.ENTER)

    (link,) = owner.get("/links").json()["links"]
    eventually(lambda: chromium.clipboard() == link["short_url"])
    chromium.get(link["short_url"])
    assert (chromium.current_url, chromium.text) == (f"{elsewhere}/a?b=c", "Arrived")
    chromium.open(f"/{link['code']}+")
    assert "Clicks over time" in chromium.text
    chromium.press("Log out")
    assert "Log in" in chromium.text


def test_copying_works_where_there_is_no_clipboard_api(logged_in, owner):
    link = owner.create()
    logged_in.open("/-/links")
    logged_in.execute_script("Object.defineProperty(navigator, 'clipboard', {value: undefined})")
    logged_in.control("Copy").click()
    logged_in.refresh()
    assert logged_in.clipboard() == link["short_url"]


@pytest.mark.parametrize("has_scripts", [True, False])
def test_options_rules_an_error_and_an_edit(logged_in, owner, has_scripts):
    alias = "a" + secrets.token_hex(4)
    logged_in.allow_scripts(has_scripts)
    logged_in.open("/")
    logged_in.fill("Destination", "example.com/fair")
    logged_in.unfold("Options")
    logged_in.fill("Alias", "open day")
    logged_in.unfold("Campaign")
    logged_in.fill("Source", "poster")
    logged_in.unfold("Rules")
    logged_in.fill("Send to", "example.com/app")
    logged_in.fill("Device", "iOS")
    logged_in.press("Add another rule")
    logged_in.fill("Send to", "example.com/de", index=1)
    logged_in.fill("Country", "DE", index=1)
    logged_in.press_enter()

    eventually(lambda: logged_in.focused == logged_in.field("Alias"))
    assert logged_in.one(".error").is_displayed()
    logged_in.fill("Alias", alias)
    logged_in.press_enter()
    made = owner.get(f"/links/{alias}").json()
    assert made["url"] == "https://example.com/fair?utm_source=poster"
    assert [rule["url"] for rule in made["rules"]] == [
        "https://example.com/app", "https://example.com/de"]
    assert logged_in.one(".result button").is_displayed() == has_scripts

    logged_in.press("Edit")
    logged_in.press("Save")
    assert "Nothing was changed" in logged_in.text
    logged_in.press("Edit")
    logged_in.fill("Title", "Open day")
    logged_in.press_enter()
    assert logged_in.one("h1").text == "Open day"


def test_select_all_tag_delete_undo_and_move(logged_in, owner, other_owner):
    codes = [owner.create()["code"] for _ in range(3)]
    logged_in.open("/-/links")
    logged_in.field("Select all").click()
    logged_in.one("input[name=tags]").send_keys("spring")
    logged_in.press_enter()
    assert len(logged_in.all("a.tag")) == 3
    logged_in.field("Select all").click()
    logged_in.press("Delete")
    assert "No links yet" in logged_in.text
    logged_in.press("Undo")
    logged_in.one(f"input[value='{codes[0]}']").click()
    logged_in.fill("New owner", other_owner.name)
    logged_in.press_enter()
    assert other_owner.get(f"/links/{codes[0]}").json()["tags"] == ["spring"]


def test_a_links_page_shows_its_qr_code_and_clicks_and_prints(site, logged_in, owner):
    link = owner.create(tags=["fair"])
    site.get(link["short_url"])
    eventually(lambda: owner.get(f"/links/{link['code']}/stats").json()["days"],
               timeout=65)
    logged_in.open(f"/-/links/{link['code']}")
    assert logged_in.one("img.qr").get_property("naturalWidth") > 0
    assert logged_in.one(".chart .bar").size["height"] > 0
    logged_in.control("PNG").click()
    eventually(lambda: (logged_in.downloads / f"{link['code']}.png").exists())

    logged_in.press("fair")
    logged_in.press("Campaign report")
    logged_in.emulate(media="print")
    assert "Top links" in logged_in.text
    assert "Log out" not in logged_in.text and "Download" not in logged_in.text


def test_the_bookmarklet_carries_a_page_into_the_form(logged_in, elsewhere):
    logged_in.open("/")
    bookmarklet = logged_in.one("#bookmarklet").get_attribute("href")
    logged_in.get(f"{elsewhere}/story?a=1&b=%2f#c")
    (first_window,) = logged_in.window_handles
    logged_in.execute_script("location.href = arguments[0]", bookmarklet)
    (new_window,) = eventually(lambda: set(logged_in.window_handles) - {first_window})
    logged_in.switch_to.window(new_window)
    eventually(lambda: logged_in.all("#bookmarklet"))
    assert logged_in.field("Destination").get_property("value") == f"{elsewhere}/story?a=1&b=%2f#c"
    assert logged_in.field("Title").get_property("value") == "Far away"
    logged_in.close()
    logged_in.switch_to.window(first_window)


def test_import_with_a_preview_and_export(site, logged_in, tmp_path):
    file = tmp_path / "links.csv"
    file.write_text("URL,Alias\nhttps://example.com/imported,brought\n")
    logged_in.open("/-/import")
    logged_in.field("CSV file").send_keys(str(file))
    logged_in.press("Preview")
    logged_in.press("Import 1 link")
    assert site.get("/brought").location == "https://example.com/imported"
    logged_in.press("Import & export")
    logged_in.control("Download CSV").click()
    export = logged_in.downloads / "links.csv"
    eventually(lambda: export.exists() and "example.com/imported" in export.read_text())


def test_an_invited_person_joins_and_makes_a_key(site, chromium, admin):
    chromium.borrow_login(TextBrowser(site, admin))
    chromium.open("/-/admin/users")
    chromium.fill("Account name", "newcomer")
    chromium.press_enter()
    invitation = chromium.one("#secret").text

    chromium.forget_login()
    chromium.execute_cdp_cmd("Emulation.setTimezoneOverride", {"timezoneId": "Europe/Lisbon"})
    chromium.get(invitation)
    chromium.fill("New password", "a long password")
    chromium.fill("New password again", "a long password")
    chromium.press_enter()
    chromium.press("newcomer")
    assert chromium.field("Time zone").get_property("value") == "Europe/Lisbon"
    chromium.press("API keys")
    chromium.fill("Name", "Script")
    chromium.press_enter()
    assert site.get("/links", headers={"X-Api-Key": chromium.one("#secret").text}).status == 200


def test_a_password_leads_on_to_another_origin(chromium, owner, elsewhere):
    chromium.get(owner.create(elsewhere, password="sesame")["short_url"])
    chromium.fill("Password", "wrong")
    chromium.press_enter()
    assert chromium.one("[role=alert]").is_displayed()
    chromium.fill("Password", "sesame")
    chromium.press_enter()
    assert chromium.text == "Arrived"


def test_a_login_leads_on_to_a_private_links_destination(chromium, owner, other_owner, elsewhere):
    chromium.get(owner.create(elsewhere, viewers=[other_owner.name])["short_url"])
    chromium.press("Log in to continue")
    chromium.log_in(other_owner)
    assert chromium.text == "Arrived"


def test_a_very_long_destination_is_forwarded_whole(chromium, owner, elsewhere):
    url = f"{elsewhere}/it's?a=1&amp;b=;url=c#{'x' * 20000}"
    chromium.get(owner.create(url)["short_url"])
    eventually(lambda: chromium.current_url == url)
