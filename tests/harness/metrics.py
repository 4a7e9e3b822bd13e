"""Reading /-/metrics, on a site that has these settings."""

import re

METRICS = {"site.metrics_token": "watch"}


def metric(site, name):
    text = site.get("/-/metrics", headers={"Authorization": "Bearer watch"}).text
    return int(re.search(rf"^linklet_{re.escape(name)} (\d+)", text, re.MULTILINE)[1])
