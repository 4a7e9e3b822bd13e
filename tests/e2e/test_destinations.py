"""Destinations reach the visitor as they were given, through the real web server."""

import html
import select
import socket

import pytest


@pytest.fixture(scope="module")
def owner(site):
    return site.owner()


@pytest.mark.parametrize("given, location", [
    ("https://example.com/r?m=a%2Bb%40example.org&k=x%2fy%26z", None),
    ("https://example.com/a+b?q=c+d%20e", None),
    ("https://example.com/?f[size][]=9", None),
    ("https://example.com/a/../b//c?#", None),
    ("mailto:a@example.com", None),
    ("tel:+15550100", None),
    pytest.param("https://example.com/#" + "a" * 5000, None, id="5000 bytes"),
    ("https://bücher.example/é", "https://xn--bcher-kva.example/%C3%A9"),
    ("  https://example.com/a \n", "https://example.com/a"),
    ("example.com/a", "https://example.com/a"),
])
def test_the_location_is_what_was_given(site, owner, given, location):
    reply = site.get("/" + owner.create(given)["code"])
    assert (reply.status, reply.location) == (302, location or given)


def test_a_destination_too_long_for_a_header_is_forwarded_by_a_page(site, owner):
    for size in 20_000, 65_535:
        url = "https://example.com/?a&b#".ljust(size, "a")
        reply = site.get("/" + owner.create(url)["code"])
        assert reply.status == 200
        assert url in html.unescape(reply.text)
    reply = owner.post("/links", json={"url": url + "a"})
    assert (reply.status, reply.json()["detail"]) == (400, "url: is longer than 65,535 bytes")


@pytest.mark.any_server
def test_a_destination_is_never_fetched(site, owner):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/"
        code = owner.create(url)["code"]
        assert site.get(f"/{code}").location == url
        assert url in site.get(f"/{code}+").text
        assert select.select([silent], [], [], 0.3)[0] == []


def test_a_visitors_query_is_forwarded_untouched(site, owner):
    code = owner.create("https://example.com/?a=1#top", forward_query=True)["code"]
    assert site.get(f"/{code}?my%20key=2&b.c=3").location == \
        "https://example.com/?a=1&my%20key=2&b.c=3#top"


@pytest.mark.any_server
def test_every_destination_of_a_link_is_checked_on_create_and_edit(site, owner):
    code = owner.create()["code"]
    for url in f"{site.url}/not-made-yet", "/b", "javascript:alert(1)", "https://a.example/\r\nb":
        for field, value in [("url", url), ("fallback_url", url),
                             ("rules", [{"url": url, "device": "ios"}])]:
            for reply in (owner.post("/links", json={"url": "https://example.com/", field: value}),
                          owner.patch(f"/links/{code}", json={field: value})):
                assert reply.status == 400, (field, url)
                assert reply.json()["detail"].startswith(field)
    assert site.get(f"/{code}").location == "https://example.com/"


@pytest.mark.any_server
def test_only_short_links_count_as_loops(lab):
    site = lab.site({"links.schemes": "http, https, ftp, javascript"}, path="/tools/go", workers=1)
    site.cli("domain", "add", "xn--bcher-kva.example")
    owner = site.owner()

    def status(url):
        return owner.post("/links", json={"url": url}).status

    assert status(f"{site.origin}/blog/../tools/go/a") == 400
    assert status("http://BÜCHER.example./tools/go/a") == 400
    assert status(f"{site.origin}/blog/a") == 201
    assert status("https://bücher.example:8443/tools/go/a") == 201
    assert status("ftp://files.example/a") == 201
    assert status("mailto:a@example.com") == 400
    assert status("javascript:alert(1)") == 400
