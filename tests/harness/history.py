"""What clients asked and were told, and the check of that against Linklet's promises.

Every destination is used once, so a redirect names the write that it shows. Times are monotonic.
"""

import math
from collections import defaultdict
from dataclasses import dataclass, field

OTHER_HOST_SECONDS = 1
CACHE_RETURN_SECONDS = 2
# A process may run on for a moment after the call that kills it has returned.
DYING_SECONDS = 0.1


@dataclass
class Call:
    kind: str  # create, edit, delete or visit
    host: object  # None if a balancer chose it
    code: str
    url: str | None  # that was written, or that a visit was sent to
    start: float
    end: float
    status: int  # 0 if the connection broke

    @property
    def seconds(self):
        return self.end - self.start

    @property
    def has_failed(self):
        """A write that failed may still have happened, or happen later."""
        return self.status == 0 or self.status >= 500

    @property
    def is_acknowledged(self):
        return self.status in (200, 201, 204)


@dataclass
class Outage:
    fault: object
    start: float
    end: float = math.inf
    struck_at: float = math.inf  # the fault was fully in place
    lifted_at: float = math.inf  # its repair began


@dataclass
class Stored:
    """A link as MySQL has it in the end."""
    url: str | None  # None once it is deleted
    clicks: int


@dataclass
class History:
    calls: list = field(default_factory=list)
    outages: list = field(default_factory=list)
    # A host that cannot reach Memcached tells others of a new link only as soon as of an edit.
    cache_was_missed: bool = False

    def of(self, *kinds):
        return [call for call in self.calls if call.kind in kinds]

    def during(self, outage, *kinds):
        return [call for call in self.of(*kinds)
                if outage.struck_at < call.start and call.end < outage.lifted_at]

    def failures(self):
        return [call for call in self.calls if call.has_failed]

    def wrong_answers(self):
        """Sentences that start with the promise that was broken."""
        expected = {"visit": (302, 404), "create": (201,), "edit": (200, 404), "delete": (204, 404)}
        found = [f"unexpected status: {call}" for call in self.calls
                 if call.status not in (0, 502, 503, *expected[call.kind])]
        for calls in self._by_code().values():
            register = Register(calls, self)
            found += filter(None, (register.judge(call) for call in calls
                                   if call.status in (302, 404)))
        return found

    def wrong_rows(self, stored):
        """The same for `stored`, which has a Stored for each of the owner's codes."""
        by_code = self._by_code()
        found = [f"extra link: {code} was acknowledged to nobody: {link}"
                 for code, link in stored.items() if code not in by_code]
        for code, calls in by_code.items():
            if code not in stored:
                found += [f"lost link: {call}" for call in calls
                          if call.kind == "create" and call.is_acknowledged]
                continue
            if not Register(calls, self).may_end_with(stored[code].url):
                found.append(f"lost change: {code} ended as {stored[code].url}")
            served = sum(call.status == 302 for call in calls)
            doubtful = sum(self.kills_during(call) for call in calls if call.kind == "visit")
            if not served <= stored[code].clicks <= served + doubtful:
                found.append(f"wrong count: {code} has {stored[code].clicks} clicks for {served} "
                             f"redirects, and {doubtful} in doubt")
        return found

    def kills_during(self, call):
        """A worker may die between acting and replying. nginx then repeats a GET or a DELETE."""
        return sum(outage.fault.kills for outage in self.outages
                   if call.start < outage.struck_at + DYING_SECONDS and outage.start < call.end)

    def _by_code(self):
        by_code = defaultdict(list)
        for call in self.calls:
            if call.code:
                by_code[call.code].append(call)
        return by_code


class Register:
    """One link's writes. A write is overwritten by any that began after it had happened."""

    def __init__(self, calls, history):
        self.history = history
        unborn = Call("delete", None, "", None, -math.inf, -math.inf, 204)
        self.writes = [unborn] + [call for call in calls if call.kind != "visit" and
                                  (call.is_acknowledged or call.has_failed or
                                   (call.kind == "delete" and history.kills_during(call)))]
        self.first_seen = {}
        for call in calls:
            if call.url and (call.status == 302 or call.is_acknowledged):
                self.first_seen[call.url] = min(call.end, self.first_seen.get(call.url, math.inf))

    def happened_by(self, write):
        if write.url:
            return self.first_seen.get(write.url, math.inf)
        return write.end if write.is_acknowledged else math.inf

    def successors(self, write):
        """Nothing follows a delete, since the clients never undo one."""
        happened_by = self.happened_by(write)
        return [later for later in self.writes if later.is_acknowledged and later is not write and
                (later.start > happened_by or (write.url and not later.url and later.code))]

    def may_end_with(self, url):
        return any(write.url == url and not self.successors(write) for write in self.writes)

    def judge(self, read):
        """`read` is a visit, or a change that was told that there is no such link."""
        url = read.url if read.status == 302 else None
        sources = [write for write in self.writes if write.url == url and write.start < read.end]
        if not sources:
            return f"wrong address: nobody had written that: {read}"
        missed = [next((later for later in self.successors(source)
                        if self.must_show(later, read)), None) for source in sources]
        if all(missed):
            return (f"{'stale address' if url else 'false 404'}: "
                    f"{read.start - missed[0].end:.3f} s after {missed[0]}: {read}")
        return None

    def must_show(self, write, read):
        if read.kind != "visit":
            return write.end < read.start
        shows_at_once = (write.host is not None and write.host == read.host) or \
            (write.kind == "create" and not self.history.cache_was_missed)
        if read.start <= write.end + (0 if shows_at_once else OTHER_HOST_SECONDS):
            return False
        returned_at, right_at = self.cache_recovery(write)
        return read.end < returned_at or read.start > right_at

    def cache_recovery(self, write):
        """When a Memcached that missed the write came back, and when it must be right again."""
        returned_at, right_at = math.inf, write.end
        for outage in self.history.outages:
            delays = outage.fault.cuts_cache or (outage.fault.kills and returned_at < math.inf)
            if delays and outage.start < right_at and \
                    write.start < outage.end + CACHE_RETURN_SECONDS:
                returned_at = min(returned_at, outage.lifted_at)
                right_at = max(right_at, outage.end + CACHE_RETURN_SECONDS)
        return returned_at, right_at
