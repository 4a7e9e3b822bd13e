"""The workloads in which visitors follow links."""

from bench import baselines
from bench.load import write_traffic
from bench.measure import CountedVisits, Visits, compare, create_links, new_site, report


def warm(lab, options):
    """100,000 warm links, log-uniform popularity, through nginx"""
    site = new_site(lab)
    links = create_links(site, 100_000)
    traffic = write_traffic(lab.folder(), links, "log-uniform")
    fixed = write_traffic(lab.folder(), [(code, baselines.FIXED_LOCATION) for code, _ in links],
                          "log-uniform")
    linklet = CountedVisits(site, traffic)

    medians = compare({
        "linklet": linklet,
        "nginx alone": Visits(baselines.nginx_alone(lab), fixed),
        "floor": Visits(baselines.floor(lab), fixed),
        "textbook": Visits(baselines.textbook(lab, links), traffic),
    }, options)

    ours, floor, textbook = medians["linklet"], medians["floor"], medians["textbook"]
    report("floor / nginx alone", floor.rate / medians["nginx alone"].rate)
    report("textbook / floor", textbook.rate / floor.rate)
    report("linklet / floor", ours.rate / floor.rate, at_least=0.7)
    report("linklet / textbook", ours.rate / textbook.rate, at_least=3)
    report("linklet's p99 / floor's", ours.p99_ms / floor.p99_ms, at_most=2)
    print(f"  {linklet.served:,} redirects served, and as many clicks in MySQL")
