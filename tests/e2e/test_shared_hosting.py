"""mod_fcgid and an .htaccess, in a sub-directory, with no daemon, cron or Memcached."""

import os
import shutil
import signal

import pytest

from harness import eventually
from harness.shared_host import SharedHost
from harness.site import BINARY
from harness.system import assert_serves_links
from stack.site import free_port

pytestmark = pytest.mark.once


@pytest.fixture(scope="module")
def host(module_lab):
    mysql = module_lab.mysql(port=free_port())
    host = SharedHost(module_lab.folder())
    # Against advice, the program and its files lie inside the web folder.
    program_folder = host.web_folder / "private"
    program_folder.mkdir(parents=True)
    shutil.copy(BINARY, program_folder / "linklet")
    host.key = host.install(program_folder, f"127.0.0.1:{mysql.port}", "linklet")
    with host:
        yield host
        print(host.last_words())  # shown when a test fails


def test_links_and_pages_are_served(host):
    bearer = host.site.client()
    bearer.headers["Authorization"] = f"Bearer {host.key}"
    code = assert_serves_links(bearer)
    assert bearer.patch(f"/links/{code}", json={"url": "https://example.com/new"}).status == 200
    assert bearer.get(f"/{code}?a=b").location == "https://example.com/new"
    assert bearer.get("/-/login").status == 200
    assert bearer.get("/").status in (200, 302, 303)


@pytest.mark.parametrize("is_killed_outright", [False, True])
def test_clicks_outlive_the_workers(host, is_killed_outright):
    client = host.site.client(host.key)
    code = assert_serves_links(client)
    assert {client.get(f"/{code}").status for _ in range(24)} == {302}
    workers = host.workers()
    assert workers
    for pid in workers * is_killed_outright:
        os.kill(pid, signal.SIGKILL)
    eventually(lambda: not host.workers(), timeout=30)
    eventually(lambda: client.get(f"/links/{code}").json().get("clicks") == 25)


def test_no_file_can_be_downloaded(host):
    visitor = host.site.client()
    assert_serves_links(host.site.client(host.key))
    not_found = visitor.get("/no/such/file")
    files = [path.relative_to(host.web_folder) for path in host.web_folder.rglob("*")
             if path.is_file()]
    assert {"linklet.conf", ".htaccess"} < {file.name for file in files}
    assert any("state" in file.parts for file in files)
    for file in files:
        reply = visitor.get(f"/{file}")
        assert (reply.status, reply.body) == (404, not_found.body), file
