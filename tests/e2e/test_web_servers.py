"""What the files in conf/ promise, behind whichever web server the run uses."""

import base64
import hashlib
import re
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import eventually
from harness.links import create_many
from harness.site import SERVER
from harness.system import assert_serves_links, make_certificates
from harness.waiting import waits_for_a_table
from stack.site import socket_folder

MEGABYTE = 1024 * 1024


def test_the_longest_location_passes(site, owner):
    url = "https://example.com/".ljust(8000, "a")
    reply = site.get(owner.create(url)["short_url"])
    assert (reply.status, reply.location) == (302, url)


def test_an_encoded_slash_reaches_linklet(site):
    ours = site.get("/nothing-here")
    reply = site.get("/nothing%2Fhere")
    assert (reply.status, reply.body) == (404, ours.body)


def test_a_chunked_body_is_read(owner):
    title = "t" * 100
    reply = owner.post("/links", headers={"Content-Type": "application/json"}, body=iter(
        [b'{"url": "https://example.com/",', b" " * 30000, f'"title": "{title}"}}'.encode()]))
    assert (reply.status, reply.json()["title"]) == (201, title)


def test_a_body_at_the_limit_is_read(owner):
    body = '{"url": "https://example.com/"}'.ljust(4 * MEGABYTE)
    assert owner.post("/links", body=body,
                      headers={"Content-Type": "application/json"}).status == 201


@pytest.mark.parametrize("megabytes", [5, 120])
def test_an_oversized_body_gets_a_problem(owner, megabytes):
    reply = owner.post("/links", body=(b" " * MEGABYTE for _ in range(megabytes)), headers={
        "Content-Type": "application/json", "Content-Length": str(megabytes * MEGABYTE)})
    assert reply.status == 413
    assert reply.headers.get_content_type() == "application/problem+json"
    assert "the body is larger than 4 MB" in reply.json()["detail"]


def test_a_long_query_string_passes(site, owner):
    link = owner.create()
    assert site.get(link["short_url"], query={"q": "x" * 12000}).status == 302


def test_tls_in_a_sub_directory(lab):
    site = lab.site(certificates=make_certificates(lab.folder()), path="/tools/go")
    code = assert_serves_links(site.owner())
    assert site.get(f"https://127.0.0.1:{site.port}/tools/go/{code}").status == 302
    assert site.get(f"{site.origin}/{code}").status in (403, 404)


def test_logs_hold_no_query_address_or_redirect(lab):
    site = lab.site()
    owner = site.owner()
    owner.create(alias="followed")
    visitor = "127.9.8.7"

    def visit(target):
        with socket.create_connection(("127.0.0.1", site.port), 30, (visitor, 0)) as connection:
            connection.sendall(f"GET {target}?signature=hush HTTP/1.1\r\nHost: 127.0.0.1\r\n"
                               f"Referer: {site.url}/-/invite?token=hush\r\n\r\n".encode())
            return int(connection.recv(100).split()[1])

    assert visit("/followed") == 302
    for target in ("/yourls-api.php", "/-/invite", "/links", "/-/../../x", "/-/%zz"):
        visit(target)
    site.workers.stop()
    assert visit("/yourls-api.php") == 503
    site.web.stop()

    logs = site.logs()
    assert re.search(r'"/yourls-api.php" 503', logs)
    assert [word for word in ("hush", visitor, "followed") if word in logs] == [], logs


class TestSingleSignOn:
    @pytest.fixture(scope="class")
    def site(self, module_lab):
        # Apache reads the file as its own user.
        file = module_lab.enter_context(socket_folder()) + "/htpasswd"
        with open(file, "w") as output:
            print("ada:{SHA}" + base64.b64encode(hashlib.sha1(b"secret").digest()).decode(),
                  file=output)
        site = module_lab.site({"accounts.trust_remote_user": True}, htpasswd=file, path="/go")
        site.owner("ada")
        return site

    @staticmethod
    def basic(password):
        return {"Authorization": "Basic " + base64.b64encode(b"ada:" + password).decode()}

    @staticmethod
    def is_logged_in(site, reply):
        cookies = [cookie.split(";")[0] for cookie in reply.headers.get_all("Set-Cookie", [])]
        return site.get("/-/links", headers={"Cookie": "; ".join(cookies)}).status == 200

    def test_the_login_page_asks_and_believes(self, site):
        assert site.get("/-/login").status == 401
        assert site.get("/-/login", headers=self.basic(b"wrong")).status == 401
        assert self.is_logged_in(site, site.get("/-/login", headers=self.basic(b"secret")))

    def test_visitors_and_api_clients_are_not_asked(self, site, owner):
        assert site.get("/" + assert_serves_links(owner)).status == 302

    @pytest.mark.parametrize("path", ["/-/login", "/-/login/", "/-/%6cogin", "/-//login"])
    def test_a_client_cannot_name_itself(self, lab, site, path):
        unguarded = lab.site(beside=site, workers=1)
        claims = {"Remote-User": "ada", "Remote_User": "ada", **self.basic(b"wrong")}
        for each in (site, unguarded):
            assert not self.is_logged_in(each, each.get(path, headers=claims))


@pytest.mark.skipif(SERVER != "nginx", reason="about nginx's file")
class TestNginx:
    def test_limit_req_stops_a_flood_of_writes_but_no_redirect(self, lab, site, owner):
        limited = lab.site(beside=site, limit_floods=True)
        code = owner.create()["code"]
        refusal = eventually(lambda: [reply for reply in [limited.post("/links")]
                                      if reply.status == 429], interval=0)[0]
        assert refusal.headers["Retry-After"] and refusal.json()["status"] == 429
        assert {limited.get(f"/{code}").status for _ in range(200)} == {302}

    def test_clients_that_read_no_large_reply_hold_no_thread(self, lab):
        site = lab.site({"site.threads": 1}, workers=1)
        owner = site.owner()
        for _ in range(3):
            create_many(owner, [{"url": "https://example.com/".ljust(30000, "a")}] * 100)
        with socket.socket() as idle:
            idle.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            idle.connect(("127.0.0.1", site.port))
            idle.sendall(b"GET /links?limit=300 HTTP/1.0\r\n"
                         + f"X-Api-Key: {owner.key}\r\n\r\n".encode())
            assert idle.recv(12) == b"HTTP/1.1 200"
            assert owner.get("/links?limit=1").status == 200

    def test_a_post_that_its_worker_drops_is_not_sent_again(self, lab):
        site = lab.site(workers=1)
        owner = site.owner()
        [worker] = site.workers.pids()
        with site.connect_sql() as blocker, blocker.cursor() as cursor, \
                ThreadPoolExecutor() as pool:
            # On a kept connection, which is the case that nginx is keenest to try again.
            assert owner.get("/links").status == 200
            cursor.execute("LOCK TABLES links WRITE")
            reply = pool.submit(owner.post, "/links", json={"url": "https://example.com/"})
            eventually(lambda: waits_for_a_table(site))
            site.workers.kill_worker(worker)
            cursor.execute("UNLOCK TABLES")
            assert reply.result().status == 503
        assert site.sql("SELECT code FROM links") == []

    def test_no_worker_is_a_problem_too(self, lab):
        site = lab.site(migrate=False)
        site.web.start()
        reply = site.post("/links", json={})
        assert reply.status == reply.json()["status"] == 503 and reply.headers["Retry-After"]
