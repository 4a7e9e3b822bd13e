"""`make run`, in a copy of the checkout that has been built already."""

import shutil
import signal
import socket
import subprocess
from pathlib import Path

import pytest

from harness import eventually
from harness.site import BINARY, ROOT
from harness.system import (AS_ORDINARY, PLAIN_ENVIRONMENT, Address, assert_serves_links,
                            hand_to_ordinary_user, printed, run)
from stack.site import check_port, free_port

pytestmark = pytest.mark.once


class MakeRun:
    def __init__(self, lab, user=()):
        self.checkout = lab.folder()  # mode 700, like a home
        for folder in ("conf", "mk", "scripts"):
            shutil.copytree(ROOT / folder, self.checkout / folder)
        shutil.copy(BINARY, self.checkout / "linklet")
        (self.checkout / "Makefile").write_text("BUILD = .\nall:\ninclude mk/common.mk mk/run.mk\n")
        if user:
            hand_to_ordinary_user(self.checkout)
        self.lab = lab
        self.user = user
        self.address = Address(free_port())

    def launch(self, *variables):
        log = self.lab.folder() / "output"
        with log.open("w") as output:
            process = subprocess.Popen(
                [*self.user, "make", "run", f"PORT={self.address.port}", *variables],
                cwd=self.checkout, env=PLAIN_ENVIRONMENT, stdout=output, stderr=output)
        self.lab.callback(process.wait)
        self.lab.callback(process.terminate)
        eventually(lambda: "curl" in log.read_text() or process.poll() is not None, timeout=90)
        return process, log.read_text()

    def refusal(self, *variables):
        process, output = self.launch(*variables)
        assert process.wait(30) != 0 and "Traceback" not in output, output
        return output


def is_alive(pid):
    return Path(f"/proc/{pid}").exists()


@pytest.mark.parametrize("user, server, stop", [
    ([], "apache", signal.SIGTERM),
    (AS_ORDINARY, "nginx", signal.SIGINT),
])
def test_first_run_stop_and_second_run(lab, user, server, stop):
    make = MakeRun(lab, user)
    state = make.checkout / ".run"
    process, output = make.launch(f"SERVER={server}")

    [curl] = [line for line in output.splitlines() if "curl" in line]
    assert '"short_url"' in run("sh", "-c", curl), output
    assert printed("password", output)
    assert (state / "api-key").stat().st_mode & 0o777 == 0o600
    assert (state / "memcached.sock").is_socket() and (state / "linklet.conf").is_file()
    client = make.address.client((state / "api-key").read_text().strip())
    code = assert_serves_links(client)
    assert code in run(*user, "mariadb", "--no-defaults", "-S", state / "mysql.sock", "linklet",
                       "-e", "SELECT code FROM links")

    pids = [int((state / name).read_text()) for name in ("mysql.pid", "memcached.pid")]
    process.send_signal(stop)
    process.wait(60)
    assert not any(map(is_alive, pids))
    check_port(make.address.port)

    process, output = make.launch("SERVER=lighttpd")
    assert "password" not in output
    assert client.get(f"/links/{code}").json()["url"] == "https://example.com/served"
    eventually(lambda: client.get(f"/links/{code}").json()["clicks"] == 1)
    assert "another `make run`" in make.refusal(f"PORT={free_port()}")


def test_a_long_state_path_with_spaces(lab):
    make = MakeRun(lab)
    state = make.checkout / ("a long, odd name " * 8 + "é")
    _, output = make.launch(f"STATE={state}")
    assert (state / "mysql.sock").is_socket(), output
    assert_serves_links(make.address.client((state / "api-key").read_text().strip()))


def test_mistakes_get_a_clear_message(lab):
    make = MakeRun(lab)
    assert "nginx, lighttpd or apache" in make.refusal("SERVER=caddy")
    with socket.create_server(("127.0.0.1", make.address.port)):
        assert "set another PORT" in make.refusal()
