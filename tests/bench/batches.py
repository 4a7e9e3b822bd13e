"""The features that go through many links at once, but for those that `imports` times."""

import statistics
import subprocess

from bench.measure import seconds_of
from bench.sites import BATCH, made_up_links, new_site, wait_for_the_index
from bench.writes import write_csv
from harness.text_browser import TextBrowser

SIZES = 1000, 20_000


def steps_on(site, elsewhere, folder, count):
    """Each works on the `count` links that those before it leave."""
    owner, heir = site.owner(admin=True), site.owner(admin=True)
    stranger = elsewhere.owner(admin=True)
    browser = TextBrowser(site, owner)
    csv = write_csv(folder / "links.csv", count, 0).read_bytes()
    items = [link | {"reuse": True} for link in made_up_links(count, count)]
    hosts = "".join(f"0.0.0.0 host{number}.example.net\n" for number in range(count))
    export = folder / "links.jsonl"
    pages = {}

    def preview():
        pages["preview"] = browser.open("/-/import").submit("Preview", file=("links.csv", csv))

    def upload():
        pages["preview"].submit(next(button.text for button in pages["preview"].all("button")
                                     if button.text.startswith("Import")))
        assert owner.get("/links").json()["total"] == count

    def download():
        assert browser.get("/-/export?format=csv").body.count(b"\n") == count + 1

    def export_jsonl():
        with export.open("wb") as file:
            subprocess.run(site.command("export", "--owner", owner.name, "--format", "jsonl"),
                           check=True, stdout=file)

    def import_jsonl():
        elsewhere.cli("import", "jsonl", export, "--owner", stranger.name)
        assert stranger.get("/links").json()["total"] == count

    def reuse():
        for start in range(0, count, BATCH):
            assert stranger.post("/links", json=items[start:start + BATCH]).status == 200
        assert stranger.get("/links").json()["total"] == 2 * count

    def hand_over():
        site.cli("user", "hand-over", owner.name, heir.name)
        assert heir.get("/links").json()["total"] == count

    return {
        "page: preview of an import": preview,
        "page: import": upload,
        "page: export": download,
        "CLI export, JSON Lines": export_jsonl,
        "CLI import, JSON Lines": import_jsonl,
        "API arrays with reuse, new": reuse,
        "API arrays with reuse, repeated": reuse,
        "CLI hand-over": hand_over,
        "CLI account deletion": lambda: site.cli("user", "delete", heir.name, "--yes"),
        "CLI blocklist load": lambda: site.cli("blocklist", "load", "-", "--name", "bench",
                                               stdin=hosts),
    }


def batches(sites, lab, options):
    """links, or hosts, a second in jobs of 1,000 and of 20,000"""
    site, elsewhere = new_site(lab), new_site(lab)
    rates = {}
    for _ in range(options.rounds):
        for count in SIZES:
            for name, step in steps_on(site, elsewhere, lab.folder(), count).items():
                rates.setdefault(name, {}).setdefault(count, []).append(count / seconds_of(step))
                wait_for_the_index(site)
                wait_for_the_index(elsewhere)
    for name, by_size in rates.items():
        print(f"  {name:<36}" + "".join(f"{statistics.median(each):>10,.0f}/s"
                                        for each in by_size.values()))
