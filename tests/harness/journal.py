"""Writes journal segments as docs/analytics.md describes them, for clicks at any time or rate."""

import ctypes
import ctypes.util
import secrets
import struct
import time
from dataclasses import dataclass, field
from datetime import datetime, timezone

from harness.site import Site

SODIUM = ctypes.CDLL(ctypes.util.find_library("sodium"))
HEADER = struct.Struct("=8s6I")
CLICK, TEXT = 1, 2


def now():
    return datetime.now(timezone.utc).isoformat()


@dataclass
class Click:
    code: str
    at: str = field(default_factory=now)
    agent: str = Site.BROWSER
    referrer: str = ""
    country: str = ""
    generation: int = 0


class Segment:
    def __init__(self, clicks):
        self.name = f"{time.time_ns() // 1000:016x}{secrets.token_hex(8)}"
        self.content = bytearray(HEADER.size)
        self._texts = {"": 0}
        for click in clicks:
            fields = struct.pack(
                "=2sq3I", click.country.encode(),
                round(datetime.fromisoformat(click.at).timestamp() * 1e6), click.generation,
                self._text(click.agent), self._text(click.referrer))
            self._append(CLICK, fields + click.code.encode())
        assert len(self.content) <= 1 << 20
        HEADER.pack_into(self.content, 0, b"LNKLTJN", 1, len(self.content), len(clicks), 0, 0, 0)

    def _text(self, text):
        if text not in self._texts:
            self._texts[text] = len(self.content)
            self._append(TEXT, text.encode())
        return self._texts[text]

    def _append(self, kind, payload):
        words = (6 + len(payload)) // 4 + 1
        body = (bytes([words, kind]) + payload).ljust(words * 4 - 4, b"\0")
        digest = ctypes.create_string_buffer(8)
        SODIUM.crypto_shorthash(digest, body, ctypes.c_ulonglong(len(body)),
                                self.name[16:].encode())
        checksum = struct.unpack("=Q", digest.raw)[0] % 2**32 ^ len(self.content)
        self.content += struct.pack("=I", checksum) + body

    def leave_on(self, site):
        """As a worker that died would. Returns the file, which goes once it is folded."""
        journal_of(site).mkdir(parents=True, exist_ok=True)
        draft = journal_of(site) / f"{self.name}.new"
        draft.write_bytes(self.content)
        return draft.rename(draft.with_suffix(".clicks"))


def journal_of(site):
    return site.directory / "state/journal"
