"""Limits, bans, the blocklist, extra domains and reports."""

import secrets
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import eventually
from harness.text_browser import TextBrowser

pytestmark = pytest.mark.any_server

LINK = {"url": "https://example.com/"}


@pytest.fixture(scope="module")
def site(module_lab):
    return module_lab.site({"limits.anonymous": True, "limits.anonymous_links_per_hour": 2,
                            "site.trusted_proxies": "127.0.0.1", "memcached.servers": ""})


@pytest.fixture(scope="module")
def other_host(module_lab, site):
    return module_lab.site(beside=site, workers=1)


@pytest.fixture
def host():
    return f"h{secrets.token_hex(4)}.example"


def race(owner, requests):
    with ThreadPoolExecutor(20) as pool:
        return Counter(pool.map(lambda _: owner.post("/links", json=LINK).status, range(requests)))


def load(site, name, text, check=True):
    return site.cli("blocklist", "load", "-", "--name", name, stdin=text, check=check)


def blocked(site, *hosts):
    lines = site.cli("blocklist", "check", *hosts).stdout.splitlines()
    return [host for host, line in zip(hosts, lines, strict=True) if " is blocked" in line]


def test_the_rate_is_exact_under_races(site, owner):
    site.cli("user", "limits", owner.name, "--links-per-hour", "7")
    assert race(owner, 40) == {201: 7, 429: 33}
    assert 3500 < int(owner.post("/links", json=LINK).headers["Retry-After"]) <= 3600
    site.sql("UPDATE throttles SET expires_at = 1")
    assert race(owner, 10) == {201: 7, 429: 3}


def test_the_quota_is_exact_under_races(site, owner):
    site.cli("user", "limits", owner.name, "--links-per-hour", "0", "--max-links", "7")
    assert race(owner, 40) == {201: 7, 403: 33}
    owner.delete("/links/" + owner.get("/links").json()["links"][0]["code"])
    assert race(owner, 5) == {201: 1, 403: 4}


def test_restoring_needs_room_in_the_quota_and_none_of_the_rate(site, owner):
    site.cli("user", "limits", owner.name, "--links-per-hour", "4", "--max-links", "1")
    codes = []
    for _ in range(3):
        codes.append(owner.create()["code"])
        owner.delete(f"/links/{codes[-1]}")
    with ThreadPoolExecutor(3) as pool:
        statuses = list(pool.map(lambda code: owner.post(f"/links/{code}/restore").status, codes))
    assert sorted(statuses) == [200, 403, 403]
    owner.delete(f"/links/{codes[statuses.index(200)]}")
    owner.create()
    site.cli("link", "restore", codes[0])
    assert owner.get("/links").json()["total"] == 2


def test_a_link_is_given_only_to_an_account_that_could_have_made_it(site, owner, other_owner, host):
    def give(key):
        form = {"action": "move", "key": key, "new_owner": other_owner.name}
        return browser.open("/-/links", "POST", form=form | {"csrf": browser.form_token}).text

    site.cli("domain", "add", host, "--users", owner.name)
    site.cli("user", "limits", other_owner.name, "--max-links", "1")
    first, second = owner.create()["code"], owner.create()["code"]
    browser = TextBrowser(site, owner)
    assert f"may not use {host}" in give(f"-/{host}/{owner.create(domain=host)['code']}")
    give(first)
    assert "has no room" in give(second)
    assert [link["code"] for link in other_owner.get("/links").json()["links"]] == [first]

    site.cli("user", "ban", other_owner.name)
    refused = site.cli("link", "move", second, "--owner", other_owner.name, check=False)
    assert "is banned" in refused.stderr


def test_limits_count_links_and_spare_admins(site, owner):
    site.cli("user", "limits", owner.name, "--links-per-hour", "3")
    results = owner.post("/links", json=[LINK] * 5).json()["results"]
    assert [result.get("status") for result in results] == [None, None, None, 429, 429]
    site.cli("user", "promote", owner.name)
    owner.create()


def test_anonymous_links_are_limited_by_network(site):
    def status(address):
        return site.post("/links", json=LINK, headers={"X-Forwarded-For": address}).status

    assert [status(f"2001:db8:0:1::{n}") for n in range(3)] == [201, 201, 429]
    assert status("2001:db8:0:2::1") == 201
    assert [status(address) for address in ("192.0.2.1", "::ffff:192.0.2.1", "192.0.2.1",
                                            "192.0.2.2")] == [201, 201, 429, 201]


def test_visitors_do_not_share_idempotency_keys(site):
    def create(address, url):
        return site.post("/links", json={"url": url},
                         headers={"X-Forwarded-For": address, "Idempotency-Key": "1"})

    first = create("192.0.2.31", "example.com/a")
    assert create("192.0.2.32", "example.com/b").status == 201
    assert create("192.0.2.33", "example.com/a").json()["code"] != first.json()["code"]
    assert create("192.0.2.31", "example.com/a").body == first.body


def test_a_ban_stops_redirects_on_every_host(site, other_host, owner):
    path = "/" + owner.create()["code"]
    assert site.get(path).status == other_host.get(path).status == 302
    site.cli("user", "ban", owner.name)
    assert site.get(path).status == 404
    eventually(lambda: other_host.get(path).status == 404, timeout=1)
    site.cli("user", "unban", owner.name)
    assert site.get(path).status == 302


def test_a_blocked_host_stops_old_links_and_new(site, owner, host):
    paths = ["/" + owner.create(f"https://{name}/a")["code"]
             for name in (host.upper() + ".:8443", f"a.b.{host}", f"ok.{host}", f"not{host}")]
    assert [site.get(path).status for path in paths] == [302] * 4
    site.cli("blocklist", "add", f"https://{host}/page")
    site.cli("blocklist", "allow", f"ok.{host}")
    assert [site.get(path).status for path in paths] == [404, 404, 302, 302]
    assert owner.post("/links", json={"url": f"www.{host}"}).status == 400
    site.cli("blocklist", "remove", host)
    assert [site.get(path).status for path in paths] == [302] * 4


@pytest.mark.parametrize("text", [
    "# A list\n127.0.0.1 localhost\nfe80::1%lo0 localhost\n0.0.0.0 0.0.0.0\n\n"
    "0.0.0.0 one.example xn--bcher-kva.example # both\n0.0.0.0\tone.example#again",
    "\ufeff0.0.0.0 ONE.example.\r\n0.0.0.0\u00a0Bücher.example\r\n",
    "one.example\rbücher.example\r",
    'My list\nAddress;Host\n"0.0.0.0";"one.example"\n;\n0.0.0.0,bücher.example,\n',
    "! Filters\n||one.example^\n*.bücher.example\ngood.example##.ad\nhttps://good.example/bad\n"
    "good.example is fine\n",
], ids=["hosts", "windows", "old-mac", "spreadsheet", "filters"])
def test_hosts_files_as_people_save_them(site, text):
    assert load(site, "saved", text).stdout.startswith("saved: 2 hosts loaded")
    assert blocked(site, "a.one.example", "bücher.example", "good.example", "localhost") \
        == ["a.one.example", "bücher.example"]


@pytest.mark.parametrize("content, cause", [
    (b"", b"holds no host"),
    (b"<html>\n<h1>404 Not Found</h1>", b"line 1"),
    ("two.example\r\n".encode("utf-16"), b"UTF-16"),
])
def test_a_bad_file_leaves_the_list_as_it_was(site, host, content, cause):
    load(site, "kept", host)
    result = load(site, "kept", content, check=False)
    assert result.returncode == 1 and cause in result.stderr
    assert blocked(site, host) == [host]


def test_a_large_list_reaches_other_hosts_and_is_replaced(site, other_host, owner, host):
    path = "/" + owner.create(f"https://www.n49999.{host}/")["code"]
    assert other_host.get(path).status == 302
    load(site, "large", "".join(f"0.0.0.0 n{n}.{host}\n" for n in range(50000)))
    assert site.get(path).status == 404
    eventually(lambda: other_host.get(path).status == 404)
    load(site, "large", f"n1.{host}")
    eventually(lambda: other_host.get(path).status == 302)
    site.cli("blocklist", "unload", "large")
    assert not blocked(site, f"n1.{host}")


def test_a_domain_has_its_own_users_codes_and_redirects(site, owner, other_owner, host):
    def visit(path):
        return site.get(path, headers={"Host": host}).location

    site.cli("domain", "add", host.upper(), "--users", owner.name, "--home", "example.org/é",
             "--not-found", "https://example.org/lost")
    owner.create("https://example.com/main", alias=owner.name)
    owner.create("https://example.com/extra", alias=owner.name, domain=host)
    assert visit(f"/{owner.name}") == "https://example.com/extra"
    assert visit("/") == "https://example.org/%C3%A9"
    assert visit("/none") == "https://example.org/lost"
    assert other_owner.post("/links", json=LINK | {"domain": host}).status == 403

    site.cli("domain", "edit", host, "--users", "*", "--not-found", "")
    other_owner.create(domain=host)
    assert f"{host}\t*\thttps://example.org/é\t-" in site.cli("domain", "list").stdout
    assert visit("/none") is None

    site.cli("domain", "remove", host)
    assert host not in site.cli("domain", "list").stdout
    assert visit(f"/{owner.name}") == "https://example.com/extra"
    assert owner.post("/links", json=LINK | {"domain": host}).status == 403


def test_one_code_on_two_domains_is_counted_and_listed_apart(site, owner, host):
    def clicks(**query):
        return [link["clicks"] for link in owner.get("/links", query=query).json()["links"]]

    site.cli("domain", "add", host, "--users", owner.name)
    owner.create(alias=owner.name)
    owner.create(alias=owner.name, domain=host)
    site.get(f"/{owner.name}", headers={"Host": host})
    eventually(lambda: clicks() == [1, 0])
    assert (clicks(domain=host.upper()), clicks(domain="127.0.0.1")) == ([1], [0])
    assert owner.get("/links", query={"domain": host}).json()["total"] is None
    assert site.cli("link", "list", "--domain", host).stdout.count("\n") == 1

    assert owner.delete(f"/links/{owner.name}?domain={host}").status == 204
    assert owner.get(f"/links/{owner.name}").status == 200


@pytest.mark.parametrize("arguments, cause", [
    (["a.example/b"], "host: must be a name"),
    (["127.0.0.1"], "host: is the main domain"),
    (["a.example", "--users", "nobody"], "users: no account is named nobody"),
    (["a.example", "--home", "https://a.example/"], "home_url: is on this same domain"),
    (["a.example", "--not-found", "javascript:x"], "not_found_url:"),
])
def test_bad_domains_are_refused(site, arguments, cause):
    assert cause in site.cli("domain", "add", *arguments, check=False).stderr
    assert not site.sql("SELECT 1 FROM domains WHERE host = 'a.example'")


def test_reports_on_one_link_gather_and_are_throttled(site, owner):
    link = owner.create()
    visitor = TextBrowser(site, headers={"X-Forwarded-For": "192.0.2.77"})
    form = {"csrf": visitor.form_token, "reason": "Asks for\r\nmy bank"}
    spellings = [link["short_url"] + "+", link["code"], link["short_url"].split("//")[1] + "?a"]
    statuses = [visitor.send("POST", "/-/report", form=form | {"link": text}).status
                for text in spellings * 7]
    assert max(statuses[:20]) < 400 and statuses[20] == 429
    assert site.sql("SELECT code, times FROM reports") == [(link["code"].encode(), 20)]


@pytest.mark.once
def test_a_worker_that_starts_without_mysql_knows_the_blocklist(lab, host):
    site = lab.site(private=True, workers=1)
    owner = site.owner()
    paths = ["/" + owner.create(url)["code"] for url in (host, "example.com")]
    load(site, "list", host)
    site.mysql.kill()
    site.workers.restart()
    assert [site.get(path).status for path in paths] == [404, 302]
