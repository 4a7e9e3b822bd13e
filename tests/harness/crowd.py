"""Many clients at once."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier


def race(count, action):
    """Calls action(0) to action(count - 1), all at the same moment, and returns the results."""
    start = Barrier(count)

    def run(number):
        start.wait()
        return action(number)

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(run, range(count)))
