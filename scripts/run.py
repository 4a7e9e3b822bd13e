"""`make run`: a whole private Linklet on 127.0.0.1, in the foreground."""

import argparse
import fcntl
import os
import re
import secrets
import shlex
import signal
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from stack.backends import MariaDB, Memcached
from stack.service import Service, StackError
from stack.site import Site, check_port, socket_folder
from stack.web import SERVERS
from stack.workers import DEFAULT_COUNT

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def interrupt(*_: object) -> None:
    # A second signal must not cut the shutdown short.
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def parent_catches_sigint() -> bool:
    """make keeps a SIGINT that was sent to it alone, but shows it by dropping its handler."""
    status = Path(f"/proc/{os.getppid()}/status").read_text()
    caught = int(status.partition("SigCgt:")[2].split()[0], 16)
    return status.startswith("Name:\tmake") and bool(caught >> (signal.SIGINT - 1) & 1)


def claim_state(state: Path, cleanup: ExitStack) -> Path:
    """Locks the folder, and returns a path to it that fits a socket and needs no quoting."""
    state.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        fcntl.flock(cleanup.enter_context((state / "lock").open("w")),
                    fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise StackError(f"another `make run` is using {state}; stop it, or set STATE") from None
    if re.fullmatch(r"[\w./+-]{1,90}", str(state), flags=re.ASCII):
        return state
    alias = Path(cleanup.enter_context(socket_folder())) / "state"
    alias.symlink_to(state)
    return alias


def ensure_admin(site: Site) -> None:
    """Makes the user and its key, unless an earlier run has."""
    key_file = site.directory / "api-key"
    if not key_file.exists():
        try:
            key = site.linklet("key", "add", "admin")
        except StackError:
            password = secrets.token_urlsafe(15)
            site.linklet("user", "add", "admin", "--password-stdin", "--admin", stdin=password)
            print(f"Created the user admin. Its password is shown only this once.\n"
                  f"  password: {password}\n")
            key = site.linklet("key", "add", "admin")
        key_file.touch(mode=0o600)
        key_file.write_text(key + "\n")


def watch(site: Site, backends: list[Service], is_under_make: bool) -> None:
    while not is_under_make or parent_catches_sigint():
        for service in (site.workers, site.web):
            if not service.is_running():
                raise StackError(f"{service.name} stopped. {service.last_words()}")
        for backend in [each for each in backends if not each.is_running()]:
            backends.remove(backend)
            print(f"{backend.name} stopped; see {backend.log}. Linklet serves what it can "
                  "until you start `make run` again.", file=sys.stderr)
        time.sleep(0.2)


def run(binary: Path, server: str, port: int, state: Path, cleanup: ExitStack) -> None:
    is_under_make = parent_catches_sigint()
    directory = claim_state(state, cleanup)
    try:
        check_port(port)
    except (OSError, OverflowError) as error:
        raise StackError(f"cannot listen on port {port} ({error}); set another PORT") from None

    mysql = cleanup.enter_context(MariaDB(directory))
    memcached = cleanup.enter_context(Memcached(directory))
    site = cleanup.enter_context(Site(directory, binary, server, port, DEFAULT_COUNT))
    site.configure({"mysql.hosts": mysql.socket, "memcached.servers": memcached.socket})
    site.linklet("migrate")
    ensure_admin(site)
    site.start()

    key_file = shlex.quote(str(state / "api-key"))
    print(f"Linklet is running at {site.url} behind {server}. Data and logs are in {state}.\n"
          "Ctrl-C stops it. Make a link:\n\n"
          f'  curl -H "Authorization: Bearer $(cat {key_file})" '
          f"-d url=https://example.com/ {site.url}/links\n")
    watch(site, [mysql, memcached], is_under_make)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True)
    parser.add_argument("--server", choices=SERVERS, required=True)
    parser.add_argument("--port", type=int, required=True)
    parser.add_argument("--state", type=Path, required=True)
    options = parser.parse_args()
    for number in STOP_SIGNALS:
        signal.signal(number, interrupt)
    try:
        with ExitStack() as cleanup:
            run(options.binary.resolve(), options.server, options.port,
                options.state.expanduser().resolve(), cleanup)
    except KeyboardInterrupt:
        print("Linklet has stopped.")
    except (StackError, OSError) as error:
        sys.exit(f"make run: {error}")


if __name__ == "__main__":
    main()
