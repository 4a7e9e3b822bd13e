"""FastCGI responders under spawn-fcgi and multiwatch, as the systemd unit runs them."""

import os
import signal
from collections.abc import Sequence
from pathlib import Path

from stack.service import Service, program

# The web server needs the other half of the cores.
DEFAULT_COUNT = max(2, len(os.sched_getaffinity(0)) // 2)


class Workers(Service):
    def __init__(self, directory: Path, socket: Path, responder: Sequence[str | Path],
                 count: int) -> None:
        super().__init__("workers", directory, socket)
        self.socket = socket
        self.responder = responder
        self.count = count
        self.killed = 0

    def command(self) -> Sequence[str | Path]:
        # multiwatch stops workers with SIGUSR1. Its --signal=TERM would send SIGQUIT.
        return [program("spawn-fcgi"), "-n", "-s", self.socket, "-M", "0660", "-b", "4096", "--",
                program("multiwatch"), f"--forks={self.count}", "--retry=10", "--timeout=1000",
                "--", *self.responder]

    def is_ready(self) -> bool:
        return len(self.pids()) == self.count

    def pids(self) -> list[int]:
        children = Path(f"/proc/{self.pid}/task/{self.pid}/children").read_text()
        return [int(child) for child in children.split()]

    def kill_worker(self, pid: int, number: signal.Signals = signal.SIGKILL) -> None:
        """Ends one of pids(), which multiwatch then replaces."""
        self.killed += 1
        os.kill(pid, number)

    def reload(self) -> None:
        """Replaces the workers one by one, as `systemctl reload` does."""
        for pid in self.pids():
            self.kill_worker(pid, signal.SIGTERM)
            self.wait_until(lambda: pid not in self.pids() and self.is_ready())
