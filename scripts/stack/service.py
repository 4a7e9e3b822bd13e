"""A server process that can be started, stopped, killed and frozen."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Self

PATIENCE_SECONDS = 90
IS_ROOT = os.geteuid() == 0

# The kernel stops a service when the thread that started it ends, so one lasting thread does.
_spawner = ThreadPoolExecutor(max_workers=1)


class StackError(Exception):
    """A failure whose message is fit to show."""


def program(name: str) -> str:
    """The path of a program. Daemons are in sbin, which an ordinary user's PATH leaves out."""
    path = shutil.which(name, path=os.environ.get("PATH", os.defpath) + ":/usr/sbin")
    if path is None:
        raise StackError(f"{name} is not installed")
    return path


def receive(address: Path | int, greeting: bytes = b"") -> bytes:
    """The first bytes that a Unix socket or a loopback port sends."""
    with connect(address) as connection:
        connection.sendall(greeting)
        return connection.recv(65536)


def connect(address: Path | int) -> socket.socket:
    is_port = isinstance(address, int)
    connection = socket.socket(socket.AF_INET if is_port else socket.AF_UNIX)
    connection.settimeout(5)
    try:
        connection.connect(("127.0.0.1", address) if is_port else str(address))
    except OSError:
        connection.close()
        raise
    return connection


class Service:
    """Runs in a process group of its own, and never outlives this process."""

    def __init__(self, name: str, directory: Path, address: Path | int) -> None:
        self.name = name
        self.directory = directory
        self.address = address
        self.log = directory / f"{name}.log"
        self.process: subprocess.Popen[bytes] | None = None

    def command(self) -> Sequence[str | Path]:
        raise NotImplementedError

    def is_ready(self) -> bool:
        """May raise OSError for no."""
        connect(self.address).close()
        return True

    @property
    def pid(self) -> int:
        assert self.process, f"{self.name} has not been started"
        return self.process.pid

    def is_running(self) -> bool:
        return self.process is not None and self.process.poll() is None

    def start(self) -> None:
        assert not self.is_running(), f"{self.name} is running already"
        command = [program("setpriv"), "--pdeathsig=TERM", *self.command()]
        with self.log.open("ab") as log:
            self.process = _spawner.submit(lambda: subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log,
                start_new_session=True)).result()
        try:
            self.wait_until(self.is_ready)
        except BaseException:
            self.stop()
            raise

    def wait_until(self, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.is_running() and time.monotonic() < deadline:
            with contextlib.suppress(OSError):
                if condition():
                    return
            time.sleep(0.01)
        raise StackError(f"{self.name} did not come up. {self.last_words()}")

    def last_words(self) -> str:
        lines = self.log.read_text(errors="replace").splitlines()[-15:]
        return "\n  ".join([f"The end of {self.log.resolve()}:", *lines])

    def stop(self) -> None:
        """Asks the service to stop, waits for it, and kills what is left."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        # Repeatedly, since a child that multiwatch has only just forked misses the signal.
        while self.process and self.is_running() and time.monotonic() < deadline:
            self.thaw()
            self.process.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.process.wait(2)
        self.kill()

    def kill(self) -> None:
        if self.process:
            self._signal_group(signal.SIGKILL)
            self.process.wait()
            self.process = None
            self._wait_for_release()

    def _wait_for_release(self) -> None:
        """Children hold the address until they have died too, and a new start needs it."""
        deadline = time.monotonic() + 5
        with contextlib.suppress(OSError):
            while time.monotonic() < deadline:
                connect(self.address).close()
                time.sleep(0.01)

    def restart(self) -> None:
        self.stop()
        self.start()

    def freeze(self) -> None:
        self._signal_group(signal.SIGSTOP)

    def thaw(self) -> None:
        self._signal_group(signal.SIGCONT)

    def _signal_group(self, number: signal.Signals) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.pid, number)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()
