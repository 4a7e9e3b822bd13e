"""Making, reading, editing and deleting links."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import eventually
from harness.crowd import race
from harness.links import all_pages, assert_problem, in_seconds, unique

URL = "https://example.com/"
JSON = {"Content-Type": "application/json"}


def test_a_key_is_needed_and_travels_in_either_header(site, owner):
    assert_problem(site.post("/links", json={"url": URL}), 401, "API key")
    assert_problem(site.get("/links"), 401)
    assert_problem(site.get("/links", headers={"Authorization": "Bearer wrong"}), 401)
    assert site.get("/links", headers={"X-Api-Key": owner.key}).json() == {
        "links": [], "next_cursor": None, "total": 0}


def test_json_forms_and_multipart_make_the_same_link(owner):
    fields = {"url": URL + "?a=1&b=%2f+c", "title": "Grüße", "tags": "a, b",
              "expires_at": "2140-01-02T03:04:05+02:00"}
    parts = "".join(f'--json\r\nContent-Disposition: form-data; name="{name}"\r\n\r\n{value}\r\n'
                    for name, value in fields.items()) + "--json--\r\n"
    for reply in (
            owner.post("/links", json=fields | {"tags": ["a", "b"]}),
            owner.post("/links", form=fields | {"alias": ""}),
            owner.post("/links", body=parts,
                       headers={"Content-Type": "multipart/form-data; boundary=json"})):
        assert reply.status == 201, reply
        assert reply.json().items() >= {
            "url": fields["url"], "title": "Grüße", "tags": ["a", "b"], "clicks": 0,
            "expires_at": "2140-01-02T01:04:05Z", "last_clicked_at": None}.items()


def test_json_that_curl_calls_a_form_and_a_chunked_body(owner):
    as_form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert owner.post("/links", body='{"url": "example.com"}', headers=as_form).status == 201
    chunks = iter([b'\xef\xbb\xbf{"url": "example.com/', b"a" * 40000, b'"}'])
    assert owner.post("/links", body=chunks, headers=JSON).status == 201


BAD_BODIES = [
    (b"", "empty"),
    (b'{"url": "https://example.com/"', "JSON"),
    (b'{"url": "https://example.com/"} x', "JSON"),
    (b'{"url": "https://example.com/"}\0', "JSON"),
    (b'{"url": "https://example.com/",}', "JSON"),
    (b'{"url\\u0000x": "https://example.com/"}', "NUL"),
    (b'{"url": "https://example.com/\xff"}', "url: is not valid UTF-8"),
    (b'{"url": "https://example.com/", "title": "\xed\xa0\x80"}', "title: is not valid UTF-8"),
    (b'"https://example.com/"', "object"),
    (b"[" * 100 + b"]" * 100, "nesting"),
]
BAD_FIELDS = [
    ("url", None), ("url", 5), ("url", "javascript:alert(1)"), ("url", URL + "a\r\nb: c"),
    ("url", URL + "\0"), ("title", ["a"]), ("title", "a\nb"), ("title", "a\0b"),
    ("title", "é" * 501), ("tags", "a"), ("tags", [1]), ("tags", ["a,b"]), ("tags", ["a" * 51]),
    ("tags", [str(number) for number in range(31)]), ("colour", "red"),
    ("expires_at", "2020-01-01T00:00:00Z"), ("expires_at", "2140-01-01T00:00:00"),
    ("expires_at", "tomorrow"), ("expires_at", "2140-02-30T00:00:00Z"), ("expires_at", 5),
    *[("alias", alias) for alias in ["a?b=1", "a#b", "a+", "..", " ", "a\n", "a" * 101, "café",
                                     "cafe\u0301", "links", "LINKS", "robots.txt", "-/x", 5]],
    ("max_clicks", 0), ("max_clicks", 1.5), ("max_clicks", "3"), ("max_clicks", 10**30),
    ("disabled", "yes"), ("redirect_status", 303), ("password", ""), ("password", True),
    ("viewers", ["no-such-account"]), ("fallback_url", "javascript:1"), ("length", 4),
    ("domain", "unknown.example"), ("rules", [{"url": URL}]), ("rules", [{"device": "ios"}]),
    ("rules", [{"url": "data:,", "device": "ios"}]), ("rules", [{"url": URL, "device": "tv"}]),
    ("rules", [{"url": URL, "country": "Germany"}]), ("rules", [{"url": URL, "weight": 0}]),
    ("rules", [{"url": URL + "a" * 33000, "weight": 1}] * 2),
]


@pytest.mark.any_server
def test_bad_input_names_its_cause_and_writes_nothing(site, owner):
    for body, cause in BAD_BODIES:
        assert_problem(owner.post("/links", body=body, headers=JSON), 400, cause)
    for name, value in BAD_FIELDS:
        reply = owner.post("/links", json={"url": URL, name: value})
        assert_problem(reply, 400, name + ": ")
        assert reply.json()["field"] == name
    assert_problem(owner.post("/links", body="url=example.com/%00"), 400, "url", "NUL")
    assert_problem(owner.post("/links", body="url=example.com&title=%FF"), 400, "title", "UTF-8")
    assert_problem(owner.post("/links", json={}), 400, "url: is required")
    assert site.sql("SELECT COUNT(*) FROM links WHERE owner_id = %s", owner.id) == [(0,)]


def test_an_oversized_body_is_refused(owner):
    assert_problem(owner.post("/links", json={"url": URL, "title": "a" * (4 << 20)}), 413, "4 MB")
    assert_problem(owner.post("/links", json=[{"url": URL}] * 1001), 413, "1000")
    assert_problem(owner.post("/links", json=[[{}] * 30000]), 413, "30000 objects")
    assert owner.get("/links").json()["total"] == 0


@pytest.mark.any_server
def test_an_edit_changes_only_what_it_names(owner):
    link = owner.create(URL, title="A", tags=["x"], expires_at=in_seconds(999))
    path = f"/links/{link['code']}"
    assert owner.patch(path, json={"title": "B"}).json() == link | {"title": "B"}
    assert_problem(owner.patch(path, json={"title": "C", "url": "javascript:1"}), 400, "url")
    assert_problem(owner.patch(path, json={"alias": "other"}), 400, "alias", "never changes")
    assert owner.get(path).json() == link | {"title": "B"}
    cleared = {"title": None, "expires_at": None}
    assert owner.patch(path, json=cleared | {"tags": None}).json() == link | cleared | {"tags": []}


@pytest.mark.any_server
def test_another_owners_link_is_not_found_even_for_an_admin(owner, admin):
    path = f"/links/{owner.create()['code']}"
    for reply in (admin.get(path), admin.patch(path, json={"title": "x"}), admin.delete(path),
                  admin.post(path + "/restore"), admin.delete(path + "/stats")):
        assert_problem(reply, 404)
    assert owner.get(path).json()["title"] is None


@pytest.mark.any_server
def test_a_deleted_code_stays_with_its_owner(site, owner, other_owner):
    alias = unique("Menu")
    owner.create(URL + "old", alias=alias, title="stale")
    site.get(f"/{alias}")
    assert_problem(owner.post("/links", json={"url": URL, "alias": alias.upper()}), 409, "alias")
    assert owner.delete(f"/links/{alias}").status == 204
    assert owner.delete(f"/links/{alias}").status == 404

    for typed in alias, alias.lower(), alias.upper():
        assert_problem(other_owner.post("/links", json={"url": URL, "alias": typed}), 409)
    for spelling in alias.upper(), alias.lower(), alias:
        assert owner.create(URL + spelling, alias=spelling)["code"] == spelling
        assert all_pages(owner, q="stale") == []
        assert owner.get("/links").json()["total"] == 1
        for typed in alias, alias.lower(), alias.upper():
            assert site.get(f"/{typed}").location == URL + spelling
        eventually(lambda: owner.get(f"/links/{alias}").json()["clicks"] == 3)
        assert owner.delete(f"/links/{alias}").status == 204


@pytest.mark.any_server
def test_an_expired_alias_stays_with_its_owner(site, owner, other_owner):
    alias = unique()
    owner.create(alias=alias, expires_at=in_seconds(1))
    eventually(lambda: site.get(f"/{alias}").status == 404)
    assert_problem(other_owner.post("/links", json={"url": URL, "alias": alias}), 409)
    assert_problem(owner.post("/links", json={"url": URL, "alias": alias}), 409, "edit or delete")
    assert owner.patch(f"/links/{alias}", json={"expires_at": None}).status == 200
    assert site.get(f"/{alias}").status == 302


def test_one_of_a_hundred_racing_creates_gets_the_alias(site, owner):
    alias = unique("Race")
    replies = race(100, lambda number: owner.post(
        "/links", json={"url": f"{URL}{number}", "alias": [alias, alias.upper()][number % 2]}))
    assert Counter(reply.status for reply in replies) == {201: 1, 409: 99}
    winner = next(reply.json() for reply in replies if reply.status == 201)
    assert site.get(f"/{alias}").location == winner["url"]


@pytest.mark.once
def test_ten_thousand_concurrent_creates(owner):
    with ThreadPoolExecutor(64) as pool:
        links = list(pool.map(lambda number: owner.create(f"{URL}{number}"), range(10000)))
    assert {link["code"]: link["url"] for link in all_pages(owner, limit=1000)} == {
        link["code"]: link["url"] for link in links}
    assert len({link["code"] for link in links}) == owner.get("/links").json()["total"] == 10000


@pytest.mark.any_server
def test_an_array_answers_each_item_in_order(site, owner):
    alias = unique()
    reply = owner.post("/links", json=[
        {"url": URL + "1"}, {"url": "javascript:1"}, {"url": URL + "2", "alias": alias},
        {"url": URL, "alias": alias.upper()}, None, {"url": URL, "title": "\0"}])
    results = reply.json()["results"]
    assert reply.status == 200
    assert [result.get("status") for result in results] == [None, 400, None, 409, 400, 400]
    assert site.get("/" + results[0]["code"]).location == URL + "1"
    assert [link["url"] for link in all_pages(owner)] == [URL + "2", URL + "1"]
    assert owner.post("/links", json=[]).json() == {"results": []}


@pytest.mark.any_server
@pytest.mark.parametrize("with_alias", [False, True])
def test_an_idempotency_key_replays_the_first_answer(owner, other_owner, with_alias):
    key = {"Idempotency-Key": "order-1"}
    body = {"url": URL, "alias": unique() if with_alias else None}
    assert_problem(owner.post("/links", json={"url": "javascript:1"}, headers=key), 400, "url")

    replies = race(20, lambda _: owner.post("/links", json=body, headers=key))
    assert {(reply.status, reply.body) for reply in replies} == {(201, replies[0].body)}
    owner.patch("/links/" + replies[0].json()["code"], json={"title": "changed"})
    assert owner.post("/links", json=body, headers=key).body == replies[0].body
    assert_problem(owner.post("/links", json={"url": URL + "b"}, headers=key), 400, "Idempotency")
    assert owner.get("/links").json()["total"] == 1
    assert other_owner.post("/links", json={"url": URL + "b"}, headers=key).status == 201


@pytest.mark.any_server
def test_an_idempotency_key_is_free_after_a_day(site, owner):
    key = {"Idempotency-Key": "old"}
    first = owner.post("/links", json=[{"url": URL}], headers=key)
    assert owner.post("/links", json=[{"url": URL}], headers=key).body == first.body
    site.sql("UPDATE idempotency_keys SET expires_at = expires_at - 86400000000 "
             "WHERE owner_id = %s", owner.id)
    assert owner.post("/links", json=[{"url": URL}], headers=key).body != first.body


@pytest.mark.any_server
def test_racing_requests_for_reuse_get_one_link(owner, other_owner):
    replies = race(12, lambda _: owner.post("/links", json={"url": URL, "reuse": True}))
    assert Counter(reply.status for reply in replies) == {201: 1, 200: 11}
    assert len({reply.json()["code"] for reply in replies}) == 1
    assert owner.get("/links").json()["total"] == 1
    assert other_owner.create(URL, reuse=True)["code"] != replies[0].json()["code"]


@pytest.mark.any_server
def test_reuse_gives_only_a_link_that_does_what_was_asked(owner):
    def reuse(**fields):
        return owner.post("/links", json={"url": URL, "reuse": True, **fields}).json()["code"]

    owner.create(URL, max_clicks=1)
    plain = owner.create(URL)["code"]
    assert reuse() == plain
    assert plain not in (reuse(expires_at=in_seconds(99)), reuse(viewers=[]), reuse(alias=unique()))
    for link in all_pages(owner):
        owner.patch(f"/links/{link['code']}", json={"url": URL + "moved"})
    fresh = reuse()
    owner.delete(f"/links/{fresh}")
    assert len({plain, fresh, reuse()}) == 3

    twins = owner.post("/links", json=[{"url": URL + "twin", "reuse": True}] * 3).json()["results"]
    assert len({link["code"] for link in twins}) == 1


@pytest.mark.any_server
def test_reuse_in_a_long_array_finds_indexed_pending_and_reused_links(site, owner):
    def codes(numbers, **fields):
        items = [{"url": f"{URL}{number}", **fields} for number in numbers]
        return [link["code"] for link in owner.post("/links", json=items).json()["results"]]

    indexed = codes(range(100))
    reused = codes(range(100, 200), reuse=True)
    eventually(lambda: not site.sql("SELECT 1 FROM index_backlog WHERE owner_id = %s", owner.id))
    # As far back in a long backlog, where neither the index nor a list has them.
    site.sql("DELETE FROM link_terms WHERE owner_id = %s AND code IN %s", owner.id, reused)
    pending = codes(range(200, 800))  # enough to keep the indexer waiting
    found = codes(range(999), reuse=True)
    assert found[:800] == indexed + reused + pending
    assert len(set(found)) == owner.get("/links").json()["total"] == 999


@pytest.mark.any_server
def test_reuse_in_an_array_does_not_share_a_refusal(owner, other_owner):
    taken, free = other_owner.create(alias=unique())["code"], unique()
    results = owner.post("/links", json=[
        {"url": URL, "alias": taken}, {"url": URL, "reuse": True}, {"url": URL, "reuse": True},
        {"url": URL, "alias": taken, "reuse": True},
        *[{"url": URL + "b", "alias": free, "reuse": True}] * 2]).json()["results"]
    assert [result.get("status") for result in results] == [409, None, None, 409, None, None]
    assert results[1]["code"] == results[2]["code"]
    replies = race(12, lambda _: owner.post(
        "/links", json={"url": URL + "c", "alias": free + "c", "reuse": True}))
    assert Counter(reply.status for reply in replies) == {201: 1, 200: 11}
    assert owner.get("/links").json()["total"] == 3


def test_an_alias_like_a_path_of_ours_redirects_or_is_refused(site, owner):
    for alias in "api", "admin", "login", "-", "links", "favicon.ico", "yourls-api.php":
        reply = owner.post("/links", json={"url": URL + alias, "alias": alias})
        if reply.status == 201:
            assert site.get(f"/{alias}").location == URL + alias
        else:
            assert_problem(reply, 400, "alias")
