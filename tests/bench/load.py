"""Visitors' traffic, and wrk to send it."""

import json
import random
import subprocess
from dataclasses import dataclass
from pathlib import Path

CONNECTIONS = 32
VISITORS = 4096

WEBKIT = "AppleWebKit/537.36 (KHTML, like Gecko)"
# Each with its weight. {} is the version, of which every browser has a dozen about.
AGENTS = {
    f"Mozilla/5.0 (Linux; Android 10; K) {WEBKIT} Chrome/1{{}}.0.0.0 Mobile Safari/537.36": 33,
    f"Mozilla/5.0 (Windows NT 10.0; Win64; x64) {WEBKIT} Chrome/1{{}}.0.0.0 Safari/537.36": 22,
    f"Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) {WEBKIT} Chrome/1{{}}.0.0 Safari/537.36": 8,
    "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 "
    "(KHTML, like Gecko) Version/{}.0 Mobile/15E148 Safari/604.1": 26,
    "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/1{}.0": 6,
    "WhatsApp/2.{}.20.0": 3,
    "Twitterbot/1.0": 2,
}
REFERRERS = {
    "": 50, "https://t.co/": 12, "https://www.google.com/": 12, "https://l.facebook.com/": 10,
    "https://www.linkedin.com/": 6, "https://blog{}.example/post": 10,
}


def write_traffic(folder, links, kind, host="127.0.0.1"):
    """Returns the arguments for requests.lua, which lists the kinds of traffic.

    A link is a code and its right answer: a Location, or a status other than 302.
    """
    dice = random.Random(1)

    def draw(weights):
        return [each.format(dice.randrange(16, 28))
                for each in dice.choices(list(weights), list(weights.values()), k=VISITORS)]

    (folder / "links").write_text("".join(f"{code}\t{answer}\n" for code, answer in links))
    with (folder / "visitors").open("w") as visitors:
        for agent, referrer in zip(draw(AGENTS), draw(REFERRERS)):
            print(f"Host: {host}", f"User-Agent: {agent}",
                  *[f"Referer: {referrer}"] * bool(referrer), sep="\t", file=visitors)
    return [folder / "links", folder / "visitors", kind]


def write_creates(folder, path, status, *headers):
    """The same for requests that each post a new URL."""
    (folder / "links").write_text(f"{path}\t{status}\n")
    (folder / "visitors").write_text("\t".join(headers) + "\n")
    return [folder / "links", folder / "visitors", "create"]


@dataclass
class Round:
    replies: int
    wrong: int
    seconds: float
    p99_ms: float

    @property
    def rate(self):
        return self.replies / self.seconds


def run_wrk(port, traffic, seconds, may_fail=False):
    """One round. Unless it may fail, any wrong reply or broken connection ends the run."""
    output = subprocess.run(
        ["wrk", "--threads=1", f"--connections={CONNECTIONS}", f"--duration={seconds + 1}",
         f"--script={Path(__file__).with_name('requests.lua')}", f"http://127.0.0.1:{port}",
         "--", *traffic, str(seconds)], check=True, text=True, stdout=subprocess.PIPE).stdout
    result = Round(**json.loads(output.splitlines()[-1]))
    assert may_fail or (result.replies and not result.wrong), f"wrong replies:\n{output}"
    return result
