"""Redirects while the same workers, or others, do heavy work."""

import threading
from concurrent.futures import ThreadPoolExecutor

from bench.load import write_traffic
from bench.measure import CountedVisits, compare, report
from bench.sites import FullSite
from bench.writes import write_csv
from harness.text_browser import TextBrowser


class HeavyWork:
    """Logins, an export and an import, each over and over."""

    def __init__(self, lab, full):
        self.full = full
        self.file = lab.folder() / "links.csv"
        self.importer = full.site.owner(admin=True)
        self.browser = TextBrowser(full.site, full.owner)
        self.is_over = threading.Event()

    def log_in(self):
        TextBrowser(self.full.site, self.full.owner)

    def export(self):
        assert self.browser.get("/-/export?format=csv").status == 200

    def import_links(self):
        write_csv(self.file, 5000, 0)
        self.full.site.cli("import", "csv", self.file, "--owner", self.importer.name)

    def repeat(self, action):
        while not self.is_over.is_set():
            action()

    def during(self, measure):
        self.is_over.clear()
        with ThreadPoolExecutor() as pool:
            jobs = [pool.submit(self.repeat, action)
                    for action in (self.log_in, self.export, self.import_links)]
            try:
                return measure()
            finally:
                self.is_over.set()
                for job in jobs:
                    job.result()


class BusyVisits(CountedVisits):
    def __init__(self, site, traffic, work):
        super().__init__(site, traffic)
        self.work = work

    def send(self, seconds):
        send = super().send
        return self.work.during(lambda: send(seconds))


def background(sites, lab, options):
    """the warm links during logins, an export and an import, here or on a second install"""
    here, elsewhere = sites.medium, FullSite(lab, len(sites.medium.links))
    traffic = write_traffic(lab.folder(), here.links, "log-uniform")
    medians = compare({
        "work here": BusyVisits(here.site, traffic, HeavyWork(lab, here)),
        "work outside": BusyVisits(here.site, traffic, HeavyWork(lab, elsewhere)),
    }, options)
    report("p99 here / outside", medians["work here"].p99_ms / medians["work outside"].p99_ms,
           at_most=2)
