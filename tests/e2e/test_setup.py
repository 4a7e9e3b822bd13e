"""`linklet setup`."""

import os
import pty
import secrets
import subprocess

import pytest

from harness.site import run_sql
from harness.system import Address, assert_serves_links, printed
from stack.backends import LOGIN

pytestmark = pytest.mark.any_server


@pytest.fixture
def blank(lab):
    """A site with no settings, database or account. `blank.name` is free for the last two."""
    site = lab.site(migrate=False)
    site.config.unlink()
    site.name = f"own_{secrets.token_hex(4)}"
    return site


def run_setup(site, *options, **run_options):
    return site.cli("setup", "--base-url", site.url, "--mysql-host", site.mysql.socket,
                    "--database", site.name, "--mysql-user", site.name, "--memcached", "none",
                    "--state-dir", "journal", "--run-as", LOGIN, *options, **run_options)


def test_from_nothing_to_a_site_that_serves(blank):
    output = run_setup(blank).stdout
    assert blank.config.stat().st_mode & 0o777 == 0o640
    assert (blank.directory / "journal").stat().st_mode & 0o777 == 0o700
    blank.cli("check")
    blank.start()
    assert_serves_links(Address(blank.port).client(printed("API key", output)))

    grants = [row[0].split(" TO ")[0] for row in run_sql(
        blank.mysql, None, f"SHOW GRANTS FOR {blank.name}@localhost")]
    database = blank.name.replace("_", r"\_")
    assert grants == ["GRANT USAGE ON *.*", "GRANT SELECT, INSERT, UPDATE, DELETE, CREATE, INDEX, "
                      f"ALTER ON `{database}`.*"]


def test_a_second_run_changes_nothing(blank):
    run_setup(blank)
    settings = blank.config.read_text()
    assert "password" not in run_setup(blank).stdout
    assert blank.config.read_text() == settings


def test_another_installs_account_is_left_alone_unless_it_is_named_as_existing(blank):
    password = r"it's a \ #password"
    run_sql(blank.mysql, None, f"CREATE DATABASE {blank.name}")
    run_sql(blank.mysql, None, f"CREATE USER {blank.name}@localhost IDENTIFIED BY %s", password)
    run_sql(blank.mysql, None, f"GRANT ALL ON {blank.name}.* TO {blank.name}@localhost")

    assert "--existing" in run_setup(blank, check=False).stderr
    assert "Access denied" in run_setup(blank, "--existing", stdin="wrong\n", check=False).stderr
    assert not blank.config.exists()
    run_setup(blank, "--existing", stdin=password + "\n")
    blank.cli("check")


def test_an_administrator_with_a_password_is_asked_for_it(blank):
    run_sql(blank.mysql, None, f"CREATE USER dba{blank.name}@localhost IDENTIFIED BY 'open'")
    run_sql(blank.mysql, None, f"GRANT ALL ON *.* TO dba{blank.name}@localhost WITH GRANT OPTION")
    refusal = run_setup(blank, "--mysql-admin", f"dba{blank.name}", check=False)
    assert "Access denied" in refusal.stderr
    run_setup(blank, "--mysql-admin", f"dba{blank.name}", stdin="open\n")
    blank.cli("check")


@pytest.mark.parametrize("option, value, named", [
    ("--base-url", "s.example", "base_url"),
    ("--base-url", "", "--base-url"),
    ("--database", "a`b", "mysql.database"),
    ("--mysql-user", "a'b", "mysql.user"),
    ("--mysql-host", "/nowhere.sock", "/nowhere.sock"),
])
def test_a_mistake_is_named_and_leaves_nothing(blank, option, value, named):
    result = run_setup(blank, option, value, check=False)
    assert result.returncode == 1 and named in result.stderr
    assert not blank.config.exists()
    assert not run_sql(blank.mysql, None, "SHOW DATABASES LIKE %s", blank.name)


def test_a_terminal_is_asked_each_question(blank):
    answers = [blank.url, blank.mysql.socket, "", blank.name, blank.name, "none", "grace"]
    keyboard, terminal = pty.openpty()
    os.write(keyboard, "".join(f"{answer}\n" for answer in answers).encode())
    result = subprocess.run(blank.command("setup", "--state-dir", "state", "--run-as", LOGIN),
                            stdin=terminal, capture_output=True, text=True, check=True)
    os.close(keyboard)
    os.close(terminal)
    assert "Database [linklet]: " in result.stderr
    assert "grace" in blank.cli("user", "list").stdout
