"""Headless Chromium, and a place for links to lead to."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from harness.chromium import Chromium


class Destination(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(b"<title>Far away</title><h1>Arrived</h1>")

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def elsewhere():
    """The URL of another origin, where every path says "Arrived"."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Destination) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def running_chromium(module_lab):
    with Chromium(module_lab.folder()) as chromium:
        yield chromium


@pytest.fixture
def chromium(running_chromium, site):
    """Logged out, on a light desktop. An error in the console fails the test."""
    running_chromium.reset(site)
    yield running_chromium
    assert running_chromium.console_errors() == []
