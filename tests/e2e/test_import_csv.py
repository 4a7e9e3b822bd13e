"""linklet import csv, and the rules that an upload adds."""

import os
import pty
import secrets
import subprocess

import pytest

from harness import eventually
from harness.imports import import_text, kill_midway, links_of
from harness.text_browser import TextBrowser

pytestmark = pytest.mark.any_server


@pytest.fixture(scope="module")
def site(module_lab):
    return module_lab.site()


def fields(link, *names):
    return tuple(link[name] for name in names)


def test_exports_of_other_shorteners(site, owner):
    import_text(owner, '"createdAt","domain","shortCode","shortUrl","longUrl","title","tags",'
                       '"visits"\n"2024-01-02T03:04:05-04:00","sh.example","shl","https://sh.examp'
                       'le/shl","https://example.com/?a=1,2","Spring, at last","a|b c",12\n')
    import_text(owner, "Short link,Destination URL,Clicks,Created at,Tags\n"
                       "https://dub.example/go/d%C3%BCb,https://example.com/dub,7,"
                       "2024-01-02T03:04:05.250Z,\"'=a, b\"\n")
    report = import_text(owner, "Link,Custom Link,Date created,Title,Destination URL,Engagements,"
                                "Status\nbit.example/3xYz,https://bit.example/spring,2024-01-02T03"
                                ':04:05+0000,Both,https://example.com/bit,"1,234",Active\n')
    import_text(owner, "source,target,hits\n/plug/,https://example.com/plug,3\n")

    links = {code: fields(link, "url", "title", "tags", "created_at", "clicks")
             for code, link in links_of(owner).items()}
    assert links.pop("plug")[::4] == ("https://example.com/plug", 3)
    assert links == {
        "shl": ("https://example.com/?a=1,2", "Spring, at last", ["a", "b c"],
                "2024-01-02T07:04:05Z", 12),
        "go/düb": ("https://example.com/dub", None, ["=a", "b"], "2024-01-02T03:04:05.250000Z", 7),
        "3xYz": ("https://example.com/bit", "Both", [], "2024-01-02T03:04:05Z", 1234),
        "spring": ("https://example.com/bit", "Both", [], "2024-01-02T03:04:05Z", 0)}
    assert "bit.example is not a domain here" in report and "Status: left out" in report
    assert site.get("/spring").location == site.get("/3xYz").location == "https://example.com/bit"
    assert site.get("/go/d%C3%BCb").location == "https://example.com/dub"


def test_files_as_people_save_them_give_the_same_link(owner):
    forms = [
        "url,keyword,title\nhttps://example.com/a,{},Café\n",
        "\ufeffurl;keyword;title\r\nhttps://example.com/a;{};Café\r\n",
        "Title\tLONG URL\tAlias\rCafé\thttps://example.com/a\t{}",
        "Links\nat the fair, 2026;;\n\n;;\n Code ; Link ; Name \n;;\n{} ; example.com/a ; Café\n\n",
        'sep=,\n"URL (required)","Slug","Title",,\n"https://example.com/a","{}","Café",,\n'
        '"URL (required)","Slug","Title",,\n',
    ]
    for number, form in enumerate(forms):
        assert "1 imported, 0 skipped, 0 refused" in import_text(owner, form.format(f"f{number}"))
    assert {code: fields(link, "url", "title") for code, link in links_of(owner).items()} == {
        f"f{number}": ("https://example.com/a", "Café") for number in range(len(forms))}


def test_bad_rows_are_reported_by_line_and_the_rest_import(owner):
    report = import_text(owner, "\n".join([
        "code,url,title,clicks",
        'b1,https://example.com/1,"two',
        'lines",1',
        f"b2,https://example.com/2,{'é' * 2000},",
        "b3,javascript:alert(1),,",
        'b4,https://example.com/4,"never closed,',
        'b5,https://example.com/5,12" single,',
        "b6,https://example.com/6,a,b,c",
        "b7,https://example.com/7,,many",
        "robots.txt,https://example.com/8,,",
        "b1,https://example.com/other,,",
        "\x1b[2J,https://example.com/9,,",
        'api,https://example.com/10,"quoted",']), check=False)

    for expected in ["line 4: the title is cut", "line 5 (b3): url: the scheme javascript:",
                     "line 6: a quotation mark is not closed", "line 8: the row has more cells",
                     "line 9 (b7): clicks: “many”", "line 10 (robots.txt): code: clashes",
                     "line 11 (b1): code: b1 is taken", "4 imported, 0 skipped, 7 refused"]:
        assert expected in report
    assert "\x1b" not in report
    assert {code: link["title"] for code, link in links_of(owner).items()} == {
        "b1": "two lines", "b2": "é" * 500, "b5": '12" single', "api": "quoted"}


def test_an_ambiguous_date_names_the_option_unless_the_file_settles_it(owner):
    file = "code,url,created\n{},example.com,03/04/2026\n"
    report = import_text(owner, file.format("d1"), check=False)
    assert "line 2 (d1): created_at: the date 03/04/2026 is ambiguous; set --date-order" in report
    assert links_of(owner) == {}

    import_text(owner, file.format("d1"), "--date-order", "mdy", "--time-zone", "America/New_York")
    import_text(owner, file.format("d2") + "d3,example.com,25/04/2026 2:30 PM\n")
    both_orders = file.format("d4") + "d5,example.com,25/04/2026\nd6,example.com,04/25/2026\n"
    report = import_text(owner, both_orders, "--dry-run", check=False)
    assert "(d4): created_at: the date 03/04/2026 is ambiguous" in report
    assert {code: link["created_at"] for code, link in links_of(owner).items()} == {
        "d1": "2026-03-04T05:00:00Z", "d2": "2026-04-03T00:00:00Z", "d3": "2026-04-25T14:30:00Z"}


@pytest.mark.parametrize("encoding", ["windows-1252", "utf-16"])
def test_other_encodings_need_their_option(owner, encoding):
    data = f"code,url,title\n{encoding},example.com,Größe €\n".encode(encoding)
    report = import_text(owner, data, check=False)
    assert "not UTF-8" in report and "--encoding" in report and encoding in report
    assert links_of(owner) == {}
    import_text(owner, data, "--encoding", encoding)
    assert links_of(owner)[encoding]["title"] == "Größe €"


def test_columns_can_be_chosen(owner):
    assert "--columns to url=" in import_text(owner, "Seite,Kürzel\nexample.com,c1\n", check=False)
    assert "two columns headed" in import_text(owner, "URL,url\na.example,b.example", check=False)
    import_text(owner, "Seite,Kürzel\nexample.com/1,c1\n", "--columns", "url=Seite, code=kürzel")
    import_text(owner, "c2;https://example.com/2\n", "--columns", "url=2,code=1")
    assert {code: link["url"] for code, link in links_of(owner).items()} == {
        "c1": "https://example.com/1", "c2": "https://example.com/2"}


def test_codes_are_exact_and_shadow_no_alias(site, owner):
    owner.create("https://example.com/menu", alias="Menu")
    assert site.get("/aB1").status == 404
    report = import_text(owner, "code,url\naB1,example.com/1\nAb1,example.com/2\n"
                                "MENU,example.com/3\n", check=False)
    assert "line 4 (MENU)" in report
    import_text(owner, "code,url\nPoster,example.com/4\nxY,example.com/5\nXy,example.com/6\n"
                       "AB1,example.com/7\n", "--ignore-case")
    expected = {"aB1": "1", "Ab1": "2", "MENU": "menu", "POSTER": "4", "xY": "5", "Xy": "6"}
    for code, page in expected.items():
        assert site.get(f"/{code}").location == f"https://example.com/{page}"
    assert site.get("/xy").status == 404


def test_nothing_here_is_overwritten(owner, other_owner):
    file = "code,url\n" + "".join(f"o{n},https://example.com/{n}\n" for n in range(3))
    import_text(owner, file)
    owner.patch("/links/o0", json={"url": "https://example.com/edited"})
    owner.delete("/links/o1")
    before = links_of(owner)

    report = import_text(owner, file)
    assert "(o0): it was edited here" in report and "(o1): it was deleted here" in report
    assert "0 imported, 0 skipped, 3 refused" in import_text(other_owner, file, check=False)
    assert links_of(owner) == before and links_of(other_owner) == {}


def test_a_dry_run_stores_nothing_and_foretells_the_report(site, owner):
    rows = [f"dry{n},https://example.com/{n}" for n in range(1001)]
    file = "\n".join(["code,url", ",example.com/new", *rows, rows[0], "dry1,example.com/other",
                      ",example.com/new"])
    sums = "1002 imported, 2 skipped, 1 refused"
    assert sums in import_text(owner, file, "--dry-run", check=False)
    assert links_of(owner) == {} and site.get("/dry0").status == 404
    assert sums in import_text(owner, file, check=False)


def test_a_killed_import_can_be_run_again(site, owner, tmp_path):
    file = tmp_path / "links.csv"
    file.write_text("code,url\n" + "".join(f",https://example.com/{n}\n" for n in range(1500))
                    + "held,https://example.com/held\n")
    arguments = ["import", "csv", str(file), "--owner", owner.name]
    kill_midway(site, arguments, "held", lambda: owner.get("/links").json()["total"] == 1000)

    assert "501 imported, 1000 skipped" in site.cli(*arguments).stdout
    urls = [link["url"] for link in links_of(owner).values()]
    assert len(urls) == len(set(urls)) == owner.get("/links").json()["total"] == 1501


def test_only_a_terminal_gets_a_progress_bar(site, owner):
    assert "%" not in import_text(owner, "url\nexample.com/quiet\n")
    screen, terminal = pty.openpty()
    subprocess.run(site.command("import", "csv", "-", "--owner", owner.name), check=True,
                   input=b"url\nexample.com/bar\n", stdout=subprocess.DEVNULL, stderr=terminal)
    os.close(terminal)
    assert b"#] 100%" in os.read(screen, 4096)
    os.close(screen)


def upload(owner, text):
    form = TextBrowser(owner.site, owner).open("/-/import")
    return form.submit("Preview", file=("links.csv", text.encode()))


def test_an_upload_obeys_what_the_owners_own_links_obey(site, owner, other_owner):
    host = f"{secrets.token_hex(4)}.example"
    other_owner.create(alias="Theirs")
    site.cli("domain", "add", host)
    site.cli("user", "limits", owner.name, "--max-links", "2")
    file = "\n".join(["code,url,domain", "up1,example.com,", "ftp,ftp://example.com/a,",
                      "links,example.com,", "THEIRS,example.com,", "theirs.,example.com,",
                      f"up2,example.com,{host}", "up3,example.com,", "up4,example.com,"])

    eventually(lambda: "not one that you may use" in upload(owner, file).reply.text)
    preview = upload(owner, file)
    assert links_of(owner) == {}
    preview.submit("Import 2 links")
    assert set(links_of(owner)) == {"up1", "up3"}

    # The operator is held only to what could not work.
    import_text(owner, file, check=False)
    assert set(links_of(owner)) == {"up1", "up2", "up3", "up4", "ftp", "links", "theirs."}
    assert links_of(owner)["up2"]["domain"] == host


def test_a_code_that_differs_from_its_short_url_is_pointed_out(site, owner):
    text = ("short url,code,url\nhttps://old.example/may25,25-May,https://example.com/a\n"
            "https://old.example/go/sub1,sub1,https://example.com/b\n")
    command = ["import", "csv", "-", "--owner", owner.name]
    report = site.cli(*command, "--dry-run", stdin=text).stdout
    assert "line 2 (25-May): its short URL has another code, may25" in report
    assert "line 3" not in report
    assert "another code" not in site.cli(*command, "--columns", "code=", stdin=text).stdout
    assert site.get("/may25").location == "https://example.com/a"


def test_an_address_is_a_code_only_beside_a_target(site, owner):
    for header, use in ("Website,Address", "left out"), ("Target,Address", "code"):
        report = site.cli("import", "csv", "-", "--owner", owner.name, "--dry-run",
                          stdin=f"{header}\nexample.com,12 High Street\n").stdout
        assert f"Address: {use}" in report
