"""The workloads in which visitors follow links."""

import re
from pathlib import Path

from bench import baselines
from bench.load import write_traffic
from bench.measure import CountedVisits, SiteTraffic, Traffic, compare, report
from stack.workers import DEFAULT_COUNT


def visits(lab, site, links, kind="log-uniform", traffic_type=CountedVisits):
    return traffic_type(site, write_traffic(lab.folder(), links, kind))


def fixed(lab, port, links, kind="log-uniform"):
    """The same requests, to a responder that always gives one answer."""
    return Traffic(port, write_traffic(
        lab.folder(), [(code, baselines.FIXED_LOCATION) for code, _ in links], kind))


def against_floor(linklet, floor, options, at_least):
    medians = compare({"linklet": linklet, "floor": floor}, options)
    report("linklet / floor", medians["linklet"].rate / medians["floor"].rate, at_least=at_least)
    return medians["linklet"]


def warm(sites, lab, options):
    """100,000 warm links, log-uniform popularity, through nginx"""
    site, links = sites.medium.site, sites.medium.links
    medians = compare({
        "linklet": visits(lab, site, links),
        "nginx alone": fixed(lab, baselines.nginx_alone(lab), links),
        "floor": fixed(lab, baselines.floor(lab), links),
        "textbook": Traffic(baselines.textbook(lab, links),
                            write_traffic(lab.folder(), links, "log-uniform")),
    }, options)

    ours, floor, textbook = medians["linklet"], medians["floor"], medians["textbook"]
    report("floor / nginx alone", floor.rate / medians["nginx alone"].rate)
    report("textbook / floor", textbook.rate / floor.rate)
    report("linklet / floor", ours.rate / floor.rate, at_least=0.7)
    report("linklet / textbook", ours.rate / textbook.rate, at_least=3)
    report("linklet's p99 / floor's", ours.p99_ms / floor.p99_ms, at_most=2)


def viral(sites, lab, options):
    """one link"""
    site, links = sites.medium.site, sites.medium.links[:1]
    against_floor(visits(lab, site, links), fixed(lab, baselines.floor(lab), links), options, 0.9)


def lighttpd(sites, lab, options):
    """the warm links through lighttpd"""
    site = lab.site(beside=sites.medium.site, server="lighttpd", workers=DEFAULT_COUNT)
    links = sites.medium.links
    against_floor(visits(lab, site, links), fixed(lab, baselines.floor_behind_lighttpd(lab), links),
                  options, 0.85)


class ColdVisits(CountedVisits):
    def send(self, seconds):
        self.site.memcached.ask("flush_all")  # which empties the hot tiers too
        return super().send(seconds)


def cold(sites, lab, options):
    """1,000,000 links, uniform popularity, with the caches emptied before each round"""
    site, links = sites.large.site, sites.large.links
    ours = against_floor(visits(lab, site, links, "uniform", ColdVisits),
                         fixed(lab, baselines.floor(lab), links, "uniform"), options, 0.2)
    report("p99, in ms", ours.p99_ms, at_most=100)


def unknown(sites, lab, options):
    """unknown codes, never repeated, among 1,000,000 links"""
    nothing = [("", 404)]
    ours = against_floor(visits(lab, sites.large.site, nothing, "unknown", SiteTraffic),
                         fixed(lab, baselines.floor(lab), nothing, "unknown"), options, 0.2)
    report("p99, in ms", ours.p99_ms, at_most=100)


class VisitsWithoutMySQL(CountedVisits):
    def send(self, seconds):
        self.site.mysql.freeze()
        try:
            return super().send(seconds)
        finally:
            self.site.mysql.thaw()


def outage(sites, lab, options):
    """the warm links while MySQL is frozen"""
    site, links = sites.medium.site, sites.medium.links
    medians = compare({"MySQL frozen": visits(lab, site, links, traffic_type=VisitsWithoutMySQL),
                       "MySQL up": visits(lab, site, links)}, options)
    report("frozen / up", medians["MySQL frozen"].rate / medians["MySQL up"].rate, at_least=0.8)


def private_megabytes(site):
    """Of the largest worker: what no file backs, and so no other process can share."""
    return max(int(re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])
               for pid in site.workers.pids()) / 1024


def memory(sites, lab, options):
    """a worker's private memory over 10,000,000 redirects to the warm links"""
    site = sites.medium.site
    site.workers.reload()
    linklet = visits(lab, site, sites.medium.links)
    sizes = []
    while linklet.served < sites.scaled(10_000_000):
        linklet(max(1, sites.scaled(30)))
        sizes.append(private_megabytes(site))
        print(f"  after {linklet.served:>11,}: {sizes[-1]:.1f} MB")
    linklet.finish()
    report("most, in MB", max(sizes), at_most=20)
    report("last / half way", sizes[-1] / sizes[len(sizes) // 2], at_most=1.1)
