"""`make bench`: runs the named workloads, or all of them."""

import argparse

from bench import background, batches, features, peer, reads, redirects, writes
from bench.sites import Sites
from harness.lab import Lab

# A workload is a function of the shared sites, a lab of its own and the options. Its docstring is
# its heading. Those that add to a shared site come after those that need its size.
WORKLOADS = {workload.__name__: workload for workload in [
    redirects.warm, redirects.viral, redirects.lighttpd, redirects.outage, redirects.memory,
    reads.lists, reads.search, reads.stats, redirects.cold, redirects.unknown, features.features,
    background.background, writes.creates, writes.imports, batches.batches, peer.peer,
]}

parser = argparse.ArgumentParser(prog="make bench")
parser.add_argument("workloads", nargs="*", help=", ".join(WORKLOADS))
parser.add_argument("--rounds", type=int, required=True)
parser.add_argument("--seconds", type=int, required=True)
parser.add_argument("--scale", type=float, required=True)
parser.add_argument("--peer")
options = parser.parse_args()
for name in set(options.workloads) - set(WORKLOADS):
    parser.error(f"{name} is not a workload; there are: {', '.join(WORKLOADS)}")

print(f"Medians of {options.rounds} rounds of {options.seconds} s, at {options.scale:g} times the "
      "sizes named.")
with Sites(options.scale) as sites:
    for name in options.workloads or WORKLOADS:
        print(f"{name}: {WORKLOADS[name].__doc__}")
        with Lab(mysql_options=[]) as lab:
            WORKLOADS[name](sites, lab, options)
