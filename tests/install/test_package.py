"""The Debian package, installed as docs/install.md says, with Debian's own web server files.

It all happens in a mount namespace whose changes vanish, so the machine is left as it was.
"""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import eventually
from harness.site import run_sql
from harness.system import Address, assert_serves_links, make_certificates, printed, run
from stack.service import IS_ROOT, Service
from stack.site import free_port

pytestmark = pytest.mark.skipif(not IS_ROOT, reason="dpkg and mount need root")

# How each server takes the shipped file and starts. The edits move it to a loopback port.
WEB_SERVERS = {
    "nginx": r"""
        cp /usr/share/linklet/nginx/linklet-fastcgi.conf /etc/nginx/snippets/
        rm -f /etc/nginx/sites-enabled/*
        sed "/listen \[::\]/d; s/listen 443/listen 127.0.0.1:$port/
             s/listen 80/listen 127.0.0.1:$spare/; $name" \
            /usr/share/linklet/nginx/site.conf >/etc/nginx/sites-enabled/linklet.conf
        exec /usr/sbin/nginx -g 'daemon off;'""",
    "lighttpd": r"""
        sed "s/\":443/\"127.0.0.1:$port/; $name" \
            /usr/share/linklet/lighttpd/site.conf >/etc/lighttpd/conf-enabled/50-linklet.conf
        sed -i "/use-ipv6/d; s/^server.port.*/server.port = $spare\nserver.bind = \"127.0.0.1\"/" \
            /etc/lighttpd/lighttpd.conf
        exec /usr/sbin/lighttpd -D -f /etc/lighttpd/lighttpd.conf""",
    "apache": r"""
        sed "s/:443/:$port/; $name" \
            /usr/share/linklet/apache/site.conf >/etc/apache2/sites-enabled/linklet.conf
        echo "Listen 127.0.0.1:$port" >/etc/apache2/ports.conf
        a2enmod proxy_fcgi reqtimeout ssl
        mkdir -p /run/apache2 /run/lock
        . /etc/apache2/envvars
        exec /usr/sbin/apache2 -DFOREGROUND""",
}


class Script(Service):
    """Any command, as a service."""

    def __init__(self, folder, command, address=None):
        super().__init__("script", folder, address)
        self.command = lambda: command


class Machine:
    def __init__(self, lab):
        self.lab = lab
        layers = lab.folder()
        self.holder = Script(lab.folder(), ["unshare", "--mount", "sh", "-ec", f"""
            mount -t tmpfs none {layers}
            for name in etc usr var; do
                mkdir {layers}/$name {layers}/$name.work
                mount -t overlay none /$name \
                    -o lowerdir=/$name,upperdir={layers}/$name,workdir={layers}/$name.work
            done
            mount -t tmpfs -o mode=755 none /run
            echo ready
            exec sleep infinity"""])
        self.holder.is_ready = lambda: "ready" in self.holder.log.read_text()
        lab.enter_context(self.holder)

    def shell(self, script):
        return ["nsenter", "--mount", f"--target={self.holder.pid}", "sh", "-ec", script]

    def run(self, script):
        return run(*self.shell(script))

    def share_socket(self, socket, path):
        socket.chmod(0o666)
        self.run(f"install -D /dev/null {path}; mount --bind {socket} {path}")

    def unit_command(self, name):
        """A command of the installed unit, for a shell. There is no systemd here to run it."""
        unit = self.run("cat /lib/systemd/system/linklet.service").replace("\\\n", "")
        command = re.search(rf"^{name}=(.*)", unit, re.MULTILINE)[1].replace("$$", "$")
        return ("exec setpriv --reuid=linklet --regid=linklet --init-groups --no-new-privs "
                f"--pdeathsig=TERM {command}")


@pytest.fixture(scope="module")
def machine(module_lab, built):
    machine = Machine(module_lab)
    mysql = module_lab.mysql()
    run_sql(mysql, None, "DROP USER linklet@localhost")
    run_sql(mysql, None, "DROP DATABASE linklet")
    machine.share_socket(mysql.socket, "/run/mysqld/mysqld.sock")
    machine.share_socket(module_lab.memcached().socket, "/run/memcached.sock")
    machine.address = Address(free_port(), certificates=make_certificates(module_lab.folder()))

    machine.run(f"dpkg -i {built}/linklet.deb")
    machine.key = printed("API key", machine.run(
        f"linklet setup --base-url {machine.address.origin} --memcached /run/memcached.sock"))
    machine.workers = Script(module_lab.folder(), machine.shell(
        f"umask 077; WORKERS=2; {machine.unit_command('ExecStart')}"))
    machine.workers.is_ready = lambda: machine.run("ls /run/linklet")
    module_lab.enter_context(machine.workers)
    return machine


def start_web_server(lab, machine, server):
    address = machine.address
    lab.enter_context(Script(lab.folder(), machine.shell(f"""
        port={address.port} spare={free_port()}
        name='s|/etc/letsencrypt/live/s.example|{address.certificates}|; s/s\\.example/127.0.0.1/'
        {WEB_SERVERS[server]}"""), address.port))
    client = address.client(machine.key)
    eventually(lambda: client.get("/-/healthz").status == 200)
    return client


@pytest.mark.parametrize("server", WEB_SERVERS)
def test_it_serves_links_and_counts_clicks(lab, machine, server):
    client = start_web_server(lab, machine, server)
    code = assert_serves_links(client)
    eventually(lambda: client.get(f"/links/{code}").json()["clicks"] == 1)
    assert client.get("/-/login").status == 200
    assert client.get("/").status in (200, 302, 303)


def test_a_reload_fails_no_request(lab, machine):
    client = start_web_server(lab, machine, "nginx")
    pid = machine.workers.pid

    def worker_pids():
        return set(machine.run(f"cat /proc/{pid}/task/{pid}/children").split())

    def reload():
        former = worker_pids()
        machine.run(f"MAINPID={pid}; {machine.unit_command('ExecReload')}")
        eventually(lambda: len(worker_pids() - former) == 2)

    with ThreadPoolExecutor() as pool:
        reloading = pool.submit(reload)
        while not reloading.done():
            assert_serves_links(client)
        reloading.result()


def test_only_those_who_need_them_reach_the_files(machine):
    assert machine.run("stat -c '%a %U:%G' /etc/linklet/linklet.conf /var/lib/linklet /run/linklet "
                       "/run/linklet/linklet.sock").splitlines() == [
        "640 root:linklet", "700 linklet:linklet", "2750 linklet:www-data", "660 linklet:www-data"]


def test_an_upgrade_keeps_the_settings_and_a_purge_removes_them(lab, built):
    machine = Machine(lab)
    machine.run(f"dpkg -i {built}/linklet.deb; mkdir /etc/linklet; echo >/etc/linklet/linklet.conf")
    assert "linklet migrate" in machine.run(f"dpkg -i {built}/linklet.deb")
    machine.run("test -e /etc/linklet/linklet.conf; dpkg --purge linklet; test ! -e /etc/linklet")
