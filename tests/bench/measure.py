"""Interleaved rounds, and the report."""

import os
import statistics
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from bench.load import run_wrk
from bench.sites import wait_for_the_index
from harness import eventually


def cpu_seconds(pid):
    """Of a process and its children."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK") + sum(
        map(cpu_seconds, children))


class Traffic:
    """Rounds of requests to one port."""

    def __init__(self, port, traffic, may_fail=False):
        self.port = port
        self.traffic = traffic
        self.may_fail = may_fail

    def __call__(self, seconds):
        return run_wrk(self.port, self.traffic, seconds, self.may_fail)


class SiteTraffic(Traffic):
    """The workers are frozen between their rounds. So the work that one leaves behind, such as
    clicks to fold, is done during their next, and slows no baseline."""

    def __init__(self, site, traffic):
        super().__init__(site.port, traffic)
        self.site = site
        self.served = 0
        self.cpu = Counter()

    def __call__(self, seconds):
        before = self.cpu_so_far()
        self.site.workers.thaw()
        try:
            result = self.send(seconds)
        finally:
            self.site.workers.freeze()
        self.served += result.replies
        self.cpu.update(self.cpu_so_far() - before)
        return result

    def send(self, seconds):
        return super().__call__(seconds)

    def finish(self):
        self.site.workers.thaw()
        wait_for_the_index(self.site)

    def cpu_so_far(self):
        site = self.site
        return Counter({service.name: cpu_seconds(service.pid)
                        for service in (site.workers, site.mysql, site.memcached, site.web)})

    def summary(self):
        return "CPU µs a request: " + ", ".join(
            f"{name} {seconds / self.served * 1e6:.1f}" for name, seconds in self.cpu.items())


class CountedVisits(SiteTraffic):
    """MySQL must come to hold exactly one click for each redirect."""

    expected = Counter()  # by database, since contenders may share one

    def __init__(self, site, traffic):
        super().__init__(site, traffic)
        self.expected[site.database] = self.clicks()
        self.journal_megabytes = []

    def clicks(self):
        return self.site.sql(
            "SELECT COALESCE(SUM(clicks + bot_clicks), 0) FROM owner_totals WHERE tag = ''")[0][0]

    def __call__(self, seconds):
        result = super().__call__(seconds)
        self.expected[self.site.database] += result.replies
        files = [file for file in (self.site.directory / "state").rglob("*") if file.is_file()]
        self.journal_megabytes.append(sum(file.stat().st_size for file in files) >> 20)
        return result

    def finish(self):
        def all_are_counted():
            assert self.clicks() == self.expected[self.site.database], "clicks were miscounted"

        super().finish()
        eventually(all_are_counted, timeout=120, interval=0.2)

    def summary(self):
        return (f"{self.served:,} redirects, as many clicks in MySQL; journal at most "
                f"{max(self.journal_megabytes)} MB\n    {super().summary()}")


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
    for run in contenders.values():
        if isinstance(run, SiteTraffic):
            run.finish()

    medians = {}
    for name, results in rounds.items():
        rates = [each.rate for each in results]
        wrong = sum(each.wrong for each in results)
        median = medians[name] = Median(statistics.median(rates),
                                        statistics.median(each.p99_ms for each in results))
        print(f"  {name:<14}{median.rate:>9,.0f}/s  ({min(rates):,.0f} to {max(rates):,.0f})"
              + f"  p99 {median.p99_ms:.2f} ms" * bool(median.p99_ms)
              + f"  {wrong:,} failed" * bool(wrong))
        if isinstance(contenders[name], SiteTraffic):
            print(f"    {contenders[name].summary()}")
    return medians


def seconds_of(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def time_in_turn(actions, rounds):
    """The median milliseconds of each action, after one call to warm up."""
    times = [[seconds_of(action) for action in actions] for _ in range(rounds + 1)][1:]
    return [statistics.median(column) * 1000 for column in zip(*times)]


def report(name, ratio, at_least=None, at_most=None, note=""):
    """Prints a ratio beside its target."""
    line = f"  {name:<36}{ratio:8.2f}"
    if at_least:
        line += f"  target >= {at_least}: {'met' if ratio >= at_least else 'MISSED'}"
    if at_most:
        line += f"  target <= {at_most}: {'met' if ratio <= at_most else 'MISSED'}"
    print(f"{line}  {note}".rstrip())
