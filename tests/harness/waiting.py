"""Waiting for what happens in the background."""

import time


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
