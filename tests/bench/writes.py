"""The workloads that make links."""

import csv
import json
import os
import re
import secrets
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

from bench.load import CONNECTIONS, Round, write_creates
from bench.measure import SiteTraffic, compare, report, seconds_of
from bench.sites import BATCH, made_up_links, new_site, wait_for_the_index
from bench.yourls_source import YourlsSource


def bare_inserts(site, rate=20_000):
    """Single-row inserts into a copy of `links`, as a contender."""
    site.sql("CREATE TABLE bare LIKE links")
    site.sql("INSERT INTO bare SELECT * FROM links")

    def run(seconds):
        nonlocal rate
        count = int(rate * seconds) // CONNECTIONS * CONNECTIONS
        output = subprocess.check_output([
            "mariadb-slap", "--no-defaults", f"--socket={site.mysql.socket}", "--user=root",
            f"--create-schema={site.database}", "--no-drop", f"--concurrency={CONNECTIONS}",
            f"--number-of-queries={count}",
            "--query=INSERT INTO bare (code, owner_id, url, title, created_at) VALUES "
            "(TO_BASE64(RANDOM_BYTES(9)), 2, 'https://example.com/articles/0123456789', 'Article', "
            "UNIX_TIMESTAMP(NOW(6)) * 1000000)"], text=True)
        result = Round(count, 0, float(re.search(r"Average.*: ([\d.]+) seconds", output)[1]), 0)
        rate = result.rate
        return result

    return run


def creates(sites, lab, options):
    """one link a request, into a table of 1,000,000"""
    site = sites.large.site
    owner = site.owner(admin=True)
    linklet = SiteTraffic(site, write_creates(
        lab.folder(), "links", 201, "Host: 127.0.0.1", f"Authorization: Bearer {owner.key}"))
    medians = compare({"linklet": linklet, "bare inserts": bare_inserts(site)}, options)
    assert owner.get("/links").json()["total"] == linklet.served
    site.sql("DROP TABLE bare")
    report("linklet / bare inserts", medians["linklet"].rate / medians["bare inserts"].rate,
           at_least=0.5)


def new_code():
    return secrets.token_urlsafe(6).replace("-", "a").replace("_", "b")


def write_csv(path, count, first):
    with path.open("w") as file:
        rows = csv.writer(file)
        rows.writerow(["code", "url", "title", "tags"])
        rows.writerows([new_code(), link["url"], link["title"], ",".join(link["tags"])]
                       for link in made_up_links(count, first))
    return path


def peak_megabytes(command):
    """Runs a command, which must succeed."""
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        with open(f"/proc/{process.pid}/status") as status:
            found = re.search(r"RssAnon:\s*(\d+)", status.read())
        peak = max(peak, int(found[1]) / 1024 if found else 0)
        time.sleep(0.05)
    assert process.returncode == 0, command
    return peak


class Loader:
    """Adds links to a site of its own. prepare() is not timed; load() may return its memory."""

    def __init__(self, lab):
        self.site = new_site(lab)
        self.owner = self.site.owner(admin=True)
        self.file = lab.folder() / "links.csv"

    def prepare(self, count, first):
        write_csv(self.file, count, first)


class LoadData(Loader):
    def load(self):
        self.site.sql(
            "LOAD DATA INFILE %s INTO TABLE links FIELDS TERMINATED BY ',' LINES TERMINATED BY "
            "'\\r\\n' IGNORE 1 LINES (code, url, title, tags) "
            "SET owner_id = 2, created_at = UNIX_TIMESTAMP(SYSDATE(6)) * 1000000", str(self.file))


class BulkCreate(Loader):
    """Three clients, as the importers have three connections."""

    def prepare(self, count, first):
        links = list(made_up_links(count, first))
        self.bodies = [json.dumps(links[start:start + BATCH]) for start in range(0, count, BATCH)]

    def load(self):
        def post(body):
            reply = self.owner.post("/links", body=body)
            assert reply.body.count(b'"short_url"') == body.count('"url"'), reply

        with ThreadPoolExecutor(3) as pool:
            list(pool.map(post, self.bodies))


class CsvImport(Loader):
    def load(self):
        return peak_megabytes(
            self.site.command("import", "csv", self.file, "--owner", self.owner.name))


class YourlsImport(Loader):
    def prepare(self, count, first):
        super().prepare(count, first)
        self.source = YourlsSource(self.site)
        self.source.add_links(self.file)

    def load(self):
        return peak_megabytes(self.source.import_command(self.owner))


def imports(sites, lab, options):
    """1,000,000 links, a share each round, by each way of bringing many"""
    loaders = {"LOAD DATA": LoadData(lab), "bulk create": BulkCreate(lab),
               "CSV import": CsvImport(lab), "YOURLS import": YourlsImport(lab)}
    count = sites.scaled(1_000_000) // options.rounds
    rounds = {name: [] for name in loaders}
    for number in range(options.rounds):
        for name, loader in loaders.items():
            loader.prepare(count, number * count)
            os.sync()
            start = time.perf_counter()
            megabytes = loader.load()
            stored = time.perf_counter() - start
            searchable = stored + seconds_of(lambda: wait_for_the_index(loader.site))
            rounds[name].append((count / stored, count / searchable, megabytes))

    baseline = statistics.median(stored for stored, _, _ in rounds["LOAD DATA"])
    for name, loader in loaders.items():
        assert loader.site.sql("SELECT COUNT(*) FROM links") == [(count * options.rounds,)]
        stored, searchable, megabytes = zip(*rounds[name])
        print(f"  {name:<14}{statistics.median(stored):>9,.0f}/s"
              + (f"  {min(megabytes):.0f} to {max(megabytes):.0f} MB" if megabytes[0] else ""))
        if name != "LOAD DATA":
            report("  until they redirect", statistics.median(stored) / baseline, at_least=0.4)
            report("  until searchable", statistics.median(searchable) / baseline, at_least=0.1)
