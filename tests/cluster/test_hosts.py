"""Several app hosts behind one nginx, and several Memcached servers."""

import re

from harness import eventually
from harness.faults import Fault
from harness.links import create_many
from harness.trial import Trial
from stack.site import free_port
from stack.web import Nginx
from stack.workers import Workers


class TcpWorkers(Workers):
    def __init__(self, site):
        super().__init__(site.directory, free_port(), site.command("serve"), 2)

    def command(self):
        spawner, *words = super().command()
        return [spawner, "-n", "-a", "127.0.0.1", "-p", str(self.socket),
                *words[words.index("-b"):]]


class Balancer(Nginx):
    def __init__(self, site, hosts):
        super().__init__(site.directory, site.port, site.workers.socket, site.web.options)
        self.servers = "".join(f"server 127.0.0.1:{host.workers.socket} max_fails=0;\n"
                               for host in hosts)

    def configure(self, site):
        site.edit("server unix:.*", self.servers)
        return super().configure(site)


def test_nobody_is_refused_a_redirect_when_a_host_is_killed(lab):
    front = lab.site(start=False)
    hosts = [lab.site(beside=front, start=False) for _ in range(3)]
    for host in hosts:
        host.workers = TcpWorkers(host)
        host.workers.start()
    front.web = Balancer(front, hosts)
    front.web.start()
    eventually(lambda: all(front.is_healthy() for _ in range(12)))

    with Trial([front], front.owner(admin=True), seed=1, balanced=True) as trial:
        for workers in (host.workers for host in hosts):
            trial.await_calls(30, "visit", "edit")
            with trial.under(Fault("host killed", workers.kill, workers.start, kills=1)):
                trial.await_calls(30, "visit", "create", "edit")
    trial.check()
    assert not [call for call in trial.history.of("visit") if call.has_failed]
    for outage in trial.history.outages:
        assert not [call for call in trial.history.during(outage, "create", "edit", "delete")
                    if call.has_failed and call.start > outage.struck_at + 1]


def items_in(memcached):
    return int(re.search(r"curr_items (\d+)", memcached.ask("stats"))[1])


def test_losing_a_memcached_costs_only_its_share(lab):
    caches = [lab.memcached() for _ in range(3)]
    site = lab.site({"memcached.servers": ", ".join(str(cache.socket) for cache in caches),
                     "memcached.hot_megabytes": 0, "site.metrics_token": "token"})
    links = create_many(site.owner(), [{"url": f"https://example.com/{n}"} for n in range(900)])

    def lookups_in_mysql():
        metrics = site.get("/-/metrics", headers={"Authorization": "Bearer token"}).text
        return int(re.search(r'source="mysql"} (\d+)', metrics)[1])

    def misses_of_a_round():
        before = lookups_in_mysql()
        for link in links:
            assert site.get(f"/{link['code']}").location == link["url"]
        return lookups_in_mysql() - before

    eventually(lambda: misses_of_a_round() == 0, timeout=60)
    share = items_in(caches[1])
    assert 200 < share < 400

    caches[1].kill()
    eventually(lambda: misses_of_a_round() == share, timeout=60)
    assert "partly down" in site.get("/-/readyz").text

    # With modulo hashing, half of the other two's keys would move as well.
    site.configure({"memcached.servers": f"{caches[0].socket}, {caches[2].socket}"})
    site.workers.restart()
    site.workers.wait_until(site.is_healthy)
    assert share <= misses_of_a_round() < share + 100
    eventually(lambda: misses_of_a_round() == 0, timeout=60)
