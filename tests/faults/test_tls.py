"""With mysql.tls, Linklet talks only to a server that proves who it is, and never in plain text."""

import pytest

from harness import eventually
from harness.site import run_sql
from harness.system import make_certificates
from stack.site import free_port


@pytest.fixture(scope="module")
def certificates(module_lab):
    return make_certificates(module_lab.folder())


@pytest.fixture(scope="module")
def mysql(module_lab, certificates):
    return module_lab.mysql(f"--ssl-cert={certificates}/fullchain.pem", "--userstat",
                            f"--ssl-key={certificates}/privkey.pem", port=free_port())


@pytest.fixture
def site(lab, mysql, certificates):
    return lab.site({"mysql.hosts": f"127.0.0.1:{mysql.port}", "mysql.database": "linklet",
                     "mysql.tls": True, "mysql.tls_ca": certificates / "fullchain.pem"},
                    migrate=False)


def logins(mysql):
    """Linklet's: how many in all, and how many over TLS."""
    [counts] = run_sql(mysql, None, "SELECT SUM(total_connections), SUM(total_ssl_connections) "
                       "FROM information_schema.user_statistics WHERE user = 'linklet'")
    return counts


def assert_is_refused(site, mysql):
    before = logins(mysql)
    for command in "check", "migrate":
        result = site.cli(command, check=False)
        assert result.returncode == 1 and "(error 2026)" in result.stdout + result.stderr
    site.workers.start()
    site.web.start()
    eventually(lambda: "(error 2026)" in site.logs())
    assert site.get("/anything").status == 503
    assert logins(mysql) == before


def test_every_connection_is_encrypted(site, mysql):
    site.mysql, site.database = mysql, "linklet"
    site.cli("migrate")
    site.start()
    code = site.owner().create()["code"]
    assert site.get(f"/{code}").status == 302
    site.stop()
    total, encrypted = logins(mysql)
    assert total == encrypted > 3


def test_a_certificate_from_another_authority_is_refused(lab, site, mysql):
    site.configure({"mysql.tls_ca": make_certificates(lab.folder()) / "fullchain.pem"})
    assert_is_refused(site, mysql)


def test_a_self_signed_certificate_is_refused_without_tls_ca(site, mysql):
    site.configure({"mysql.tls_ca": ""})
    assert_is_refused(site, mysql)


def test_a_certificate_for_another_name_is_refused(site, mysql):
    site.configure({"mysql.hosts": f"localhost:{mysql.port}"})
    assert_is_refused(site, mysql)


def test_a_server_without_tls_is_refused(lab, site):
    plain = lab.mysql("--skip-ssl", "--userstat", port=free_port())
    site.configure({"mysql.hosts": f"127.0.0.1:{plain.port}"})
    assert_is_refused(site, plain)
    site.configure({"mysql.tls": False, "mysql.tls_ca": ""})
    site.cli("migrate")
