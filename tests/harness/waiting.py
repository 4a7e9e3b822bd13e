"""Waiting for what happens in the background."""

import time
from contextlib import suppress

import pymysql


def eventually(probe, timeout=15, interval=0.05):
    """Calls `probe` until it returns something true, and returns that.

    A probe may assert instead; it then passes by returning None, and its last failure is shown.
    A lambda must return something true.
    """
    deadline = time.monotonic() + timeout
    may_return_none = getattr(probe, "__name__", "<lambda>") != "<lambda>"
    while True:
        try:
            result = probe()
            assert result or (result is None and may_return_none), \
                f"still {result!r} after {timeout} s"
            return result
        except AssertionError:
            if time.monotonic() > deadline:
                raise
        time.sleep(interval)


def waits_for_a_table(site):
    # Oracle's MySQL cannot list a statement that has binary parameters.
    with suppress(pymysql.OperationalError):
        return site.sql("SELECT 1 FROM information_schema.processlist "
                        "WHERE db = DATABASE() AND state LIKE '%lock'")
