"""`make install` and `make bundle`."""

import re
import shutil

from harness.shared_host import SharedHost
from harness.system import assert_serves_links, run
from stack.site import free_port


def test_the_installed_program_serves(lab, built):
    site = lab.site(migrate=False)
    site.binary = built / "prefix/bin/linklet"
    site.workers.responder = site.command("serve")
    site.cli("migrate")
    site.start()
    assert_serves_links(site.owner())
    assert site.get("/-/login").status == 200


def test_the_unit_names_the_prefix_and_is_hardened(built):
    unit = built / "prefix/lib/systemd/system/linklet.service"
    assert f"{built}/prefix/bin/linklet " in unit.read_text()
    assert run("systemd-analyze", "verify", "--man=no", unit) == ""
    run("systemd-analyze", "security", "--offline=true", "--threshold=20", unit)


def test_uninstall_leaves_no_file(built):
    assert [path for path in (built / "removed").rglob("*") if not path.is_dir()] == []


def test_the_manual_and_the_completion_know_every_command(built):
    listed = run(built / "prefix/bin/linklet", "--help")
    commands = re.findall(r"^  ([a-z]+)  ", listed, flags=re.MULTILINE)
    assert "setup" in commands
    manual = (built / "prefix/share/man/man1/linklet.1").read_text()
    assert [name for name in commands if not re.search(rf"^\.BI? \"?{name}\b", manual, re.M)] == []

    def complete(*words):
        return run("bash", "-c", f"""PATH={built}/prefix/bin:$PATH
            . {built}/prefix/share/bash-completion/completions/linklet
            COMP_WORDS=(linklet "$@") COMP_CWORD=$#; _linklet; echo "${{COMPREPLY[@]}}" """,
                   "bash", *words).split()

    assert complete("") == commands
    assert complete("--config", "none", "us") == ["user"]
    assert "add" in complete("user", "")
    assert complete("user", "add", "--pass") == ["--password-stdin"]


def test_the_bundle_serves_from_its_own_libraries(lab, built):
    mysql = lab.mysql(port=free_port())
    host = SharedHost(lab.folder())
    folder = shutil.copytree(built / "bundle", host.home / "linklet")
    borrowed = re.findall(rf"(\w+)\.so\S* => (?!{folder})", run("ldd", folder / "linklet"))
    assert set(borrowed) <= {"libc", "libm", "libresolv"}

    key = host.install(folder, f"127.0.0.1:{mysql.port}", "linklet")
    assert f"user_agent_rules = {folder}/regexes.yaml" in (folder / "linklet.conf").read_text()
    with host:
        assert_serves_links(host.site.client(key))
