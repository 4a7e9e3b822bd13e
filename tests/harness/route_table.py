"""The route table, read from the source so that no test can miss a new row."""

import re
from typing import NamedTuple

from harness.site import ROOT

ROW = re.compile(r'\{\s*(HTTP_[A-Z_|\s]+),\s*"([^"]+)",\s*\w+,\s*ACCESS_(\w+)')


class Route(NamedTuple):
    method: str
    pattern: str
    access: str  # OPEN, KEY_READ, PAGE_OWNER and so on

    def __str__(self):
        return f"{self.method} {self.pattern}"

    @property
    def is_page(self):
        return self.access.startswith("PAGE_")


def read_routes():
    source = (ROOT / "fcgi/server/routes.c").read_text()
    rows = ROW.findall(source)
    assert len(rows) == len(re.findall(r",\s*LANE_\w+\s*\}", source)) > 0, "a row was not read"
    return [Route(method, pattern, access) for methods, pattern, access in rows
            for method in re.findall(r"HTTP_(\w+)", methods)]


ROUTES = read_routes()
