"""`make bench`: runs the named workloads, or all of them."""

import argparse

from bench import redirects
from harness.lab import Lab

# A workload is a function of a lab and the options. Its docstring is its heading.
WORKLOADS = {workload.__name__: workload for workload in [
    redirects.warm,
]}

parser = argparse.ArgumentParser(prog="make bench")
parser.add_argument("workloads", nargs="*", help=", ".join(WORKLOADS))
parser.add_argument("--rounds", type=int, required=True)
parser.add_argument("--seconds", type=int, required=True)
options = parser.parse_args()
for name in set(options.workloads) - set(WORKLOADS):
    parser.error(f"{name} is not a workload; there are: {', '.join(WORKLOADS)}")

for name in options.workloads or WORKLOADS:
    print(f"{name}: {WORKLOADS[name].__doc__} "
          f"(medians of {options.rounds} rounds of {options.seconds} s)")
    with Lab(mysql_options=[]) as lab:
        WORKLOADS[name](lab, options)
