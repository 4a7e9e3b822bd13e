"""The code strategies on a real database."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import eventually

pytestmark = pytest.mark.any_server

STRATEGIES = ["random", "counter", "hash", "pool"]


@pytest.fixture(scope="module")
def site(module_lab):
    return module_lab.site(workers=1)


def use(site, strategy, length=7, alphabet="base62"):
    site.configure({"links.code_strategy": strategy, "links.code_length": length,
                    "links.code_alphabet": alphabet})
    site.workers.restart()


def create_many(owner, urls):
    reply = owner.post("/links", json=[{"url": url} for url in urls])
    assert reply.status == 200, reply
    return [link["code"] for link in reply.json()["results"]]


def pages(name, count):
    return [f"https://example.com/{name}/{number}" for number in range(count)]


def test_strategies_can_change_on_a_live_table(site, owner):
    made = {}
    for strategy in STRATEGIES + ["counter"]:
        use(site, strategy, 5, "readable")
        urls = pages(len(made), 50)
        codes = create_many(owner, urls)
        assert all(re.fullmatch(r"[2-9A-HJ-NP-Za-kmnp-z]{5}", code) for code in codes), strategy
        assert len(owner.create(length=30)["code"]) == 30
        made |= zip(codes, urls)
    assert len(made) == 250
    assert {code: site.get(f"/{code}").location for code in made} == made


@pytest.mark.parametrize("strategy", ["counter", "pool"])
def test_hosts_never_lease_the_same_code(lab, site, owner, strategy):
    use(site, strategy)
    other = lab.site(beside=site, workers=1).owner()
    with ThreadPoolExecutor(4) as pool:
        batches = pool.map(create_many, [owner, other] * 2, [pages("a", 600)] * 4)
        codes = [code for batch in batches for code in batch]
    # A shared lease would collide again and again, which shows as longer codes.
    assert len(set(codes)) == 2400
    assert {len(code) for code in codes} == {7}


def test_the_counter_leases_blocks_and_hides_its_order(site, owner):
    def leased():
        return site.sql("SELECT COALESCE(SUM(leased), 0) FROM code_counter")[0][0]

    use(site, "counter")
    before = leased()
    codes = create_many(owner, pages("a", 100))
    assert leased() == before + 1000
    assert all(len({code[place] for code in codes}) > 25 for place in range(7))


def test_a_hash_repeats_unless_its_code_is_taken(site, owner, other_owner):
    use(site, "hash")
    url = "https://example.com/hashed"
    first = owner.create(url)["code"]
    codes = {first, other_owner.create(url)["code"], *create_many(owner, [url] * 30)}
    assert len(codes) == 32
    assert {len(code) for code in codes} == {7}

    site.sql("DELETE FROM links WHERE code = %s", first)
    assert owner.create(url)["code"] == first


def test_the_pool_is_filled_ahead_and_its_codes_are_used(site, owner):
    def pooled():
        rows = site.sql("SELECT codes FROM code_pool WHERE length = 9")
        return {code for (codes,) in rows for code in codes.decode().split()}

    use(site, "pool", 9)
    eventually(lambda: len(pooled()) == 20_000)
    ready = pooled()
    codes = set(create_many(owner, pages("a", 10)))
    assert codes <= ready
    eventually(lambda: len(pooled()) == 20_000)
    assert not codes & pooled()


def test_a_crowded_length_grows_and_stays_grown(site, owner):
    # A counter that is set back meets nothing but taken codes, as a full space would.
    site.sql("REPLACE INTO code_counter VALUES (1, 7000000)")
    use(site, "counter", 5)
    urls = pages("old", 200)
    old = dict(zip(create_many(owner, urls), urls))
    site.sql("REPLACE INTO code_counter VALUES (1, 7000000)")
    site.workers.restart()

    assert len(owner.create()["code"]) == 6
    assert {len(code) for code in create_many(owner, pages("new", 300))} == {6}
    assert {code: site.get(f"/{code}").location for code in old} == old


def test_a_counter_at_the_end_of_its_length_moves_on(site, owner):
    site.sql("REPLACE INTO code_counter VALUES (1, %s)", 62 ** 5 - 2)
    use(site, "counter", 5)
    assert [len(owner.create()["code"]) for _ in range(4)] == [5, 5, 6, 6]
