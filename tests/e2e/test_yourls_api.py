"""yourls-api.php, as the clients of YOURLS use it."""

import hashlib
import hmac
import json
import re
import secrets
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness import eventually
from harness.crowd import race
from harness.waiting import waits_for_a_table
from harness.yourls_database import YourlsDatabase

API = "/yourls-api.php"
DATE = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d")
any_server = pytest.mark.any_server


def call(owner, action, **parameters):
    form = {"action": action, "format": "json", "signature": owner.key} | parameters
    return owner.site.post(API, form={name: value for name, value in form.items()
                                      if value is not None})


def shorten(owner, url, **parameters):
    reply = call(owner, "shorturl", url=url, **parameters)
    assert reply.json()["status"] == "success", reply
    return reply.json()["url"]["keyword"]


def fresh_keyword():
    return "K-" + secrets.token_hex(4)


def test_shorturl_makes_a_link_of_the_keys_owner(site, owner):
    keyword, url = fresh_keyword(), "https://example.com/a?b=%2F&c"
    reply = call(owner, "shorturl", url=url, keyword=keyword, title=" Café\n  🚀 ")
    assert (reply.status, reply.headers["Content-Type"]) == (200, "application/json; charset=utf-8")
    assert rb"https:\/\/example.com" in reply.body and rb"Caf\u00e9 \ud83d\ude80" in reply.body

    native = owner.get(f"/links/{keyword}").json()
    assert reply.json() == {
        "status": "success", "code": "", "message": f"{url} added to database", "errorCode": "",
        "statusCode": "200", "title": "Café 🚀", "shorturl": f"{site.url}/{keyword}",
        "url": {"keyword": keyword, "url": url, "title": "Café 🚀", "ip": "",
                "date": native["created_at"][:19].replace("T", " ")}}
    assert site.get(f"/{keyword}").location == url


@any_server
def test_a_repeated_url_answers_200_with_the_owners_link(site, owner, other_owner):
    url = "https://example.com/" + "long/" * 20
    keyword = shorten(owner, url, keyword=fresh_keyword())
    for wanted in None, "0", keyword, fresh_keyword():
        reply = call(owner, "shorturl", url=url, keyword=wanted)
        answer = reply.json()
        assert (reply.status, answer["statusCode"], answer["errorCode"]) == (200, "200", "")
        assert (answer["status"], answer["code"]) == ("fail", "error:url")
        assert (answer["shorturl"], answer["url"]["clicks"]) == (f"{site.url}/{keyword}", 0)
        assert answer["message"] == (f"{url[:55]}[...] already exists in database"
                                     f" (short URL: {site.url[len('http://'):]}/{keyword})")
    assert call(owner, "shorturl", url=url, format="simple").text == f"{site.url}/{keyword}"
    assert shorten(other_owner, url) != keyword


@any_server
def test_a_guarded_or_ended_link_is_no_answer_to_a_repeat(owner):
    url = "https://example.com/guarded"
    guarded = [owner.create(url, **fields)["code"]
               for fields in ({"max_clicks": 1}, {"viewers": [owner.name]}, {"disabled": True})]
    assert shorten(owner, url) not in guarded


@any_server
def test_racing_repeats_share_one_link(owner):
    with ThreadPoolExecutor(12) as pool:
        replies = list(pool.map(lambda _: call(owner, "shorturl", url="https://example.com/race"),
                                range(12)))
    assert len({reply.json()["shorturl"] for reply in replies}) == 1
    assert owner.get("/links").json()["total"] == 1


@any_server
def test_calls_that_share_a_commit_each_get_their_own_answer(owner, other_owner):
    url = "https://example.com/crowd/"
    oldest = owner.create(url + "old")["code"]
    owner.create(url + "old")
    taken = other_owner.create(alias=fresh_keyword())["code"]
    cases = [
        (owner, {"url": url + "old", "keyword": "not a keyword"}, 200),
        (owner, {"url": url + "old"}, 200),
        (owner, {"url": url + "new"}, 200),
        (owner, {"url": url + "new", "keyword": None}, 200),
        (other_owner, {"url": url + "new"}, 200),
        (owner, {"url": url + "refused", "keyword": taken}, 400),
        (owner, {"url": url + "refused", "signature": "wrong"}, 403),
        (owner, {"url": url + "refused", "timestamp": "1"}, 403),
    ] * 5
    replies = race(len(cases), lambda n: call(cases[n][0], "shorturl", **cases[n][1]))

    assert [reply.status for reply in replies] == [status for _, _, status in cases]
    codes = {(caller, asked["url"], reply.json()["url"]["keyword"])
             for (caller, asked, status), reply in zip(cases, replies) if status == 200}
    assert len(codes) == 3 and (owner, url + "old", oldest) in codes
    for caller, destination, code in codes:
        assert caller.get(f"/links/{code}").json()["url"] == destination
    assert [each.get("/links").json()["total"] for each in (owner, other_owner)] == [3, 2]


@any_server
def test_a_repeat_keeps_nobody_from_the_keyword_that_it_names(owner, other_owner):
    url = "https://example.com/again"
    shorten(owner, url)
    keywords = [fresh_keyword() for _ in range(20)]
    replies = race(40, lambda n: call(owner, "shorturl", url=url, keyword=keywords[n // 2]) if n % 2
                   else call(other_owner, "shorturl", url=f"{url}{n}", keyword=keywords[n // 2]))
    assert [reply.json()["code"] for reply in replies] == ["", "error:url"] * 20


@any_server
def test_no_other_action_holds_up_the_creates(lab):
    site = lab.site(workers=1)
    owner = site.owner()
    with site.connect_sql() as blocker, ThreadPoolExecutor() as pool:
        blocker.cursor().execute("LOCK TABLES link_totals WRITE")
        listing = pool.submit(site.post, API + "?action=shorturl",
                              form={"action": "stats", "filter": "top", "limit": 5,
                                    "signature": owner.key})
        eventually(lambda: waits_for_a_table(site))
        assert shorten(owner, "https://example.com/meanwhile") and not listing.done()
        blocker.cursor().execute("UNLOCK TABLES")
        assert listing.result().status == 200


@any_server
def test_repeats_follow_the_settings(lab):
    owner = lab.site({"yourls.unique_urls": False, "yourls.duplicate_status": 409,
                      "limits.max_links": 3}, path="/go", workers=1).owner()
    first = shorten(owner, "https://example.com/", source="plugin")
    reply = call(owner, "shorturl", url="https://example.com/", source="plugin")
    assert (reply.status, reply.json()["url"]["keyword"]) == (409, first)
    assert len({first, *(shorten(owner, "https://example.com/") for _ in range(2))}) == 3

    over_quota = call(owner, "shorturl", url="https://example.com/")
    assert over_quota.status == owner.post("/links", json={"url": "example.com"}).status >= 400
    assert over_quota.json()["status"] == "fail"
    assert call(owner, "expand", shorturl=f"{owner.site.url}/{first}").status == 200
    assert call(owner, "expand", shorturl=f"{owner.site.origin}/{first}").status == 404


@any_server
def test_refusals_have_yourls_codes_and_write_nothing(site, owner, other_owner):
    taken = shorten(other_owner, "https://example.com/taken", keyword=fresh_keyword())
    for parameters, code, message in [
        ({}, "error:nourl", "Missing or malformed URL"),
        ({"url": "javascript:alert(1)"}, "error:nourl", "url: the scheme javascript: is not"),
        ({"url": f"{site.url}/{taken}"}, "error:noloop", "URL is a short URL"),
        ({"url": "example.com", "keyword": taken}, "error:keyword", f"Short URL {taken} already"),
        ({"url": "example.com", "keyword": "links"}, "error:keyword", ""),
        ({"url": "example.com", "keyword": "a b"}, "error:keyword", "keyword: "),
        ({"url": "example.com", "title": "a" * 501}, "error:refused", "title: "),
    ]:
        reply = call(owner, "shorturl", **parameters)
        answer = reply.json()
        assert (reply.status, answer["errorCode"], answer["statusCode"]) == (400, "400", "400")
        assert (answer["status"], answer["code"]) == ("fail", code)
        assert answer["message"].startswith(message)
        assert call(owner, "shorturl", format="simple", **parameters).text == ""
    assert owner.get("/links").json()["links"] == []


@any_server
def test_formats(owner):
    title = "<b> & \"é\" \uffff"
    keyword = shorten(owner, "https://example.com/?a&b", title=title)

    def expand(**parameters):
        reply = call(owner, "expand", shorturl=keyword, **parameters)
        return reply.headers["Content-Type"].removesuffix("; charset=utf-8"), reply.text

    fields = json.loads(expand()[1])
    assert fields == {"keyword": keyword, "shorturl": f"{owner.site.url}/{keyword}", "title": title,
                      "longurl": "https://example.com/?a&b", "message": "success",
                      "statusCode": "200"}
    assert expand(format="simple") == expand(format="yaml") == ("text/plain", fields["longurl"])

    kind, text = expand(format=None, callback="\x01</root>")
    root = ElementTree.fromstring(text)
    assert (kind, root.tag) == ("application/xml", "root")
    assert {child.tag: child.text for child in root} == \
        fields | {"title": "<b> & \"é\" \ufffd", "callback": "\ufffd</root>"}

    for name in "callback", "jsonp":
        kind, text = expand(format="jsonp", **{name: "$.done[1]"})
        assert (kind, text[:10], text[-1]) == ("application/javascript", "$.done[1](", ")")
        assert json.loads(text[10:-1]) == fields | {"callback": "$.done[1]"}


@any_server
def test_a_script_is_no_callback(owner):
    for callback in "alert(1);a", "a\\u0028", "<b>", "a" * 201:
        reply = call(owner, "shorturl", url="example.com", format="jsonp", callback=callback)
        assert (reply.status, reply.json()["error"]) == (400, "Invalid callback parameter")
    assert owner.get("/links").json()["links"] == []


def test_query_form_and_multipart_mix_and_the_body_wins(site, owner):
    fields = {"signature": owner.key, "format": "simple", "url": "https://example.com/é"}
    body = "".join(f'--b\r\nContent-Disposition: form-data; name="{name}"\r\n\r\n{value}\r\n'
                   for name, value in fields.items()) + "--b--\r\n"
    reply = site.post(API, query={"action": "shorturl", "format": "xml", "url": "example.org"},
                      body=body, headers={"Content-Type": "multipart/form-data; boundary=b"})
    assert site.get(reply.text).location == "https://example.com/%C3%A9"


def test_ways_to_log_in_and_their_secrets_stay_out_of_logs(site, owner):
    def get(client=site, **parameters):
        return client.get(API, query={"action": "db-stats", "format": "json", **parameters})

    login = {"username": owner.name, "password": owner.password}
    assert get(signature=owner.key).status == get(**login).status == get(owner).status == 200
    for parameters, message in [
        ({}, "Please log in"),
        ({"signature": "0123456789"}, "Please log in"),
        ({"signature": owner.key, "timestamp": "1"}, "Please log in"),
        ({"signature": owner.key, "timestamp": ""}, "Please log in"),
        ({"username": owner.name, "password": "wrong"}, "Invalid username or password"),
        ({"signature": "0123456789", **login}, "Invalid username or password"),
    ]:
        reply = get(**parameters)
        assert (reply.status, reply.json()) == \
            (403, {"message": message, "errorCode": "403", "callback": ""})
    assert "Set-Cookie" not in get(**login).headers
    assert owner.key not in site.logs() and "horse" not in site.logs()


@any_server
def test_old_tokens_of_every_version_work_plain_and_time_limited(site, owner, tmp_path):
    cookie_key, name = b"an old cookie key", owner.name.encode()
    (tmp_path / "key").write_bytes(cookie_key)
    YourlsDatabase(site).run_import(owner, "--users", owner.name,
                                    "--cookie-key-file", str(tmp_path / "key"))
    tokens = [hashlib.md5(name + cookie_key).hexdigest()[:10],
              hmac.new(cookie_key, name, "sha256").hexdigest()[:10],
              hmac.new(cookie_key, b"api:" + name, "sha256").hexdigest()[:32]]

    def status(token, algorithm, age=0, pattern="{time}{token}", **parameters):
        moment = int(time.time()) - age
        signature = hashlib.new(algorithm, pattern.format(time=moment, token=token).encode())
        return call(owner, "db-stats", signature=signature.hexdigest(), timestamp=moment,
                    **parameters).status

    for token in tokens:
        keyword = shorten(owner, f"https://example.com/{token}", signature=token)
        assert owner.get(f"/links/{keyword}").status == 200
        assert status(token, "md5") == status(token, "sha256", pattern="{token}{time}") == 200
        assert status(token, "sha512", age=43_000, hash="sha512") == 200
        assert status(token, "md5", age=43_300) == status(token, "md5", hash="sha256") == 403


@any_server
def test_a_read_only_key_changes_nothing(site, owner):
    keyword = shorten(owner, "https://example.com/")
    key = site.cli("key", "add", owner.name, "--read-only").stdout.strip()
    fields = {"signature": key, "shorturl": keyword, "url": "example.org", "oldshorturl": keyword,
              "newshorturl": fresh_keyword()}
    for action in "shorturl", "update", "delete", "change_keyword":
        assert call(owner, action, **fields).status == 403
    assert call(owner, "expand", **fields).json()["longurl"] == "https://example.com/"
    assert owner.get("/links").json()["total"] == 1


@any_server
def test_another_owners_link_is_not_found(site, owner, other_owner):
    keyword = shorten(owner, "https://example.com/mine")
    for action in "expand", "url-stats", "update", "delete", "change_keyword":
        reply = call(other_owner, action, shorturl=keyword, url="example.org", oldshorturl=keyword,
                     newshorturl=fresh_keyword())
        assert reply.status == 404 and "mine" not in reply.text
    assert call(other_owner, "geturl", url="https://example.com/mine").json()["keyword"] == ""
    assert call(other_owner, "stats", limit=10).json() == {
        "stats": {"total_links": 0, "total_clicks": 0}, "statusCode": "200", "message": "success"}
    assert site.get(f"/{keyword}").location == "https://example.com/mine"


@any_server
def test_stats(site, owner):
    middle, top, bottom = (shorten(owner, f"https://example.com/{name}") for name in "abc")
    for keyword in top, top, middle:
        site.get(f"/{keyword}")

    def listed(**parameters):
        links = call(owner, "stats", **parameters).json().get("links", {})
        assert list(links) == [f"link_{number + 1}" for number in range(len(links))]
        return [link["shorturl"].rpartition("/")[2] for link in links.values()]

    eventually(lambda: call(owner, "db-stats").json()["db-stats"] ==
               {"total_links": 3, "total_clicks": 3})
    eventually(lambda: listed(limit=10 ** 30) == [top, middle, bottom])
    assert listed(filter="bottom", limit=2) == [bottom, middle]
    assert listed(filter="last", limit=2, start=1) == [top, middle]
    assert sorted(listed(filter="rand", limit=5)) == sorted([top, middle, bottom])
    assert len({listed(filter="random", limit=1)[0] for _ in range(30)}) > 1
    assert listed() == listed(limit=-1) == listed(limit=5, start=3) == []
    assert call(owner, "stats", limit=1, start=100_001).status == 400

    link = call(owner, "url-stats", shorturl=f"{site.url}/{top}").json()["link"]
    assert DATE.fullmatch(link.pop("timestamp"))
    assert link == {"shorturl": f"{site.url}/{top}", "url": "https://example.com/b", "title": "",
                    "ip": "", "clicks": 2}


@any_server
def test_stats_pages_past_a_thousand_links(owner):
    urls = [f"https://example.com/{number}" for number in range(1010)]
    for batch in urls[:1000], urls[1000:]:
        owner.post("/links", json=[{"url": url} for url in batch])
    pages = [call(owner, "stats", filter="last", start=start, limit=1005).json()["links"]
             for start in (0, 1005)]
    assert sorted(link["url"] for page in pages for link in page.values()) == sorted(urls)


@any_server
def test_what_is_unknown(owner):
    assert call(owner, "expand", shorturl="nope").json() == \
        {"keyword": "nope", "message": "Error: short URL not found", "errorCode": "404"}
    for name in "", "https://other.example/a", "http://[", f"{owner.site.url}/%ff", "-/a/b":
        assert call(owner, "url-stats", shorturl=name).json() == \
            {"statusCode": "404", "message": "Error: short URL not found"}
    reply = call(owner, "dance")
    assert (reply.status, reply.json()["errorCode"]) == (400, "400")


@any_server
def test_plugin_actions(site, owner):
    def outcome(action, **parameters):
        reply = call(owner, action, **parameters)
        assert reply.json()["statusCode"] == reply.status
        return reply.status, reply.json()["message"]

    old, new = shorten(owner, "https://example.com/1", title="Kept"), fresh_keyword()
    assert call(owner, "geturl", url="example.com/1").json()["keyword"] == old
    assert site.get(f"/{old}").location == "https://example.com/1"

    assert outcome("update", shorturl=old, url="https://example.com/2") == (200, "success: updated")
    assert site.get(f"/{old}").location == "https://example.com/2"
    assert outcome("update", shorturl=old, url="data:,a")[0] == 400
    assert outcome("update", shorturl=old) == outcome("delete") == (400, "error: missing param")
    assert outcome("geturl", url="https://example.com/1") == (500, "error: not found")

    assert outcome("change_keyword", url="https://example.com/2", newshorturl=new)[0] == 200
    assert outcome("change_keyword", oldshorturl=old, newshorturl=new)[0] == 409
    assert owner.get(f"/links/{new}").json()["title"] == "Kept"
    every = call(owner, "geturl", url="https://example.com/2", exactly_one="false").json()
    assert json.loads(every["keyword"]) == [old, new]

    assert outcome("delete", shorturl=f"{site.url}/{old}") == (200, "success: deleted")
    assert outcome("delete", shorturl=old) == (404, "error: not found")
    assert (site.get(f"/{old}").status, site.get(f"/{new}").status) == (404, 302)


def run_client(name, owner):
    command = ["node", Path(__file__).with_name("yourls_clients.js"), name, owner.site.url,
               owner.key, owner.name, owner.password]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert result.returncode == 0 and result.stdout, result.stderr
    return json.loads(result.stdout)


def test_the_node_yourls_client(site, owner):
    results = run_client("node-yourls", owner)
    url = "https://example.com/node?a=1&b=%2F"
    assert site.get(results["shorten"]["shorturl"]).location == url
    assert results["again"]["shorturl"] == results["shorten"]["shorturl"]
    assert results["vanity"]["shorturl"] == f"{site.url}/from-node"
    assert (results["expand"]["longurl"], results["expand"]["title"]) == (url, "Café 🚀")
    assert results["urlstats"]["link"]["clicks"] == 0
    assert results["stats"]["links"]["link_2"]["url"] == url
    assert results["dbstats"]["db-stats"]["total_links"] == 2


def test_the_yourls_api_client_from_another_origin(site, owner):
    modes = run_client("yourls-api", owner)
    assert list(modes) == ["jsonp", "get", "post"]
    for count, (mode, results) in enumerate(modes.items(), 1):
        url = f"https://example.com/{mode}"
        assert results["shorten"]["shorturl"] == f"{site.url}/by-{mode}"
        assert results["expand"]["longurl"] == url
        assert results["urlstats"]["title"] == mode
        assert [link["url"] for link in results["stats"]["links"]] == [url]
        assert results["dbstats"]["total_links"] == count
        assert results["version"] == {"version": "1.10.4", "db_version": "507"}
