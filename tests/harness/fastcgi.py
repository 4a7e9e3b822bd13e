"""Talks to a site's workers as a web server does, with control over each byte."""

import select
import struct

from stack.service import connect

BEGIN, END, PARAMS, STDIN, STDOUT = 1, 3, 4, 5, 6
HEADER = struct.Struct(">BBHHBx")


def record(kind, content=b""):
    return HEADER.pack(1, kind, 1, len(content), 0) + content


def encode(method, path, body=b"", **params):
    """A request that keeps its connection."""
    params |= {"REQUEST_METHOD": method, "REQUEST_URI": path, "CONTENT_LENGTH": str(len(body))}
    pairs = b"".join(struct.pack(">II", len(name) | 1 << 31, len(value) | 1 << 31) +
                     (name + value).encode() for name, value in params.items())
    chunks = [record(STDIN, body[start:start + 32768]) for start in range(0, len(body), 32768)]
    return b"".join([record(BEGIN, struct.pack(">HB5x", 1, 1)), record(PARAMS, pairs),
                     record(PARAMS), *chunks, record(STDIN)])


class Exchange:
    def __init__(self, site, first_bytes):
        self.socket = connect(site.workers.socket)
        self.socket.settimeout(60)
        self.socket.sendall(first_bytes)

    def has_news(self):
        poller = select.poll()
        poller.register(self.socket, select.POLLIN)
        return bool(poller.poll(0))

    def status(self):
        """Of the next reply; None if the worker closes the connection instead."""
        output = b""
        try:
            with self.socket.makefile("rb") as stream:
                while head := stream.read(HEADER.size):
                    _, kind, _, length, padding = HEADER.unpack(head)
                    output += stream.read(length + padding)[:length] if kind == STDOUT else b""
                    if kind == END:
                        stream.read(length + padding)
                        return int(output.split()[1])
        except ConnectionResetError:
            pass
        return None

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.socket.close()
