"""linklet export, and restoring what it wrote."""

import csv
import io
import json

import pytest

from harness import eventually
from harness.imports import export, import_text, links_of

pytestmark = pytest.mark.any_server

TITLES = ["=1+1", "'=quoted", "'plain", "+a", "-b", "@c", 'say "hi", twice; ok', "Launch 🚀"]


@pytest.fixture(scope="module")
def author(module_lab):
    site = module_lab.site()
    owner = site.owner("author")
    site.owner("reader")
    for title in TITLES:
        owner.create("https://example.com/?q=a%2Bb,c", title=title, tags=["=t", "a|b"])
    owner.create(alias="Poster", tags=["Print", "q1"], expires_at="2040-01-02T03:04:05.5Z")
    owner.create(alias="-007")
    owner.create(alias="guarded", password="open sesame", fallback_url="https://example.com/over",
                 starts_at="2020-01-01T00:00:00Z", forward_query=True, redirect_status=307,
                 rules=[{"url": "https://example.com/ios", "device": "ios"}])
    owner.create(alias="private", viewers=["reader"], disabled=True)
    owner.create(alias="once", max_clicks=1)
    owner.create(alias="gone")
    owner.delete("/links/gone")
    owner.patch("/links/Poster", json={"title": "Edited"})
    import_text(owner, "code,url,clicks\na/b.é,ftp://example.com/a,5\n")
    import_text(owner, '{"code": "x", "domain": "other.example", "url": "example.com"}',
                kind="jsonl")
    site.get("/once")
    site.get("/poster", headers={"Referer": "https://news.example/a"})
    site.get("/poster", headers={"User-Agent": "Twitterbot/1.0"})

    def is_settled():
        links = links_of(owner)
        assert links["once"]["clicks"] == links["Poster"]["bot_clicks"] == 1
        assert links["once"]["history"] and links["Poster"]["history"][-1]["bot_clicks"]
    eventually(is_settled, timeout=70)
    return owner


@pytest.mark.parametrize("kind", ["csv", "jsonl"])
def test_export_import_and_export_again_gives_the_same_file(author, lab, kind):
    options = ["--with-deleted"] * (kind == "jsonl")
    first = export(author, kind, *options)
    site = lab.site()
    heir = site.owner()
    report = import_text(heir, first, kind=kind)

    assert "reader has no account here" in report and "other.example will redirect" in report
    second = export(heir, kind, *options)
    assert second.replace(f":{site.port}".encode(), f":{author.site.port}".encode()) == first
    assert " 0 refused" in import_text(heir, first, kind=kind)
    assert export(heir, kind, *options) == second

    assert site.get("/once").status == 404
    assert site.get("/guarded").location is None
    assert site.post("/guarded", form={"password": "open sesame"}).location
    if kind == "jsonl":
        stats = "/links/Poster/stats"
        assert heir.get(stats).json() == author.get(stats).json()
        assert heir.get(stats).json()["referrers"] == [{"name": "news.example", "clicks": 1}]
        assert site.owner().post("/links", json={"url": "a.example", "alias": "gone"}).status == 409
    assert site.get("/POSTER").location == "https://example.com/"


def test_no_csv_cell_is_a_formula(author):
    rows = list(csv.DictReader(io.StringIO(export(author, "csv").decode("utf-8-sig"))))
    assert [row["title"] for row in rows[:len(TITLES)]] == [
        "'=1+1", "''=quoted", "'plain", "'+a", "'-b", "'@c", *TITLES[6:]]
    assert not [cell for row in rows for cell in row.values() if cell.startswith(tuple("=+-@"))]
    assert "gone" not in [row["code"] for row in rows]


def test_json_lines_hold_every_field_of_the_api(author):
    shown = author.get("/links/guarded").json()
    exported = links_of(author)["guarded"]
    assert exported["version"] == 1 and exported["password_hash"].startswith("$argon2id$")
    for name in shown.keys() - {"short_url", "password", "state"}:
        assert exported[name] == shown[name], name


def test_bad_lines_are_reported_and_the_rest_restored(author):
    owner = author.site.owner()
    costly = "$argon2id$v=19$m=4194304,t=99,p=1$c29tZXNhbHRzb21lc2FsdA$" + "A" * 43
    faults = [({"version": 2}, "version: 2 needs a newer"), ({"clicks": -1}, "clicks: must be"),
              ({"colour": "red"}, "colour: unknown field"), ({"code": 7}, "code: must be a string"),
              ({"code": "-/other.example/y"}, "code: may not start"),
              ({"history": [{"day": "soon"}]}, "history:"),
              ({"password_hash": costly}, "password_hash: is not")]
    lines = [json.dumps({"code": f"j{number}", "url": "example.com"} | fault)
             for number, (fault, _) in enumerate(faults)]
    file = "\ufeff" + "\r\n".join([*lines, "{broken", "[]", "", '{"code":"j","url":"a.example"}'])

    assert "1 imported" in import_text(owner, file, "--dry-run", kind="jsonl", check=False)
    assert links_of(owner) == {}
    report = import_text(owner, file, kind="jsonl", check=False).splitlines()
    for number, cause in enumerate([cause for _, cause in faults] + ["not valid JSON", "object"]):
        assert f"line {number + 1}" in report[number] and cause in report[number]
    assert list(links_of(owner)) == ["j"]
    assert "is a JSON array" in import_text(owner, "[\n{}\n]", kind="jsonl", check=False)
    assert "--encoding" in import_text(owner, "{}".encode("utf-16"), kind="jsonl", check=False)
