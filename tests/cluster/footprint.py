"""Prints the bytes a link that docs/scaling.md plans with. `make footprint` runs it."""

import itertools
import random
import re
import statistics
import string

from harness import eventually
from harness.journal import Click, Segment
from harness.lab import Lab
from harness.links import create_many

LINKS = 100_000
OWNERS = 10

chance = random.Random(1)
WORDS = ["".join(chance.choices(string.ascii_lowercase, k=chance.randint(3, 10)))
         for _ in range(20_000)]
ZIPF = list(itertools.accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def words(count, joint):
    return joint.join(chance.choices(WORDS, cum_weights=ZIPF, k=count))


def realistic_link():
    """An article's address. A third have campaign parameters, half a title and a quarter tags."""
    link = {"url": f"https://www.{words(1, '')}.example/{words(chance.randint(1, 2), '/')}/"
                   f"{words(chance.randint(2, 7), '-')}-{chance.randrange(10 ** 7)}"}
    if chance.random() < 1 / 3:
        link["url"] += f"?utm_source=newsletter&utm_medium=email&utm_campaign={words(2, '_')}"
    if chance.random() < 1 / 2:
        link["title"] = words(chance.randint(3, 9), " ")
    if chance.random() < 1 / 4:
        link["tags"] = chance.sample(WORDS[:50], 2)
    return link


def main():
    with Lab() as lab:
        site = lab.site()
        owners = [site.owner(admin=True) for _ in range(OWNERS)]
        links = [link for owner in owners * (LINKS // OWNERS // 1000)
                 for link in create_many(owner, [realistic_link() for _ in range(1000)])]
        for start in range(0, LINKS, 5000):
            clicks = [Click(link["code"]) for link in links[start:start + 5000]]
            file = Segment(clicks).leave_on(site)
            eventually(lambda: not file.exists(), timeout=600)
        eventually(lambda: not site.sql("SELECT 1 FROM index_backlog LIMIT 1"), timeout=600)

        print(f"{LINKS} links with one click each; a destination has",
              round(statistics.mean(len(link["url"]) for link in links)), "bytes on average")
        for table, in site.sql("SHOW TABLES"):
            site.sql(f"ANALYZE TABLE {table}")
            [(size,)] = site.sql("SELECT data_length + index_length FROM information_schema.tables "
                                 "WHERE table_schema = DATABASE() AND table_name = %s", table)
            [(rows,)] = site.sql(f"SELECT COUNT(*) FROM {table}")
            if size >= LINKS:
                print(f"{table:16}{size / LINKS:6.0f} bytes a link, in {rows / LINKS:.1f} rows")
        cache = dict(re.findall(r"STAT (\w+) (\d+)", site.memcached.ask("stats")))
        entry = int(cache["bytes"]) / int(cache["curr_items"])
        print(f"{'Memcached':16}{entry:6.0f} bytes an entry")


if __name__ == "__main__":
    main()
