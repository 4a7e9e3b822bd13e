"""What sharding adds to the end-to-end suite, which runs on Spider too."""

import re
import threading

import pytest

from cluster.spider import Haproxy, Spider, SpiderLab
from harness import eventually
from harness.cache import forget
from harness.crowd import race
from harness.faults import killed
from harness.journal import Click, Segment
from harness.links import all_pages, create_many
from harness.relay import Relay
from harness.site import run_sql
from harness.stats import link_stats
from harness.trial import Trial


@pytest.fixture(scope="module")
def spider_lab():
    with SpiderLab() as lab:
        yield lab


@pytest.fixture(scope="module")
def proxy(spider_lab):
    return spider_lab.enter_context(Haproxy(spider_lab.backends()[0]))


@pytest.fixture
def site(spider_lab, proxy):
    eventually(lambda: not proxy.cut_off())
    with SpiderLab(spider_lab) as lab:
        yield lab.site({"memcached.hot_megabytes": 0})


def links_by_shard(site, owner, count=100):
    """Makes links. Returns a dict of destinations by code for each shard."""
    create_many(owner, [{"url": f"https://example.com/{n}"} for n in range(count)])
    eventually(lambda: not site.sql("SELECT 1 FROM index_backlog"))
    shares = [{code.decode(): url for code, url in
               run_sql(shard, site.database, "SELECT code, url FROM links")}
              for shard in site.mysql.shards]
    assert sum(map(len, shares)) == count and all(len(share) > count / 5 for share in shares)
    return shares


def test_attaching_can_be_repeated_and_refuses_a_database_with_rows(spider_lab, site, owner):
    code = owner.create()["code"]
    site.mysql.attach(site.database)
    assert owner.get(f"/links/{code}").status == 200

    plain = spider_lab.site(migrate=False)
    plain.cli("migrate")
    plain.owner("kept")
    with pytest.raises(AssertionError, match="has rows"):
        plain.mysql.attach(plain.database)
    assert plain.sql("SELECT name FROM users") == [("kept",)]


def test_a_redirect_touches_one_shard(site, owner):
    shares = links_by_shard(site, owner)
    for shard in site.mysql.shards:
        run_sql(shard, None, "SET GLOBAL log_output = 'TABLE', general_log = ON")
    for code, url in (shares[0] | shares[1]).items():
        forget(site, code)
        assert site.head(f"/{code}").location == url

    for shard, own, foreign in zip(site.mysql.shards, shares, reversed(shares)):
        run_sql(shard, None, "SET GLOBAL general_log = OFF")
        log = str(run_sql(shard, None, "SELECT argument FROM mysql.general_log"))
        assert all(code in log for code in own) and not any(code in log for code in foreign)


@pytest.mark.parametrize("strike, repair", [("kill", "start"), ("freeze", "thaw")])
def test_a_dead_shard_takes_only_its_own_uncached_links(site, owner, proxy, strike, repair):
    lost, safe = links_by_shard(site, owner)
    cached, *uncached = lost
    for code in *uncached, *safe:
        forget(site, code)
    shard = site.mysql.shards[0]
    getattr(shard, strike)()
    try:
        eventually(lambda: proxy.cut_off() == {"shard1"}, timeout=30)
        # At once, so that lookups for both shards share a statement.
        codes = [*uncached, *safe]
        replies = dict(zip(codes, race(len(codes), lambda n: site.get(f"/{codes[n]}"))))
        assert {replies[code].status for code in uncached} == {503}
        assert {code: replies[code].location for code in safe} == safe
        assert site.get(f"/{cached}").location == lost[cached]

        edited = next(iter(safe))
        assert owner.patch(f"/links/{edited}", json={"url": "example.com/new"}).status == 200
        assert site.head(f"/{edited}").location == "https://example.com/new"
        assert owner.get("/links").status == 503
        creates = [owner.post("/links", json={"url": "example.com/more"}) for _ in range(30)]
        assert {reply.status for reply in creates} == {201, 503}
    finally:
        getattr(shard, repair)()

    def all_is_back():
        assert {link["code"]: link["clicks"] for link in all_pages(owner) if link["clicks"]} == \
            dict.fromkeys([cached, *safe], 1)
        assert {link["code"] for link in all_pages(owner, q="more")} == {
            reply.json()["code"] for reply in creates if reply.status == 201}
    eventually(all_is_back, timeout=60)


def test_uncached_links_redirect_without_the_home_server(site, owner, proxy):
    link = owner.create()
    site.mysql.home.kill()
    try:
        eventually(lambda: proxy.cut_off() == {"home"}, timeout=30)
        forget(site, link["code"])
        assert site.head(link["short_url"]).location == link["url"]
        assert owner.get("/links").status == 503
    finally:
        site.mysql.home.start()


def test_the_promises_hold_while_each_server_is_killed(site, proxy):
    with Trial([site], site.owner(admin=True), seed=1) as trial:
        for server in site.mysql, site.mysql.home, site.mysql.shards[0]:
            trial.await_calls(10, "create", "edit")
            with trial.under(killed(server)):
                eventually(lambda: proxy.cut_off(), timeout=30)
            eventually(lambda: not proxy.cut_off(), timeout=30)
    trial.check()


def test_a_fold_counts_once_wherever_its_commit_is_cut():
    with SpiderLab() as lab:
        spider, _ = lab.backends()
        proxy = lab.enter_context(Haproxy(spider))
        shard = spider.shards[0]
        relay = lab.enter_context(Relay(lab.folder(), shard.socket))
        spider.define("shard1", f"HOST 'localhost', SOCKET '{relay.socket}'")
        site = lab.site()
        owner = site.owner()
        codes = [code for share in links_by_shard(site, owner) for code in share]

        cuts = [(b"xa commit", Relay.DROP, None), (b"xa prepare", Relay.DROP_REPLY, None),
                (b"xa commit", Relay.DROP, shard), (b"xa prepare", Relay.DROP_REPLY, shard),
                (b"xa commit", Relay.DROP, spider), (b"xa prepare", Relay.DROP_REPLY, spider)]
        for clicks, (statement, fate, victim) in enumerate(cuts, start=1):
            struck = strike_a_fold(relay, statement, fate, victim)
            file = Segment([Click(code) for code in codes]).leave_on(site)
            assert struck.wait(30)
            if victim:
                victim.kill()
                victim.start()
            eventually(lambda: not file.exists(), timeout=60)

            def all_agree():
                assert {link["clicks"] for link in all_pages(owner)} == {clicks}
                assert site.sql("SELECT SUM(clicks) FROM owner_totals") == [(clicks * len(codes),)]
            eventually(all_agree)
        assert sum(link_stats(owner, codes[0])["days"].values()) == len(cuts)
        assert set(re.findall(r"shard1: XA (\w+)", proxy.log.read_text())) == {"COMMIT", "ROLLBACK"}


def strike_a_fold(relay, statement, fate, victim):
    """Cuts the next fold of totals at that statement. A Spider node is killed before it hears."""
    struck, in_fold = threading.Event(), threading.local()

    def on_request(data):
        if b"clicks` = (`clicks` +" in data:
            in_fold.is_so = True
        if statement in data and hasattr(in_fold, "is_so") and not struck.is_set():
            if isinstance(victim, Spider):
                victim.kill()
            struck.set()
            return fate
    relay.on_request = on_request
    return struck
