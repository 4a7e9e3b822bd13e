"""What Prometheus and syslog make of a worker."""

import re
import socket

from harness import eventually
from harness.system import run
from stack.service import IS_ROOT, program


def test_promtool_accepts_the_metrics(lab):
    site = lab.site({"site.metrics_token": "token"})
    site.get(f"/{site.owner().create()['code']}")
    metrics = site.get("/-/metrics", headers={"Authorization": "Bearer token"}).text

    assert run("promtool", "check", "metrics", input=metrics) == ""
    assert set(re.findall(r"# TYPE linklet_(\w+)", metrics)) >= {
        "requests_total", "request_duration_seconds", "lookups_total", "journal_backlog_bytes",
        "backend_errors_total"}


def test_single_lines_reach_syslog_when_standard_error_goes_nowhere(lab):
    folder = lab.folder()
    site = lab.site({"mysql.hosts": folder / "absent.sock"}, migrate=False)
    syslog = lab.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
    syslog.bind(str(folder / "log"))
    syslog.settimeout(30)

    # The workers get a /dev of their own, whose log is the socket above.
    as_root = [] if IS_ROOT else ["--map-root-user"]
    command = [program("unshare"), "--mount", *as_root, "sh", "-ec", f"""
        touch {folder}/null
        mount --bind /dev/null {folder}/null
        mount --rbind {folder} /dev
        exec "$@" >/dev/null 2>&1""", "sh", *site.workers.command()]
    site.workers.command = lambda: command
    site.workers.start()

    line = eventually(lambda: re.fullmatch(".*absent.sock.*", syslog.recv(4096).decode()))[0]
    daemon_error, pid = re.match(r"<(\d+)>.* linklet\[(\d+)\]: .*cannot use MySQL", line).groups()
    assert int(daemon_error) == 3 << 3 | 3 and int(pid) in site.workers.pids()
    assert site.logs() == ""
