"""Linklet beside another shortener that is running on this machine."""

import json
from urllib.parse import urlencode, urlsplit
from urllib.request import urlopen

from bench.load import write_creates, write_traffic
from bench.measure import CountedVisits, SiteTraffic, Traffic, compare, report
from bench.sites import made_up_links


def peer(sites, lab, options):
    """1,000 warm links, and creates by yourls-api.php, beside PEER"""
    if not options.peer:
        print("  skipped: set PEER='http://127.0.0.1:PORT/yourls-api.php?signature=TOKEN'")
        return
    api = urlsplit(options.peer)
    assert api.hostname == "127.0.0.1", "PEER must be on 127.0.0.1"
    shorten = "action=shorturl&format=json"

    def shorten_there(link):
        form = urlencode({"url": f"{link['url']}&run={lab.folder().name}", "title": link["title"]})
        with urlopen(f"{options.peer}&{shorten}", form.encode()) as reply:
            made = json.load(reply)
        return urlsplit(made["shorturl"]).path[1:], made["url"]["url"]

    theirs = [shorten_there(link) for link in made_up_links(len(sites.small.links))]
    site, owner = sites.small.site, sites.small.site.owner(admin=True)
    for name, ours, other in [
        ("redirects",
         CountedVisits(site, write_traffic(lab.folder(), sites.small.links, "log-uniform")),
         write_traffic(lab.folder(), theirs, "log-uniform", api.netloc)),
        ("creates",
         SiteTraffic(site, write_creates(lab.folder(), f"yourls-api.php?signature={owner.key}&"
                                         + shorten, 200, "Host: 127.0.0.1")),
         write_creates(lab.folder(), f"{api.path[1:]}?{api.query}&{shorten}", 200,
                       f"Host: {api.netloc}")),
    ]:
        medians = compare({"linklet": ours, "peer": Traffic(api.port, other, may_fail=True)},
                          options)
        report(f"{name}: linklet / peer", medians["linklet"].rate / medians["peer"].rate)
