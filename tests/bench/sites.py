"""The sites that workloads share, each made when it is first needed."""

import random
from functools import cached_property

from harness import eventually
from harness.lab import Lab
from stack.backends import INNODB_MEGABYTES
from stack.workers import DEFAULT_COUNT

BATCH = 1000
WORDS = [f"{start}{middle}{end}" for start in "bcdfgklmnprstv" for middle in
         ("a", "e", "i", "o", "u", "ea", "ou", "ai") for end in
         ("ble", "cket", "nder", "rn", "stry", "mp", "lley", "tion", "zzle", "ft")]


def new_site(lab):
    """Set up as `make run` does it, with every setting at its default."""
    return lab.site(private=True, workers=DEFAULT_COUNT)


def made_up_links(count, first=0):
    """Every link has the word "articles" and a number of its own; a tenth have a tag."""
    dice = random.Random(first)
    for number in range(first, first + count):
        yield {"url": f"https://example.com/articles/{number}?utm_source=bench",
               "title": " ".join(dice.choices(WORDS, k=2)),
               "tags": ["print"] * (number % 10 == 0)}


def create_links(owner, count, first=0):
    """Returns (code, destination) pairs."""
    links = []
    for start in range(first, first + count, BATCH):
        items = list(made_up_links(min(BATCH, first + count - start), start))
        results = owner.post("/links", json=items).json()["results"]
        links += [(link["code"], item["url"]) for link, item in zip(results, items, strict=True)]
    return links


def wait_for_the_index(site):
    eventually(lambda: not site.sql("SELECT 1 FROM index_backlog LIMIT 1"), timeout=7200,
               interval=0.2)


class FullSite:
    """One admin's links, indexed."""

    def __init__(self, lab, count):
        self.site = new_site(lab)
        self.owner = self.site.owner(admin=True)
        self.links = create_links(self.owner, count)
        wait_for_the_index(self.site)


class Sites(Lab):
    def __init__(self, scale):
        """MariaDB is as `make run` starts it, with its memory and log grown like the tables."""
        growth = max(int(scale), 1)
        super().__init__(mysql_options=[
            f"--{name}={size * growth}M" for name, size in INNODB_MEGABYTES.items()])
        self.scale = scale

    def scaled(self, count):
        return int(count * self.scale)

    @cached_property
    def small(self):
        return FullSite(self, 1000)

    @cached_property
    def medium(self):
        return FullSite(self, self.scaled(100_000))

    @cached_property
    def large(self):
        return FullSite(self, self.scaled(1_000_000))
