"""A pytest plugin that runs the end-to-end suite on Spider."""

import harness.lab
from cluster.spider import SpiderLab

harness.lab.Lab = SpiderLab
