"""Listing, searching and filtering "my links"."""

import pytest

from harness import eventually
from harness.links import all_pages, assert_problem, create_many, in_seconds, unique

pytestmark = pytest.mark.any_server
URL = "https://example.com/"


def codes(links):
    return [link["code"] for link in links]


def wait_for_the_index(site, owner):
    eventually(lambda: not site.sql("SELECT 1 FROM index_backlog WHERE owner_id = %s", owner.id),
               timeout=60)


def test_pages_are_newest_first_and_survive_changes(owner, other_owner):
    other_owner.create()
    made = codes(create_many(owner, [{"url": f"{URL}{number}"} for number in range(9)]))[::-1]
    first = owner.get("/links?limit=4").json()
    assert (codes(first["links"]), first["total"]) == (made[:4], 9)

    owner.create()
    owner.delete(f"/links/{made[3]}")
    owner.delete(f"/links/{made[4]}")
    last = owner.get("/links", query={"limit": 4, "cursor": first["next_cursor"]}).json()
    assert (codes(last["links"]), last["next_cursor"], last["total"]) == (made[5:], None, 8)


def test_links_of_one_moment_are_each_listed_once(site, owner):
    made = create_many(owner, [{"url": URL}] * 7)
    wait_for_the_index(site, owner)
    site.sql("UPDATE links SET created_at = 5 WHERE owner_id = %s", owner.id)
    assert codes(all_pages(owner, limit=2)) == sorted(codes(made), reverse=True)


def test_a_bad_query_names_the_field(owner):
    create_many(owner, [{"url": URL}] * 2)
    by_time = owner.get("/links?limit=1").json()["next_cursor"]
    for query in ("limit=0", "limit=1001", "limit=x", "sort=size", "state=odd", "cursor=%21",
                  "cursor=YWJj", f"cursor={by_time}&sort=clicks", "q=%FF", "q=" + "a" * 2001):
        assert_problem(owner.get(f"/links?{query}"), 400, query.split("=")[0] + ": ")


def test_search_matches_the_starts_of_words(site, owner, other_owner):
    other_owner.create(title="Straße")
    menu = owner.create("https://shop.example/caf%C3%A9?utm=x", alias=unique("Winter-Menu"))
    report = owner.create("http://example.org/2026", title="Annual STRASSE report, Ελλάδα")
    expected = {
        "winter": [menu], "MEN": [menu], "café": [menu], "cafe\u0301": [menu], "shop.exa": [menu],
        menu["short_url"]: [menu], menu["url"]: [menu], "straße": [report], "ελλ": [report],
        "rep ann": [report], "2026": [report], "example": [report, menu], "http": [report, menu],
        "https": [menu], "eport": [], "annual shop": [], "%": [], "_": [], "' UNION 1 --": []}

    for _ in "from the backlog", "from the index":
        for query, links in expected.items():
            assert codes(all_pages(owner, q=query)) == codes(links), query
        wait_for_the_index(site, owner)
    assert owner.get("/links?q=annual").json()["total"] is None

    owner.patch(f"/links/{report['code']}", json={"title": "Quarterly"})
    assert (len(all_pages(owner, q="annual")), len(all_pages(owner, q="quart"))) == (0, 1)
    owner.delete(f"/links/{report['code']}")
    assert all_pages(owner, q="quart") == []
    wait_for_the_index(site, owner)
    assert site.sql("SELECT term FROM link_terms WHERE owner_id = %s AND code = %s",
                    owner.id, report["code"]) == []


def test_a_pasted_short_url_of_an_extra_domain_is_found(site, admin):
    host = unique() + ".example"
    site.cli("domain", "add", host)
    link = admin.create(domain=host)
    assert all_pages(admin, q=link["short_url"]) == [link]


def test_every_search_plan_agrees_with_a_scan(site, owner):
    links = create_many(owner, [
        {"url": f"{URL}item{number}", "title": f"kind_{'abc'[number % 3]} shade{number % 5}",
         "tags": ["even"] * (number % 2 == 0)} for number in range(1200)])[::-1]
    wait_for_the_index(site, owner)
    for link in links[5:400:40]:
        site.get(f"/{link['code']}")
    eventually(lambda: owner.get(f"/links/{links[365]['code']}").json()["clicks"] == 1)
    by_clicks = links[5:400:40] + [link for link in links if link not in links[5:400:40]]

    for query in "item119", "item", "item1", "shade", "shade3 kind", "kind item77":
        for tag in "", "EVEN":
            for sort, ordered in ("created", links), ("clicks", by_clicks):
                expected = [
                    link for link in ordered if (link["tags"] or not tag) and all(
                        word in link["url"] + link["title"] for word in query.split())]
                found = all_pages(owner, q=query, tag=tag, sort=sort, limit=333)
                assert codes(found) == codes(expected), (query, tag, sort)


def test_a_prefix_of_many_rare_and_common_words_misses_none(site, owner):
    """Its rare words are read and its common ones walked, until there are too many of either."""
    def title(number):
        return (f"ab{'cdefghijklmnopqrstuv'[number % 20]} ax{'mn'[number % 2]} "
                f"ax{'lmn'[number % 3]}{number}")

    links = create_many(owner, [{"url": "mailto:me@1.example", "title": title(number),
                                 "alias": unique("0") + str(number)}
                                for number in range(4400)])[::-1]
    wait_for_the_index(site, owner)
    for query in "ab", "ax", "axm", "axm1", "abc axn", "abd axm2 me":
        expected = [link for link in links if all(
            f" {word}" in f" me {link['title']}" for word in query.split())]
        assert codes(all_pages(owner, q=query, limit=900)) == codes(expected), query


def test_a_long_backlog_is_indexed_whole(site, owner):
    """It is long enough for two threads, which part among links of one moment."""
    site.sql("INSERT INTO links (code, owner_id, url, created_at) "
             "WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 94) "
             "SELECT CONCAT(%s, a.i, '-', b.i), %s, 'https://tie.example/', 1000 + a.i DIV 50 "
             "FROM n a, n b", unique(), owner.id)
    site.sql("INSERT INTO index_backlog SELECT owner_id, created_at, code, 0 FROM links "
             "WHERE owner_id = %s", owner.id)
    wait_for_the_index(site, owner)
    assert len(set(codes(all_pages(owner, q="tie", limit=1000)))) == 95 * 95


def test_tags_filter_and_are_counted(owner):
    both = owner.create(tags=["News", " news ", "2027"])
    one = owner.create(tags=["NEWS"])
    owner.create(tags=["newsletter"])
    assert both["tags"] == ["News", "2027"]
    page = owner.get("/links?tag=news").json()
    assert (codes(page["links"]), page["total"]) == (codes([one, both]), 2)

    owner.patch(f"/links/{both['code']}", json={"tags": ["2027"]})
    owner.delete(f"/links/{one['code']}")
    assert owner.get("/links?tag=news").json() == {"links": [], "next_cursor": None, "total": 0}
    assert owner.get("/links?tag=2027").json()["total"] == 1


def test_sorting_by_clicks_includes_the_unclicked(site, owner):
    never, twice, once, newest = codes(create_many(owner, [{"url": URL}] * 4))
    assert codes(all_pages(owner, sort="clicks")) == [newest, once, twice, never]
    for code in twice, once, twice:
        site.get(f"/{code}")
    eventually(lambda: codes(all_pages(owner, sort="clicks", limit=1)) == [
        twice, once, newest, never])


def test_states_filter(site, owner):
    made = {"active": owner.create(expires_at=in_seconds(999)),
            "scheduled": owner.create(starts_at=in_seconds(999)),
            "ended": owner.create(max_clicks=1), "disabled": owner.create(disabled=True),
            "banned": owner.create(), "deleted": owner.create()}
    site.get("/" + made["ended"]["code"])
    site.cli("link", "ban", made["banned"]["code"])
    owner.delete("/links/" + made["deleted"]["code"])
    for state, link in made.items():
        assert codes(all_pages(owner, state=state)) == [link["code"]], state
    assert len(all_pages(owner)) == 5


def test_a_blank_tag_does_not_filter(owner):
    owner.create()
    page = owner.get("/links", query={"tag": " "}).json()
    assert len(page["links"]) == page["total"] == 1
