"""The commands of docs/reliability.md back a site up under load, and restore it."""

import re
import subprocess
import time

from harness import eventually
from harness.site import ROOT
from harness.stats import link_stats
from harness.text_browser import TextBrowser
from harness.trial import Trial


def run_documented(program, site, folder):
    """The page's line that starts with that program, on this site's server and database."""
    [line] = re.findall(rf"^ +({program} .*)", (ROOT / "docs/reliability.md").read_text(), re.M)
    line = line.replace(program, f"{program} --no-defaults -u root -S {site.mysql.socket}", 1)
    subprocess.run(re.sub(r"(?<= )linklet(?= )", site.database, line), shell=True, check=True,
                   cwd=folder)


def test_a_backup_taken_under_load_restores_on_another_host(lab):
    site, folder = lab.site(), lab.folder()
    owner = site.owner(admin=True)
    with Trial([site], owner) as trial:
        link = site.owner().create("https://example.com/é?a=😀", title="Ünï 😀", alias="Menu")
        eventually(lambda: owner.get(f"/links/{trial.steady[0]}").json()["clicks"] > 0)
        started_at = time.monotonic()
        run_documented("mariadb-dump", site, folder)
    trial.check()
    assert trial.history.failures() == []

    secret = re.search("^secret = (.*)", site.config.read_text(), re.M)[1]
    restored = lab.site({"site.secret": secret}, migrate=False)
    run_documented("mariadb", restored, folder)
    assert "up to date" in restored.cli("migrate").stdout
    restored.start()

    assert restored.head("/MENU").location == site.head("/menu").location
    assert restored.sql("SELECT title FROM links WHERE code = 'Menu'") == [(link["title"],)]
    assert TextBrowser(restored, owner).open("/-/links").status == 200
    codes = {code.decode() for (code,) in restored.sql("SELECT code FROM links")}
    assert codes >= {call.code for call in trial.history.of("create") if call.end < started_at}

    # One moment of the database: the sums fit the rows.
    listed = restored.get("/links", query={"limit": 1000}, headers=owner.headers).json()
    assert listed["total"] == len(listed["links"])
    assert restored.sql("SELECT SUM(clicks) FROM owner_totals WHERE tag = '' AND owner_id = %s",
                        owner.id) == [(sum(each["clicks"] for each in listed["links"]),)]
    stats = restored.get(f"/links/{trial.steady[0]}/stats", headers=owner.headers).json()
    assert stats["clicks"] > 0 and stats["days"]
    with Trial([restored], restored.owner(admin=True)) as trial:
        pass
    trial.check()


def test_a_restore_in_place_serves_what_the_backup_holds(lab):
    site, folder = lab.site(), lab.folder()
    owner = site.owner()
    code = owner.create("https://example.com/then")["code"]
    site.get(f"/{code}")
    eventually(lambda: link_stats(owner, code)["clicks"] == 1)
    run_documented("mariadb-dump", site, folder)
    owner.patch(f"/links/{code}", json={"url": "https://example.com/since"})
    later = owner.create()["code"]

    site.stop()
    run_documented("mariadb", site, folder)
    site.configure({"memcached.prefix": site.database + "2"})
    site.start()
    assert site.get(f"/{code}").location == "https://example.com/then"
    assert site.get(f"/{later}").status == 404
    eventually(lambda: link_stats(owner, code)["clicks"] == 2)
