"""A pytest plugin that runs the end-to-end suite on Oracle's MySQL."""

import harness.lab
from cluster.oracle import OracleLab

harness.lab.Lab = OracleLab
