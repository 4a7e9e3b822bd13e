"""History and breakdowns: ranges, zones, scopes, countries and retention."""

import ipaddress
from datetime import datetime, timedelta, timezone

import pytest

from harness import eventually
from harness.journal import Click, journal_of
from harness.links import assert_problem, create_many
from harness.stats import BREAKDOWNS, fold, link_stats, scope_stats
from harness.text_browser import TextBrowser

MARCH = {"from": "2026-03-01", "to": "2026-03-31"}


@pytest.mark.any_server
def test_days_and_hours_are_those_of_the_zone(site, owner):
    code = owner.create()["code"]
    fold(site, [Click(code, "2026-03-11T02:00Z"), Click(code, "2026-03-11T18:14Z"),
                Click(code, "2026-03-11T18:15Z", referrer="late.example")])
    assert link_stats(owner, code)["days"] == {"2026-03-11": 3}
    assert link_stats(owner, code, tz="Asia/Kathmandu")["days"] == {
        "2026-03-11": 2, "2026-03-12": 1}

    site.cli("user", "time-zone", owner.name, "America/New_York")
    assert link_stats(owner, code)["days"] == {"2026-03-10": 1, "2026-03-11": 2}
    tenth = link_stats(owner, code, **{"from": "2026-03-10", "to": "2026-03-10"})
    assert (tenth["clicks"], tenth["hours"]) == (1, {"2026-03-10T22:00:00-04:00": 1})
    assert link_stats(owner, code, **{"from": "2026-03-11T18:15:00Z"})["clicks"] == 1
    assert link_stats(owner, code, to="2026-03-09")["referrers"] == {}
    assert link_stats(owner, code, **{"from": "0001-01-01", "to": "9999-12-31"})["clicks"] == 3
    assert link_stats(owner, code, **{"from": "2999-01-01"})["clicks"] == 0


@pytest.mark.any_server
def test_a_day_on_which_the_clocks_change(site, owner):
    code = owner.create()["code"]
    fold(site, [Click(code, f"2026-03-29T{time}Z") for time in ("00:59", "01:00", "22:00")])
    stats = link_stats(owner, code, tz="Europe/Paris", to="2026-03-30")
    assert stats["days"] == {"2026-03-29": 2, "2026-03-30": 1}
    assert list(stats["hours"]) == [
        "2026-03-29T01:00:00+01:00", "2026-03-29T03:00:00+02:00", "2026-03-30T00:00:00+02:00"]


@pytest.mark.any_server
def test_bad_input_names_its_field(owner, other_owner):
    path = f"/links/{owner.create()['code']}/stats"
    for field, query in [
            ("from", {"from": "yesterday"}), ("from", {"from": "2026-02-30"}),
            ("from", {"from": "2026-03-01T10:00:00"}), ("to", {"to": "03/04/2026"}),
            ("to", {"from": "2026-03-02", "to": "2026-03-01"}),
            ("tz", {"tz": "Mars/Olympus"}), ("tz", {"tz": "Europe"}), ("tz", {"tz": "/"})]:
        assert_problem(owner.get(path, query=query), 400, f"{field}: ")
    assert other_owner.get(path).status == 404


@pytest.mark.any_server
def test_a_long_history_with_many_referrers_keeps_its_sums(site, owner):
    code = owner.create()["code"]
    start = datetime(2025, 1, 1, tzinfo=timezone.utc)
    fold(site, [Click(code, (start + timedelta(days)).isoformat()) for days in range(300)]
         + [Click(code, "2025-01-01T12:00Z", referrer=f"{n}.example") for n in range(2000)]
         + [Click(code, "2025-01-01T12:00Z", referrer="big.example")] * 5)
    stats = link_stats(owner, code)
    assert len(stats["days"]) == 300
    assert stats["referrers"]["big.example"] == 5
    assert list(stats["referrers"])[-1] == "Other" and len(stats["referrers"]) <= 52
    assert {sum(stats[name].values()) for name in BREAKDOWNS} == {2305}


@pytest.mark.any_server
def test_scopes_follow_their_links(site, owner, other_owner):
    mine, theirs = TextBrowser(site, owner), TextBrowser(site, other_owner)
    poster, mail = owner.create(tags=["Spring"]), owner.create(tags=["mail"])
    fold(site, [Click(poster["code"], "2026-03-10T10:00Z", country="DE")] * 3
         + [Click(mail["code"], "2026-03-11T10:00Z", country="FR")] * 2
         + [Click(mail["code"], "2026-04-01T10:00Z", country="FR")] * 9)

    def countries(browser, tag=""):
        return scope_stats(browser, tag=tag, **MARCH).get("countries", {})

    overview = scope_stats(mine, **MARCH)
    assert overview["days"] == {"2026-03-10": 3, "2026-03-11": 2}
    assert list(overview["links"].items()) == [(poster["short_url"], 3), (mail["short_url"], 2)]
    assert countries(mine, "SPRING") == {"DE": 3}

    assert owner.patch(f"/links/{mail['code']}", json={"tags": ["spring"]}).status == 200
    assert (countries(mine, "spring"), countries(mine, "mail")) == ({"DE": 3, "FR": 2}, {})
    assert countries(mine) == {"DE": 3, "FR": 2}

    assert owner.delete(f"/links/{poster['code']}").status == 204
    fold(site, [Click(poster["code"], "2026-03-10T10:00Z", country="DE")])
    assert scope_stats(mine, **MARCH)["links"] == {mail["short_url"]: 2}
    assert owner.post(f"/links/{poster['code']}/restore").status == 200
    assert countries(mine, "spring") == {"DE": 4, "FR": 2}

    site.cli("link", "move", poster["code"], "--owner", other_owner.name)
    assert (countries(mine), countries(theirs, "spring")) == ({"FR": 2}, {"DE": 4})


@pytest.mark.any_server
def test_a_hand_over_moves_all_history_and_a_deletion_erases_it(site, owner, other_owner):
    links = create_many(owner, [{"url": "https://example.com/", "tags": ["moved"]}] * 230)
    clicked = [link["code"] for link in links[::7]]
    fold(site, [Click(code, "2026-03-10T10:00Z", country="DE") for code in clicked])

    site.cli("user", "hand-over", owner.name, other_owner.name)
    theirs = scope_stats(TextBrowser(site, other_owner), tag="moved", **MARCH)
    assert theirs["countries"] == {"DE": len(clicked)}
    assert scope_stats(TextBrowser(site, owner), **MARCH) == {}
    assert [each.get("/links?tag=moved").json()["total"] for each in (owner, other_owner)] == [
        0, 230]
    assert site.sql("SELECT 1 FROM link_terms WHERE owner_id = %s", owner.id) == []

    site.cli("user", "delete", other_owner.name, "--yes")
    assert site.sql("SELECT 1 FROM link_days WHERE code IN %s", clicked) == []


@pytest.mark.any_server
def test_a_reset_leaves_nothing_anywhere(site, owner):
    browser = TextBrowser(site, owner)
    code = owner.create(tags=["test"])["code"]
    fold(site, [Click(code)] * 4)
    assert scope_stats(browser)["devices"] == {"Desktop": 4}

    assert owner.delete(f"/links/{code}/stats").status in (200, 204)
    fold(site, [Click(code)])
    assert owner.get("/links").json()["links"][0]["clicks"] == 0
    assert not any(link_stats(owner, code).values())
    assert scope_stats(browser) == {}
    assert browser.open("/-/overview").facts["All-time clicks"] == "0"
    assert site.sql("SELECT day FROM scope_days WHERE owner_id = %s", owner.id) == []


@pytest.mark.any_server
def test_top_links_are_found_among_many(site, owner):
    links = create_many(owner, [{"url": "https://example.com/"}] * 120)
    for _ in range(2):
        fold(site, [Click(link["code"], "2026-03-10T10:00Z")
                    for count, link in enumerate(links, 1) for _ in range(count)])
    top = scope_stats(TextBrowser(site, owner), **MARCH)["links"]
    assert list(top.items()) == [(links[n - 1]["short_url"], 2 * n) for n in range(120, 100, -1)]


@pytest.mark.any_server
def test_long_and_capped_histories_are_restored_exactly(lab, site, owner):
    codes = [link["code"] for link in create_many(owner, [{"url": "https://example.com/"}] * 5)]
    start = datetime(2025, 1, 1, tzinfo=timezone.utc)
    fold(site, [Click(code, (start + timedelta(hours=25 * n)).isoformat(), agent)
                for code, days in zip(codes, (300, 0, 140, 140, 1)) for n in range(days)
                for agent in (site.BROWSER, "Twitterbot/1.0")]
         + [Click(codes[0], "2025-01-01T12:00Z", referrer=f"{n}.example") for n in range(80)])
    export = ("export", "--owner", owner.name, "--format", "jsonl")
    file = lab.folder() / "links.jsonl"
    file.write_text(site.cli(*export).stdout)

    copy = lab.site()
    heir = copy.owner(owner.name)
    copy.cli("import", "jsonl", str(file), "--owner", heir.name)
    assert copy.cli(*export).stdout == file.read_text()
    assert [link_stats(heir, code) for code in codes] == [link_stats(owner, code) for code in codes]
    assert sum(scope_stats(TextBrowser(copy, heir), **{"from": "2025-01-01"})["days"].values()) \
        == 300 + 140 + 140 + 1 + 80


@pytest.mark.any_server
def test_retention_deletes_history_and_keeps_totals(lab):
    site = lab.site()
    owner = site.owner()
    code = owner.create()["code"]
    now = datetime.now(timezone.utc)
    fold(site, [Click(code, (now - timedelta(days)).isoformat()) for days in (29, 32, 400)])
    assert len(link_stats(owner, code)["days"]) == 3
    site.sql("UPDATE click_markers SET expires_at = 1")

    site.configure({"clicks.retention": "30d"})
    site.workers.restart()
    eventually(lambda: site.sql("SELECT segment FROM click_markers") == [])
    stats = link_stats(owner, code)
    assert (stats["clicks"], list(stats["days"])) == (3, [str((now - timedelta(29)).date())])
    assert site.sql("SELECT COUNT(*) FROM scope_days") == [(1,)]


def mmdb_value(value):
    if isinstance(value, dict):
        return bytes([0xE0 | len(value)]) + b"".join(
            mmdb_value(name) + mmdb_value(item) for name, item in value.items())
    return bytes([0x40 | len(value)]) + value.encode() if isinstance(value, str) else value


def mmdb(records):
    """An IPv6 MaxMind database, in which IPv4 takes the lowest addresses."""
    nodes, data = [[None, None]], b""
    for text, record in records.items():
        network = ipaddress.ip_network(text)
        length = network.prefixlen + 128 - network.max_prefixlen
        *path, last = map(int, f"{int(network.network_address):0128b}"[:length])
        node = nodes[0]
        for bit in path:
            if node[bit] is None:
                node[bit] = len(nodes)
                nodes.append([None, None])
            node = nodes[node[bit]]
        node[last] = -16 - len(data)
        data += mmdb_value(record)
    tree = b"".join(
        (len(nodes) if child is None else child if child > 0 else len(nodes) - child).to_bytes(3)
        for node in nodes for child in node)
    return tree + bytes(16) + data + b"\xab\xcd\xefMaxMind.com" + mmdb_value({
        "node_count": b"\xc4" + len(nodes).to_bytes(4), "record_size": b"\xa1\x18",
        "ip_version": b"\xa1\x06", "database_type": "Test", "languages": b"\x00\x04",
        "binary_format_major_version": b"\xa1\x02", "binary_format_minor_version": b"\xa0",
        "build_epoch": b"\x01\x02\x01", "description": {}})


def test_countries_come_from_trusted_proxies_and_no_address_is_kept(lab):
    database = lab.folder() / "countries.mmdb"
    database.write_bytes(mmdb({"203.0.113.0/24": {"country": {"iso_code": "DE"}},
                               "198.51.100.0/24": {"country": {"iso_code": "FR"}},
                               "2001:db8::/32": {"country_code": "JP"},
                               "127.0.0.0/8": {"registered_country": {"iso_code": "NZ"}}}))
    direct = lab.site({"clicks.country_database": database,
                       "clicks.country_header": "CF-IPCountry"})
    proxied = lab.site({"site.trusted_proxies": "127.0.0.1, 192.0.2.0/24"}, beside=direct)
    owner = direct.owner()
    code = owner.create()["code"]

    chain = {"X-Forwarded-For": "198.51.100.9, 203.0.113.5, 192.0.2.10"}
    for site, headers in [(proxied, chain), (proxied, {"X-Forwarded-For": "2001:db8::7"}),
                          (proxied, {"X-Forwarded-For": "233.252.0.1"}),
                          (proxied, {**chain, "CF-IPCountry": "br"}),
                          (direct, {**chain, "CF-IPCountry": "BR"})]:
        assert site.get(f"/{code}", headers=headers).status == 302
    eventually(lambda: link_stats(owner, code)["countries"] == {
        "DE": 1, "JP": 1, "Unknown": 1, "BR": 1, "NZ": 1})
    journal = b"".join(file.read_bytes() for file in journal_of(proxied).glob("*.clicks"))
    assert code.encode() in journal and b"203.0.113" not in journal

    database.with_suffix(".txt").write_text("not a database")
    direct.configure({"clicks.country_database": database.with_suffix(".txt")})
    check = direct.cli("check", check=False)
    assert check.returncode and "clicks.country_database" in check.stdout + check.stderr
