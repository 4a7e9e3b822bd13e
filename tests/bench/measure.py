"""What the workloads share: a site full of links, interleaved rounds, and the report."""

import statistics
from dataclasses import dataclass

from bench.load import run_wrk
from harness import eventually
from stack.workers import DEFAULT_COUNT

BATCH = 1000


def new_site(lab, server="nginx"):
    """Set up as `make run` does it, with every setting at its default."""
    return lab.site(private=True, server=server, workers=DEFAULT_COUNT)


def create_links(site, count):
    """Returns (code, destination) pairs, once the work that they leave behind is done."""
    owner = site.owner(admin=True)
    links = []
    for first in range(0, count, BATCH):
        urls = [f"https://example.com/articles/{number}?utm_source=bench"
                for number in range(first, min(first + BATCH, count))]
        results = owner.post("/links", json=[{"url": url} for url in urls]).json()["results"]
        links += [(link["code"], url) for link, url in zip(results, urls, strict=True)]
    eventually(lambda: not site.sql("SELECT 1 FROM index_backlog LIMIT 1"), timeout=600)
    return links


class Visits:
    """Rounds of traffic to one port."""

    def __init__(self, port, traffic):
        self.port = port
        self.traffic = traffic

    def __call__(self, seconds):
        return run_wrk(self.port, self.traffic, seconds)


class CountedVisits(Visits):
    """A round ends only when MySQL holds exactly one click for each redirect so far."""

    def __init__(self, site, traffic):
        super().__init__(site.port, traffic)
        self.site = site
        self.served = 0

    def __call__(self, seconds):
        result = super().__call__(seconds)
        self.served += result.replies

        def all_are_counted():
            [(clicks,)] = self.site.sql("SELECT SUM(clicks + bot_clicks) FROM link_totals")
            assert clicks == self.served, f"{clicks} clicks for {self.served} redirects"

        eventually(all_are_counted, timeout=60, interval=0.5)
        return result


@dataclass
class Median:
    rate: float
    p99_ms: float


def compare(contenders, options):
    """Runs each contender in turn, again and again, and prints and returns the medians.

    A contender is a function of the seconds to run, and returns a load.Round.
    """
    for run in contenders.values():
        run(min(options.seconds, 3))  # warms up
    rounds = {name: [] for name in contenders}
    for _ in range(options.rounds):
        for name, run in contenders.items():
            rounds[name].append(run(options.seconds))

    medians = {}
    for name, results in rounds.items():
        rates = [each.rate for each in results]
        median = medians[name] = Median(statistics.median(rates),
                                        statistics.median(each.p99_ms for each in results))
        print(f"  {name:<12}{median.rate:>9,.0f}/s  ({min(rates):,.0f} to {max(rates):,.0f})"
              f"  p99 {median.p99_ms:.2f} ms")
    return medians


def report(name, ratio, at_least=None, at_most=None):
    """Prints a ratio beside its target."""
    line = f"  {name:<28}{ratio:6.2f}"
    if at_least:
        line += f"  target >= {at_least}: {'met' if ratio >= at_least else 'MISSED'}"
    if at_most:
        line += f"  target <= {at_most}: {'met' if ratio <= at_most else 'MISSED'}"
    print(line)
