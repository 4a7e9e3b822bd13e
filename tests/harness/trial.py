"""Clients that create, edit, delete and click at once, while faults are injected.

    with Trial([site, other_host], site.owner(admin=True), seed=1) as trial:
        trial.run_schedule([killed(site.mysql), workers_killed(site, 1)], rounds=2)
    trial.check()
"""

import http.client
import itertools
import os
import random
import secrets
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from harness.client import Client, Reply
from harness.history import Call, History, Outage, Stored
from harness.waiting import eventually

RECOVERY_SECONDS = 60
BUSY_LINKS = 8  # the newest, so that clients meet on the same ones


class Trial:
    """`sites` are hosts of one install, and `owner` has no links yet.

    With `balanced`, a site stands for several hosts. LINKLET_SEED replaces `seed`.
    """

    def __init__(self, sites, owner, *, seed=0, writers=2, visitors=3, balanced=False):
        self.sites = sites
        self.owner = owner
        self.seed = int(os.environ.get("LINKLET_SEED", seed))
        self.random = random.Random(self.seed)
        self.balanced = balanced
        self.history = History()
        self.codes = []  # acknowledged
        self.steady = []  # clicked, but never changed
        self._clients = [Client(site) for site in sites]
        self._steps = [self._write] * writers + [self._click] * visitors
        self._stem = "t" + secrets.token_hex(3)
        self._numbers = itertools.count()
        self._promised = [self._stem]  # aliases that are visited before they exist
        self._stopped = threading.Event()
        self._give_up_at = float("inf")

    def __enter__(self):
        for links in [self.steady] * 4 + [self.codes] * BUSY_LINKS:
            self._create(self.random, links)
        self._pool = ThreadPoolExecutor(len(self._steps))
        self._running = [self._pool.submit(self._repeat, step, random.Random(self.random.random()))
                         for step in self._steps]
        return self

    def __exit__(self, failure, *_):
        try:
            if not failure:
                self.await_service()
        finally:
            self._give_up_at = time.monotonic() + (0 if failure else RECOVERY_SECONDS)
            self._stopped.set()
            self._pool.shutdown()
        for client in self._running:
            client.result()
        self.history.cache_was_missed = any("cannot use Memcached" in site.logs()
                                            for site in self.sites if hasattr(site, "logs"))

    @contextmanager
    def under(self, fault):
        outage = Outage(fault, time.monotonic())
        self.history.outages.append(outage)
        fault.begin()
        outage.struck_at = time.monotonic()
        try:
            yield outage
        finally:
            outage.lifted_at = time.monotonic()
            fault.end()
            outage.end = time.monotonic()

    def run_schedule(self, faults, rounds=1, seconds=(0.1, 1.5)):
        """Each fault once a round. The seed picks their order, their lengths and the pauses."""
        for _ in range(rounds):
            for fault in self.random.sample(faults, len(faults)):
                self.await_service()
                time.sleep(self.random.uniform(0, 0.3))
                with self.under(fault):
                    time.sleep(self.random.uniform(*seconds))

    def await_calls(self, count, *kinds, where=lambda call: not call.has_failed):
        """Waits for that many calls of each kind that begin from now on."""
        since, first = time.monotonic(), len(self.history.calls)

        def have_been_made():
            for client in self._running:
                assert not client.done(), client.exception()
            made = [call.kind for call in self.history.calls[first:]
                    if call.start > since and where(call)]
            assert all(made.count(kind) >= count for kind in kinds), self.history.calls[-5:]

        eventually(have_been_made, RECOVERY_SECONDS)

    def await_service(self):
        self.await_calls(3, *["visit"] * (self._click in self._steps),
                         *["create", "edit"] * (self._write in self._steps))

    def visit(self, code, chance=random):
        return self._call(chance, "visit", code, "GET", f"/{code}")

    def edit(self, code, chance=random):
        return self._call(chance, "edit", code, "PATCH", f"/links/{code}", url=self._new_url())

    def violations(self, sql=None, patience=RECOVERY_SECONDS):
        """What broke a promise. `sql` is like Site.sql; clicks get `patience` to reach MySQL."""
        sql = sql or self.sites[0].sql
        deadline = time.monotonic() + patience
        while (wrong_rows := self.history.wrong_rows(stored := self._stored(sql))) and \
                time.monotonic() < deadline:
            time.sleep(0.2)
        while (leftovers := self._leftovers(sql, stored)) and time.monotonic() < deadline:
            time.sleep(0.2)
        return self.history.wrong_answers() + wrong_rows + leftovers

    def check(self, sql=None):
        found = self.violations(sql)
        assert not found, "\n".join([f"{len(found)} violations with seed {self.seed}:", *found[:10],
                                     *map(str, self.history.outages)])

    def _stored(self, sql):
        rows = sql("SELECT l.code, l.url, l.deleted_at, t.clicks FROM links l JOIN users u "
                   "ON u.id = ABS(l.owner_id) LEFT JOIN link_totals t ON t.code = l.code "
                   "WHERE u.name = %s", self.owner.name)
        return {text(code): Stored(None if deleted_at else text(url), clicks or 0)
                for code, url, deleted_at, clicks in rows}

    def _leftovers(self, sql, stored):
        """Once all is quiet, the caches and the sums agree with the rows. HEAD is not a click."""
        found = []
        for code, link in stored.items():
            for client in self._clients:
                reply = client.head(f"/{code}")
                if (reply.status, reply.location) != (302 if link.url else 404, link.url):
                    found.append(f"stale cache: {code} is {link.url}, but gives {reply}")
        live = [link for link in stored.values() if link.url]
        [sums] = sql("SELECT SUM(t.links), SUM(t.clicks) FROM owner_totals t JOIN users u "
                     "ON u.id = t.owner_id WHERE u.name = %s AND t.tag = ''", self.owner.name)
        if sums != (len(live), sum(link.clicks for link in live)):
            found.append(f"wrong sums: the owner has {sums} links and clicks")
        for code in set(self.steady) & set(stored):
            reply = self._clients[0].get(f"/links/{code}/stats", headers=self.owner.headers)
            if reply.status != 200 or \
                    sum(day["clicks"] for day in reply.json()["days"]) != stored[code].clicks:
                found.append(f"wrong history: {code} has {stored[code].clicks} clicks: {reply}")
        return found

    def _repeat(self, step, chance):
        while not self._stopped.wait(chance.uniform(0, 0.006)):
            step(chance)

    def _call(self, chance, kind, code, method, path, headers=None, **fields):
        host = chance.randrange(len(self._clients))
        if kind != "visit":
            headers = self.owner.headers | (headers or {})
        start = time.monotonic()
        try:
            reply = self._clients[host].request(method, path, json=fields or None, headers=headers)
        except (OSError, http.client.HTTPException):
            reply = Reply(0, {"Location": None}, b"")
        end = time.monotonic()
        code = reply.json()["code"] if reply.status == 201 else code
        url = reply.location if kind == "visit" else fields.get("url")
        call = Call(kind, None if self.balanced else host, code, url, start, end, reply.status)
        self.history.calls.append(call)
        if call.has_failed:
            time.sleep(0.02)
        return call

    def _new_url(self):
        return f"https://example.com/{self._stem}/{next(self._numbers)}"

    def _create(self, chance, links):
        """Repeats the request under one Idempotency-Key until it is answered."""
        fields = {"url": self._new_url()}
        if chance.random() < 0.5:
            fields["alias"] = f"{self._stem}-{next(self._numbers)}"
            self._promised.append(fields["alias"])
            self.visit(fields["alias"], chance)
        while time.monotonic() < self._give_up_at:
            call = self._call(chance, "create", fields.get("alias"), "POST", "/links",
                              {"Idempotency-Key": fields["url"]}, **fields)
            if call.is_acknowledged:
                links.append(call.code)
                self.visit(call.code, chance)
            if not call.has_failed:
                return

    def _write(self, chance):
        code, luck = chance.choice(self.codes[-BUSY_LINKS:]), chance.random()
        if luck < 0.2:
            self._create(chance, self.codes)
            return
        if luck < 0.25:
            self._call(chance, "delete", code, "DELETE", f"/links/{code}")
        else:
            self.edit(code, chance)
        self.visit(code, chance)

    def _click(self, chance):
        busy = self.codes[-BUSY_LINKS:]
        groups = [self.steady, self.codes, self.codes, busy, busy, self._promised[-1:]]
        self.visit(chance.choice(chance.choice(groups)), chance)


def text(value):
    return value.decode() if isinstance(value, bytes) else value
