"""Erasing links that have ended."""

import pytest

from harness import eventually
from harness.links import all_pages, assert_problem, create_many, in_seconds

pytestmark = pytest.mark.any_server
URL = "https://example.com/"


def traces_of(site, text):
    """The tables that hold `text` anywhere."""
    return [table for table, in site.sql("SHOW TABLES")
            if text in str(site.sql(f"SELECT * FROM {table}"))]


def test_purging_erases_what_ended_and_keeps_the_codes(lab):
    site = lab.site()
    owner, other = site.owner(), site.owner()
    gone = {"url": URL + "traceword", "title": "traceword", "tags": ["old"]}
    create_many(owner, [gone | {"alias": "Deleted"}, gone | {"alias": "used", "max_clicks": 1}])
    site.get("/used", headers={"Referer": "https://traceword.example/"})
    eventually(lambda: owner.get("/links/used/stats").json()["referrers"])
    owner.delete("/links/Deleted")
    create_many(owner, [gone | {"expires_at": in_seconds(2)}] * 120)
    kept = [owner.create(expires_at=in_seconds(999)),
            owner.create(expires_at=in_seconds(2), fallback_url=URL + "over")]
    eventually(lambda: len(all_pages(owner, state="ended")) == 122)

    assert "purging is off" in site.cli("purge", check=False).stderr
    assert site.cli("purge", "--older-than", "1h").stdout == "Purged 0 links.\n"
    assert site.cli("purge", "--older-than", "0").stdout == "Purged 122 links.\n"
    assert traces_of(site, "traceword") == []
    assert [link["code"] for link in all_pages(owner)] == [link["code"] for link in kept[::-1]]
    assert (owner.get("/links").json()["total"], all_pages(owner, state="deleted")) == (2, [])
    assert_problem(owner.post("/links/Deleted/restore"), 404, "purged")
    assert_problem(other.post("/links", json={"url": URL, "alias": "deleted"}), 409)
    assert owner.create(alias="used")["clicks"] == 0


def test_a_link_with_a_fallback_ages_from_its_delete(lab):
    site = lab.site(workers=1)
    owner = site.owner()
    path = "/links/" + owner.create(fallback_url=URL + "over")["code"]
    site.sql("UPDATE links SET expires_at = 1600000000000000")
    assert owner.patch(path, json={"title": "ended years ago"}).json()["state"] == "ended"
    assert site.cli("purge", "--older-than", "1h").stdout == "Purged 0 links.\n"
    assert not site.sql("SELECT 1 FROM link_terms WHERE term = 'e'"), "each purge would lock it"

    owner.delete(path)
    assert site.cli("purge", "--older-than", "1h").stdout == "Purged 0 links.\n"
    assert site.cli("purge", "--older-than", "0").stdout.startswith("Purged 1 link")


def test_workers_purge_by_themselves_and_may_free_the_codes(lab):
    site = lab.site({"links.purge_after": "1s", "links.reuse_purged_codes": True})
    owner, other = site.owner(), site.owner()
    owner.create(URL + "first", alias="Shared")
    owner.delete("/links/Shared")
    assert_problem(other.post("/links", json={"url": URL, "alias": "shared"}), 409)
    eventually(lambda: other.post("/links", json={"url": URL, "alias": "shared"}).status == 201)
    assert site.get("/Shared").location == URL
