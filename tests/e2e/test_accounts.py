"""Accounts, keys and logins, through the command line and the API."""

import hmac
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import Client
from harness.text_browser import TextBrowser
from harness.yourls_database import YourlsDatabase

pytestmark = pytest.mark.any_server


@pytest.fixture(scope="module")
def proxied(module_lab, site):
    return module_lab.site({"site.trusted_proxies": "127.0.0.1"}, beside=site)


def refusal(site, *arguments, stdin=""):
    result = site.cli(*arguments, stdin=stdin, check=False)
    assert result.returncode == 1
    return result.stderr


def log_in(browser, name, password):
    form = {"name": name, "password": password, "csrf": browser.form_token}
    return browser.send("POST", "/-/login", form=form)


def is_logged_in(browser):
    return browser.send("GET", "/-/keys").status == 200


def test_names_ignore_letter_case(site):
    site.cli("user", "add", "Zoë.O'Neil+x@uni.example")
    assert "is taken" in refusal(site, "user", "add", "ZOË.o'neil+X@UNI.example")
    listed = site.cli("user", "list", "ZOË").stdout.splitlines()
    assert listed[1:] == ["Zoë.O'Neil+x@uni.example\towner\tno-password\t0"]


@pytest.mark.parametrize("name, password, cause", [
    (" ", "long enough", "name: is required"),
    ("a,b", "long enough", "name: may hold only"),
    ("a\nb", "long enough", "name: may hold only"),
    ("a" * 256, "long enough", "name: is longer"),
    ("fine", "ééééééé", "password: needs at least 8"),
    ("fine", "x" * 1025, "password: is longer"),
], ids=range(6))
def test_bad_accounts_are_refused(site, name, password, cause):
    assert cause in refusal(site, "user", "add", name, "--password-stdin", stdin=password)
    assert not site.sql("SELECT 1 FROM users WHERE name = %s", name)


def test_the_list_runs_over_pages(site):
    names = [f"many{number:03}" for number in range(120)]
    site.sql("INSERT INTO users (name, folded_name, created_at) VALUES "
             + ", ".join(f"('{name}', '{name}', 1)" for name in names))
    assert [row.split("\t")[0] for row in site.cli("user", "list", "many").stdout.splitlines()
            ] == ["NAME", *names]


def test_a_time_zone_is_a_name(site, owner):
    site.cli("user", "time-zone", owner.name, "America/New_York")
    for zone in "Mars/Olympus", "+02:00", "/usr/share/zoneinfo/UTC", "Europe/../UTC":
        assert "time_zone" in refusal(site, "user", "time-zone", owner.name, zone)
    assert site.sql("SELECT time_zone FROM users WHERE id = %s", owner.id) \
        == [("America/New_York",)]


def test_a_read_only_key_and_its_end(site, owner, other_owner):
    def row():
        return site.cli("key", "list", owner.name).stdout.splitlines()[1].split("\t")

    def last_used():
        return site.sql("SELECT last_used_at FROM api_keys WHERE id = %s", key_id)

    key = site.cli("key", "add", owner.name, "--read-only", "--name", "Café 🚀").stdout.strip()
    key_id, start, access, _, used, name = row()
    assert (start, access, used, name) == (key[:8], "read-only", "never", "Café 🚀")
    reader = Client(site, {"X-Api-Key": key})
    assert reader.get("/links").status == 200
    first_use = last_used()
    assert reader.post("/links", json={"url": "https://example.com/"}).status == 403
    assert row()[4] != "never" and last_used() == first_use

    assert "no such key" in refusal(site, "key", "revoke", other_owner.name, key_id)
    site.cli("key", "revoke", owner.name, key_id)
    assert reader.get("/links").status == 401
    assert owner.get("/links").status == 200


def test_no_secret_is_stored_in_the_clear(site, owner):
    session = TextBrowser(site, owner).cookies["linklet_session"]
    invitation = site.cli("user", "invite", owner.name).stdout.strip()
    assert invitation.startswith(f"{site.url}/-/invite?token=")
    stored = repr([site.sql(f"SELECT * FROM {table}")
                   for table in ("users", "sessions", "invites", "api_keys", "throttles")])
    assert "$argon2id$" in stored
    for secret in owner.key, owner.password, session, invitation.split("=")[1], "127.0.0.1":
        assert secret not in stored


def test_suspension_ends_sessions_but_not_links(site, owner):
    code = owner.create()["code"]
    browser = TextBrowser(site, owner)
    site.cli("user", "suspend", owner.name)
    assert owner.get("/links").status == 401
    assert log_in(TextBrowser(site), owner.name, owner.password).status == 403
    assert site.get(f"/{code}").status == 302
    site.cli("user", "unsuspend", owner.name)
    assert owner.get("/links").status == 200
    assert not is_logged_in(browser)


def test_a_new_password_ends_sessions_and_the_reset_link(site, owner):
    browser = TextBrowser(site, owner)
    link = site.cli("user", "invite", owner.name).stdout.strip()
    assert site.get(link).status == 200 and is_logged_in(browser)
    site.cli("user", "password", owner.name, stdin="another one\n")
    assert site.get(link).status == 404 and not is_logged_in(browser)
    assert log_in(browser, owner.name.upper(), "another one").status == 303


def test_sessions_and_invitations_expire(site, owner):
    browser = TextBrowser(site, owner)
    link = site.cli("user", "invite", owner.name).stdout.strip()
    for table in "sessions", "invites":
        site.sql(f"UPDATE {table} SET expires_at = 1 WHERE user_id = %s", owner.id)
    assert site.get(link).status == 404 and not is_logged_in(browser)


@pytest.mark.once
def test_a_stranger_cannot_lock_the_owner_out(proxied, owner):
    here = {"X-Forwarded-For": "198.51.100.7"}
    known = TextBrowser(proxied, owner, here)
    del known.cookies["linklet_session"]
    stranger = TextBrowser(proxied, headers=here)

    assert {log_in(stranger, owner.name, "a guess").status for _ in range(10)} == {401}
    refused = log_in(stranger, owner.name, owner.password)
    assert refused.status == 429 and int(refused.headers["Retry-After"]) > 0
    assert log_in(known, owner.name, owner.password).status == 303
    assert is_logged_in(TextBrowser(proxied, owner, {"X-Forwarded-For": "203.0.113.7"}))


def test_links_are_handed_over_and_the_rest_erased(site, owner, other_owner):
    kept = owner.create()["code"]
    site.cli("user", "hand-over", owner.name, other_owner.name)
    lost = owner.create(alias=f"of-{owner.name}")["code"]
    old_id = owner.id
    assert "--yes" in refusal(site, "user", "delete", owner.name)
    site.cli("user", "delete", owner.name, "--yes")

    assert owner.get("/links").status == 401
    assert (site.get(f"/{kept}").status, site.get(f"/{lost}").status) == (302, 404)
    assert [link["code"] for link in other_owner.get("/links").json()["links"]] == [kept]
    namesake = site.owner(owner.name)
    assert namesake.id > old_id
    assert namesake.post("/links", json={"url": "example.org", "alias": lost}).status == 409


def test_the_last_admin_stays(lab):
    site = lab.site(start=False)
    site.cli("user", "add", "first", "--admin")
    assert site.sql("SELECT id FROM users") == [(2,)]
    for action in ["demote"], ["suspend"], ["ban"], ["delete", "--yes"]:
        assert "last admin" in refusal(site, "user", *action, "first")

    names = ["first", "second", "third", "fourth"]
    for name in names[1:]:
        site.cli("user", "add", name, "--admin")
    with ThreadPoolExecutor(len(names)) as pool:
        results = pool.map(lambda name: site.cli("user", "demote", name, check=False), names)
    assert sorted(result.returncode for result in results) == [0, 0, 0, 1]


def test_tokens_from_yourls_are_throttled_and_stay_revoked(site, proxied, owner, tmp_path):
    def run_import():
        old_site.run_import(owner, "--users", owner.name, "--cookie-key-file", str(key_file))

    def status(signature, address="192.0.2.1"):
        return proxied.post("/yourls-api.php", form={"action": "db-stats", "signature": signature},
                            headers={"X-Forwarded-For": address}).status

    old_site, key_file = YourlsDatabase(site), tmp_path / "key"
    key_file.write_text("a cookie key")
    token = hmac.new(b"a cookie key", owner.name.encode(), "sha256").hexdigest()[:10]
    run_import()
    assert status(token) == 200
    assert token not in repr(site.sql("SELECT * FROM yourls_tokens"))
    assert {status(f"{guess:010}", "192.0.2.2") for guess in range(100)} == {403}
    assert status(token, "192.0.2.2") == 429

    site.cli("user", "suspend", owner.name)
    assert status(token) == 403
    site.cli("user", "unsuspend", owner.name)
    assert status(token) == 200
    site.cli("key", "revoke", owner.name, "yourls")
    run_import()
    assert status(token) == 403
