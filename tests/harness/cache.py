"""Reaching into Memcached for a link's entry."""

from stack.service import receive


def cache_key(site, code):
    return f"{site.database}:v1:link:{code}"


def read_entry(site, code):
    """Its bytes, or None."""
    answer = receive(site.memcached.socket, f"get {cache_key(site, code)}\r\n".encode())
    head, _, rest = answer.partition(b"\r\n")
    return rest[:int(head.split()[-1])] if head.startswith(b"VALUE") else None


def write_entry(site, code, value):
    command = f"set {cache_key(site, code)} 0 0 {len(value)}\r\n".encode() + value + b"\r\n"
    assert receive(site.memcached.socket, command) == b"STORED\r\n"


def forget(site, code):
    site.memcached.ask(f"delete {cache_key(site, code)}")
