"""Settings, `linklet check`, migrations, health and metrics."""

import re
import subprocess

import pytest

from harness.site import BINARY

pytestmark = pytest.mark.any_server
VALID = f"[site]\nbase_url = https://s.example\nsecret = {'s' * 32}\n"


@pytest.mark.parametrize("text, named", [
    (VALID + "[memcached]\nservrs = a\n", "servrs"),
    (VALID + "ttl = 1d\n", "ttl belongs under [memcached]"),
    (VALID + "[memcached]\nttl = 31d\n", "memcached.ttl"),
    (VALID + "[memcached]\nttl = 3600\n", "memcached.ttl"),
    (VALID + "[mysql]\nhosts = db:port\n", "mysql.hosts"),
    (VALID + "[links]\ncode_length = 4\n", "links.code_length"),
    (VALID + "[links]\ncode_strategy = lucky\n", "links.code_strategy"),
    (VALID + "[limits]\nanonymous = maybe\n", "limits.anonymous"),
    (VALID + "stray words\n", "stray words"),
    (VALID.replace("https://", ""), "site.base_url"),
    (VALID.replace("sss", "s"), "site.secret"),
])
def test_a_mistyped_setting_stops_start_up_with_its_name(tmp_path, text, named):
    (tmp_path / "linklet.conf").write_text(text)
    result = subprocess.run([BINARY, "--config", tmp_path / "linklet.conf", "serve"],
                            capture_output=True, text=True)
    assert result.returncode == 1 and named in result.stderr


def test_help_needs_no_settings():
    for arguments in [], ["link", "--help"], ["link", "add", "--help"], ["purge", "--help"]:
        result = subprocess.run([BINARY, "--config", "/none", *arguments], capture_output=True)
        assert result.returncode == 0 and b"Usage:" in result.stdout


def test_check_says_what_to_fix(lab):
    site = lab.site(migrate=False)
    assert "run `linklet migrate`" in site.cli("check", check=False).stdout
    assert "from version 0" in site.cli("migrate").stdout
    assert "up to date" in site.cli("migrate").stdout
    assert "FAILED" not in site.cli("check").stdout

    # As an editor on Windows saves it.
    site.config.write_bytes(b"\xef\xbb\xbf" + site.config.read_bytes().replace(b"\n", b"\r\n"))
    assert "FAILED" not in site.cli("check").stdout


def test_check_names_each_backend_that_is_down(lab, site):
    nowhere = lab.folder()
    broken = lab.site({"mysql.hosts": nowhere / "a", "memcached.servers": nowhere / "b",
                       "site.trusted_proxies": "10.0.0.0/33"}, beside=site, start=False)
    result = broken.cli("check", check=False)
    assert result.returncode == 1
    assert re.findall("FAILED  ([^:]+)", result.stdout) == [
        "settings", "MySQL and schema", "Memcached"]


def test_metrics_need_their_token_and_sum_the_workers(lab, site, owner):
    assert site.get("/-/metrics").status == 404
    host = lab.site({"site.metrics_token": "watch"}, beside=site)
    assert host.get("/-/metrics", headers=owner.headers).status == 401

    code = owner.create()["code"]
    for _ in range(5):
        host.get(f"/{code}", headers={"Connection": "close"})
    host.workers.reload()
    text = host.get("/-/metrics", headers={"Authorization": "Bearer watch"}).text
    assert 'linklet_requests_total{class="3xx"} 5\n' in text
    assert sum(map(int, re.findall(r"linklet_lookups_total\S+ (\d+)", text))) == 5
