"""Following a short link, through each web server."""

import html

import pytest

from harness import eventually
from harness.links import assert_problem, in_seconds, unique


def test_a_new_link_redirects_and_is_not_cacheable(site, owner):
    link = owner.create("https://example.com/a?b=1#c", title="Launch 🚀")
    assert link["short_url"] == f"{site.url}/{link['code']}"
    assert len(link["code"]) == 7 and link["code"].isalnum()
    assert owner.get(f"/links/{link['code']}").json()["title"] == "Launch 🚀"

    for reply in site.get(f"/{link['code']}?ignored&&=%zz"), site.head(f"/{link['code']}"):
        assert (reply.status, reply.location) == (302, "https://example.com/a?b=1#c")
        assert reply.headers["Cache-Control"] == "no-store"
        assert reply.body == b""


def test_short_urls_ignore_the_host_header(site, owner):
    reply = owner.post("/links", json={"url": "example.com/a"}, headers={"Host": "other.example"})
    assert reply.json()["short_url"].startswith(site.url + "/")
    assert site.get("/" + reply.json()["code"]).location == "https://example.com/a"


@pytest.mark.parametrize("length", [5000, 7979])
def test_a_long_destination_redirects_whole(site, owner, length):
    url = "https://example.com/#" + "a" * length
    assert site.get("/" + owner.create(url)["code"]).location == url


@pytest.mark.parametrize("length", [7980, 20000, 65514])
def test_a_destination_too_long_for_a_header_forwards_by_page(site, owner, length):
    url = "https://example.com/#" + "a" * length
    code = owner.create(url)["code"]
    reply = site.get(f"/{code}")
    assert reply.status == 200 and url in html.unescape(reply.text)
    eventually(lambda: owner.get(f"/links/{code}").json()["clicks"] == 1)


def test_a_destination_over_the_limit_is_refused(owner):
    reply = owner.post("/links", json={"url": "https://example.com/#" + "a" * 65515})
    assert_problem(reply, 400, "url")


def test_an_alias_answers_in_any_case_and_is_shown_as_typed(site, owner):
    alias = unique("Sale2K")
    assert owner.create("https://example.com/sale", alias=alias)["code"] == alias
    for typed in alias, alias.lower(), alias.upper():
        assert site.get(f"/{typed}").location == "https://example.com/sale"
        assert owner.get(f"/links/{typed}").json()["code"] == alias
    eventually(lambda: owner.get(f"/links/{alias}").json()["clicks"] == 3)
    assert [link["code"] for link in owner.get("/links").json()["links"]] == [alias]


def test_a_generated_code_is_exact(site, owner):
    code = owner.create(length=40)["code"]
    assert site.get(f"/{code.swapcase()}").status == 404
    assert site.get(f"/{code.lower()}").status == 404


@pytest.mark.parametrize("mark", [".", "/", ")", ",", ")."])
def test_punctuation_after_a_link_is_dropped(site, owner, mark):
    alias = unique("menu")
    owner.create("https://example.com/menu", alias=alias)
    assert site.get(f"/{alias.upper()}{mark}").location == "https://example.com/menu"


def test_not_found_is_not_cacheable_and_a_create_clears_it(site, owner):
    alias = unique("Soon")
    for typed in alias, alias.lower():
        reply = site.get(f"/{typed}")
        assert (reply.status, reply.headers["Cache-Control"]) == (404, "no-store")
    owner.create("https://example.com/soon", alias=alias)
    for typed in alias, alias.lower():
        assert site.get(f"/{typed}").location == "https://example.com/soon"


@pytest.mark.parametrize("path",
                         ["/%FF", "/a%20b", "/aaaaaaaaa" * 300, "/-/nothing", "/-%2Fx/y"])
def test_a_path_that_no_link_can_have_is_not_found(site, path):
    assert site.get(path).status in (400, 404)  # lighttpd refuses some by itself


def test_not_found_is_json_for_a_client_that_asks(site):
    assert_problem(site.get(f"/{unique()}", headers={"Accept": "application/json"}), 404)


def test_every_change_shows_on_the_next_request(site, owner):
    code = owner.create("https://example.com/0")["code"]
    for number in range(1, 20):
        url = f"https://example.com/{number}"
        assert owner.patch(f"/links/{code}", json={"url": url}).json()["url"] == url
        assert [site.get(f"/{code}").location for _ in range(3)] == [url] * 3
    assert owner.delete(f"/links/{code}").status == 204
    assert site.get(f"/{code}").status == 404
    assert owner.post(f"/links/{code}/restore").status == 200
    assert site.get(f"/{code}").location == url


@pytest.mark.any_server
def test_a_cached_link_expires_by_itself(site, owner):
    code = owner.create(expires_at=in_seconds(2))["code"]
    assert site.get(f"/{code}").status == 302
    eventually(lambda: owner.get(f"/links/{code}").json()["state"] == "ended")
    assert site.get(f"/{code}").status == 404


def test_other_methods_are_refused(site, owner):
    code = owner.create()["code"]
    for method in "POST", "DELETE", "PUT":
        reply = site.request(method, f"/{code}", body="")
        assert (reply.status, reply.headers["Allow"]) == (405, "GET, HEAD")
    assert owner.request("PUT", f"/links/{code}", body="").headers["Allow"] == (
        "GET, HEAD, PATCH, DELETE")


def test_a_sub_directory_install(lab):
    site = lab.site(path="/tools/go")
    link = site.owner().create("https://example.com/a", alias="k1")
    assert link["short_url"] == f"{site.origin}/tools/go/k1"
    assert site.get("/k1").location == "https://example.com/a"
    assert site.get(f"{site.origin}/tools/gok1").status == 404
    assert "Disallow: /tools/go/-/" in site.get("/robots.txt").text
