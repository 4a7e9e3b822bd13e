"""One Linklet install: its settings, its workers and the web server in front of them."""

import configparser
import http.client
import random
import secrets
import shutil
import socket
import ssl
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from stack.service import IS_ROOT, StackError
from stack.web import APACHE_USER, SERVERS, WebOptions
from stack.workers import Workers


def check_port(port: int) -> None:
    """Raises OSError unless a server could listen there."""
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        probe.bind(("127.0.0.1", port))


def free_port() -> int:
    """Stays below the ports that the kernel gives to outgoing connections."""
    while True:
        port = random.SystemRandom().randrange(10000, 32768)
        try:
            check_port(port)
        except OSError:
            continue
        return port


def socket_folder() -> tempfile.TemporaryDirectory[str]:
    """A private folder with a short path, which the web server's user can reach."""
    folder = tempfile.TemporaryDirectory(prefix="linklet-", dir="/tmp")
    if IS_ROOT:
        shutil.chown(folder.name, group=APACHE_USER)
        Path(folder.name).chmod(0o2750)
    return folder


def open_connection(port: int, certificates: Path | None) -> http.client.HTTPConnection:
    if certificates is None:
        return http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    context = ssl.create_default_context(cafile=certificates / "fullchain.pem")
    return http.client.HTTPSConnection("127.0.0.1", port, timeout=60, context=context)


class Site:
    def __init__(self, directory: Path, binary: Path, server: str, port: int, workers: int,
                 options: WebOptions = WebOptions()) -> None:
        self.directory = directory
        self.binary = binary
        self.port = port
        self.path = options.path
        self.origin = f"{'https' if options.certificates else 'http'}://127.0.0.1:{port}"
        self.url = self.origin + self.path
        self.config = directory / "linklet.conf"
        self.sockets = socket_folder()
        address = Path(self.sockets.name) / "linklet.sock"
        self.workers = Workers(directory, address, self.command("serve"), workers)
        self.web = SERVERS[server](directory, port, address, options)

    def configure(self, settings: Mapping[str, object]) -> None:
        """Writes settings named like "site.threads", and keeps the others that the file has."""
        file = configparser.ConfigParser(interpolation=None, strict=False)
        file["site"] = {"secret": secrets.token_hex(32), "state_dir": "state"}
        try:
            file.read(self.config)
        except configparser.Error as error:
            raise StackError(str(error)) from error
        file["site"]["base_url"] = self.url
        for name, value in settings.items():
            section, key = name.split(".")
            text = str(value).lower() if isinstance(value, bool) else str(value)
            file.read_dict({section: {key: text}})
        (self.directory / "state").mkdir(exist_ok=True)
        self.config.touch(mode=0o600)
        with self.config.open("w") as output:
            file.write(output)

    def command(self, *arguments: object) -> list[str]:
        return [str(word) for word in (self.binary, "--config", self.config, *arguments)]

    def linklet(self, *arguments: object, stdin: str = "") -> str:
        """Runs a subcommand that must succeed, and returns what it printed."""
        result = subprocess.run(self.command(*arguments), input=stdin, text=True,
                                capture_output=True)
        if result.returncode != 0:
            raise StackError(f"linklet {arguments[0]} failed: {result.stderr.strip()}")
        return result.stdout.strip()

    def connection(self) -> http.client.HTTPConnection:
        return open_connection(self.port, self.web.options.certificates)

    def is_healthy(self) -> bool:
        connection = self.connection()
        try:
            connection.request("GET", f"{self.path}/-/healthz")
            return connection.getresponse().status == 200
        finally:
            connection.close()

    def start(self) -> None:
        self.workers.start()
        self.web.start()
        self.workers.wait_until(self.is_healthy)

    def stop(self) -> None:
        self.web.stop()
        self.workers.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()
        self.sockets.cleanup()
