"""linklet import yourls, against real tables on a server whose zone is not UTC."""

import hashlib
import hmac
import re
from types import SimpleNamespace

import pytest

from harness import eventually
from harness.imports import kill_midway, links_of
from harness.text_browser import TextBrowser
from harness.yourls_database import PASSWORD, YourlsDatabase

pytestmark = pytest.mark.any_server


@pytest.fixture(scope="module")
def site(module_lab):
    return module_lab.site()


def history_of(owner, code):
    stats = owner.get(f"/links/{code}/stats", query={"from": "2021-03-01", "to": "2021-03-31"})
    return stats.json()


def test_every_link_that_redirected_there_redirects_here(site, owner):
    yourls = YourlsDatabase(site, prefix="my_")
    locations = {"aB1": "https://example.com/1", "Ab1": "https://example.com/2",
                 "links": "https://example.com/all", "api": "https://example.com/api",
                 "0": "ftp://files.example.com/a.zip", "a.b/c": "mailto:a@example.com",
                 "amp": "https://example.com/?a=%2B&amp;b=%2f"}
    for keyword, url in locations.items():
        yourls.add(keyword, url)
    yourls.add("é", "https://bücher.example/é", title="Q&amp;A &#x1F680; &amp;lt;\n2", clicks=40)
    yourls.click("é", referrer="https://news.example/item", country="DE")
    yourls.click("é", at="2021-03-05 23:59:00", agent="Twitterbot/1.0")
    yourls.click("renamed")
    assert site.get("/links").status == 401

    assert "8 imported" in yourls.run_import(owner, "--dry-run").stdout
    assert links_of(owner) == {}
    report = yourls.run_import(owner).stdout
    assert "deleted or not imported: 1" in report and "hold &amp;" in report

    link = links_of(owner)["é"]
    assert (link["title"], link["created_at"], link["clicks"], link["last_clicked_at"]) == (
        "Q&A 🚀 &lt; 2", "2020-05-06T07:08:09Z", 42, "2021-03-05T23:59:00Z")
    stats = history_of(owner, "%C3%A9")
    assert [day for day in stats["days"] if day["clicks"]][0]["name"] == "2021-03-04"
    assert (stats["clicks"], stats["bot_clicks"]) == (1, 1)
    assert stats["referrers"] == [{"name": "news.example", "clicks": 1}]
    assert stats["countries"] == [{"name": "DE", "clicks": 1}]
    assert {keyword: site.get(f"/{keyword}").location for keyword in locations} == locations
    assert site.get("/%C3%A9").location == "https://xn--bcher-kva.example/%C3%A9"
    assert site.get("/ab1").status == 404
    assert owner.get("/links").json()["total"] == 8


def test_keywords_under_the_api_redirect_without_a_key(site, owner):
    yourls = YourlsDatabase(site)
    keywords = ["links/a", "links/a/stats", "links/a/b/c", "links/restore"]
    for keyword in [*keywords, "links/a/restore"]:
        yourls.add(keyword)
    assert "links/a/restore: code: clashes" in yourls.run_import(owner, check=False).stdout
    for visitor in site, TextBrowser(site, owner):
        for keyword in keywords:
            assert visitor.get(f"/{keyword}").location == f"https://example.com/{keyword}"
    assert owner.get("/links/a").status == 404
    assert owner.get("/links/links%2Fa").json()["code"] == "links/a"


@pytest.mark.parametrize("form", ["csv", "jsonl"])
def test_a_link_to_a_link_is_kept_and_survives_an_export(site, owner, form):
    yourls = YourlsDatabase(site)
    yourls.add(f"hop-{form}", f"{site.url}/end")
    yourls.add("circle", f"{site.url}/circle")
    report = yourls.run_import(owner, check=False).stdout
    assert f"hop-{form}: it leads to another address of this site" in report
    assert "circle: url: is this link's own address" in report
    assert site.get(f"/hop-{form}").location == f"{site.url}/end"

    exported = site.cli("export", "--owner", owner.name, "--format", form).stdout
    again = site.cli("import", form, "-", "--owner", owner.name,
                     stdin=exported.replace(f"hop-{form}", f"twin-{form}"))
    assert "1 imported" in again.stdout
    assert site.get(f"/twin-{form}").location == f"{site.url}/end"
    typed = site.cli("import", "csv", "-", "--owner", owner.name, stdin=f"url\n{site.url}/end\n",
                     check=False)
    assert "is a short link of this service" in typed.stdout


def test_revoking_old_tokens_on_the_keys_page(site, owner, other_owner, tmp_path):
    def status(who):
        token = hmac.new(b"key", who.name.encode(), hashlib.sha256).hexdigest()[:10]
        return site.get("/yourls-api.php", query={"signature": token, "action": "version"}).status

    (tmp_path / "key").write_text("key")
    YourlsDatabase(site).run_import(owner, "--users", f"{owner.name},{other_owner.name}",
                                    "--cookie-key-file", str(tmp_path / "key"))
    assert status(owner) == 200
    page = TextBrowser(site, owner).open("/-/keys").submit("Revoke", index=-1)
    assert page.notices == ["Your YOURLS tokens are revoked."]
    assert "Your old clients" not in page.text
    assert (status(owner), status(other_owner)) == (403, 200)


def test_an_old_latin1_database(site, owner):
    yourls = YourlsDatabase(site, old=True)
    yourls.add("old-ü", "https://example.com/größe", title="Þórr — “Ý” 東京")
    yourls.add("undated", timestamp="0000-00-00 00:00:00")
    yourls.click("old-ü")
    yourls.run_import(owner, "--time-zone", "Europe/Paris")

    link = links_of(owner)["old-ü"]
    assert (link["url"], link["title"], link["created_at"]) == (
        "https://example.com/größe", "Þórr — “Ý” 東京", "2020-05-06T05:08:09Z")
    assert link["history"][0]["clicks"] == {"04:00": 1}
    assert "2 the same, 0 different" in yourls.run_import(owner, "--verify").stdout


def test_running_it_again_brings_the_news_once(site, owner):
    yourls = YourlsDatabase(site)
    for keyword in ["busy", "moved", "mine", "dropped", "binned", "remade", "taken"]:
        yourls.add(keyword)
        yourls.click(keyword)
    owner.create("https://example.com/here", alias="taken")
    assert "taken: conflict" in yourls.run_import(owner, check=False).stdout

    site.get("/busy")
    assert site.get("/moved").location == "https://example.com/moved"
    owner.patch("/links/mine", json={"url": "https://example.com/here"})
    owner.delete("/links/binned")
    owner.delete("/links/remade")
    owner.create("https://example.com/here", alias="remade")
    yourls.sql("UPDATE {p}url SET url = 'https://example.com/there' WHERE keyword <> 'busy'")
    yourls.sql("DELETE FROM {p}url WHERE keyword = 'dropped'")
    yourls.add("fresh")
    for keyword in ["busy", "mine", "fresh", "remade"]:
        yourls.click(keyword)

    comparison = yourls.run_import(owner, "--verify", check=False)
    assert comparison.returncode == 1 and "fresh" not in links_of(owner)
    for line in ["busy: clicks (1 more", "moved: destination", "fresh: missing here",
                 "dropped: deleted or renamed in YOURLS", "binned: deleted here"]:
        assert f"differs   {line}" in comparison.stdout

    for _ in range(2):
        result = yourls.run_import(owner, check=False)
        assert result.returncode == 1
        for line in ["mine: conflict", "taken: conflict", "remade: conflict", "dropped: deleted"]:
            assert line in result.stdout
    eventually(lambda: links_of(owner)["busy"]["clicks"] == 3)
    links = links_of(owner)
    assert {code: link["url"].rpartition("/")[2] for code, link in links.items()} == {
        "busy": "busy", "moved": "there", "mine": "here", "dropped": "dropped", "remade": "here",
        "taken": "here", "fresh": "fresh"}
    for code, clicks in {"mine": 2, "fresh": 1, "remade": 0, "taken": 0}.items():
        assert links[code]["clicks"] == history_of(owner, code)["clicks"] == clicks
    assert history_of(owner, "busy")["clicks"] == 2
    assert site.get("/moved").location == "https://example.com/there"


def test_a_copy_is_recognised_and_another_site_is_not(site, owner):
    copy, live, stranger = (YourlsDatabase(site) for _ in range(3))
    for keyword in ["s1", "s2", "s3"]:
        copy.add(keyword, clicks=1)
        live.add(keyword, clicks=2)
    live.sql("UPDATE {p}url SET url = 'https://example.com/new' WHERE keyword = 's3'")
    stranger.add("s1", "https://example.com/stranger", clicks=9)

    copy.run_import(owner)
    live.run_import(owner)
    assert "s1: conflict" in stranger.run_import(owner, check=False).stdout
    assert [(link["url"], link["clicks"]) for link in links_of(owner).values()] == [
        ("https://example.com/s1", 2), ("https://example.com/s2", 2),
        ("https://example.com/new", 2)]


def test_plugins_accounts_and_tokens(site, owner, tmp_path):
    yourls = YourlsDatabase(site, plugins=True)
    yourls.add("hers", user="carol")
    for keyword in ["past", "PAST", "later", "thrice"]:
        yourls.add(keyword, clicks=1)
    yourls.sql("""INSERT INTO {p}expiry VALUES
        ('past', 'clock', NULL, '1600000000', '60', 'https://example.com/over'),
        ('later', 'clock', NULL, '1600000000', '1000000000', 'none'),
        ('thrice', 'click', '3', NULL, NULL, '')""")
    assert "carol owns links in YOURLS and has no account" in yourls.run_import(owner).stdout

    assert site.get("/past").location == "https://example.com/over"
    assert site.get("/PAST").location == "https://example.com/PAST"
    assert links_of(owner)["later"]["expires_at"] == "2052-05-22T14:13:20Z"

    key = tmp_path / "cookie-key"
    key.write_text("a cookie key\n")
    accounts = ["--users", "carol", "--cookie-key-file", str(key)]
    yourls.click("thrice")
    yourls.run_import(owner, *accounts, "--dry-run")
    assert not site.sql("SELECT 1 FROM users WHERE name = 'carol'")
    invite = re.search(r"carol: invite with (\S+)", yourls.run_import(owner, *accounts).stdout)[1]
    assert "carol: it is here already" in yourls.run_import(owner, *accounts).stdout

    assert site.get(invite.removeprefix(site.url)).status == 200
    assert list(links_of(SimpleNamespace(site=site, name="carol"))) == ["hers"]
    assert [site.get("/thrice").status for _ in range(2)] == [302, 404]
    token = hmac.new(b"a cookie key", b"carol", hashlib.sha256).hexdigest()[:10]
    reply = site.get("/yourls-api.php",
                     query={"signature": token, "action": "db-stats", "format": "json"})
    assert reply.json()["db-stats"]["total_links"] == 1


def test_ignore_case_makes_aliases_of_codes_that_do_not_clash(site, owner):
    yourls = YourlsDatabase(site)
    for keyword in ["Sale", "promo", "zZ", "Zz"]:
        yourls.add(keyword)
    for _ in range(2):
        yourls.run_import(owner, "--ignore-case")
    for typed, keyword in {"SALE": "Sale", "Promo": "promo", "zZ": "zZ", "Zz": "Zz"}.items():
        assert site.get(f"/{typed}").location == f"https://example.com/{keyword}"
    assert site.get("/zz").status == 404


def test_a_killed_import_can_be_run_again(site, owner, tmp_path):
    yourls = YourlsDatabase(site)
    yourls.sql("INSERT INTO {p}url (keyword, url, clicks) VALUES " + ",".join(
        f"('k{number:04}', 'https://example.com/{number}', 2)" for number in range(1200)))
    yourls.add("bad", "javascript:alert(1)")
    yourls.click("k0000")
    password = tmp_path / "password"
    password.write_text(PASSWORD + "\n")
    arguments = [*yourls.arguments(owner.name), "--password-file", str(password)]
    kill_midway(site, arguments, "k1100", lambda: owner.get("/links").json()["total"] == 999)

    result = site.cli(*arguments, check=False)
    assert result.returncode == 1 and "bad: url: the scheme javascript:" in result.stdout
    assert "201 imported, 999 skipped, 1 refused" in result.stdout
    assert sum(link["clicks"] for link in links_of(owner).values()) == 2401
    assert history_of(owner, "k0000")["clicks"] == 1


def test_mistakes_name_their_cause(site, owner):
    yourls = YourlsDatabase(site)
    for options, cause in [(["--prefix", "other_"], "no table other_url"),
                           (["--prefix", "a`b"], "prefix: may hold only"),
                           (["--password-file", "/dev/null"], "Access denied"),
                           (["--time-zone", "Mars"], "IANA"), (["--owner", "nobody"], "nobody")]:
        result = yourls.run_import(owner, *options, check=False)
        assert result.returncode == 1 and cause in result.stderr
