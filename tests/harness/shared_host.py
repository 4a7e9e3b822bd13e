"""Apache as a shared host runs it: mod_fcgid, .htaccess files, and nothing of Linklet's."""

import shutil
from pathlib import Path

from harness.site import ROOT
from harness.system import AS_ORDINARY, Address, hand_to_ordinary_user, printed, run
from stack.site import free_port
from stack.web import Apache, WebOptions


class SharedHost(Apache):
    """All of it runs as an ordinary user, and ends workers that idle for a second."""

    MODULES = "mpm_event authn_core authz_core dir fcgid mime rewrite"

    def __init__(self, home):
        super().__init__(home, free_port(), None, WebOptions())
        self.home = home
        self.web_folder = home / "public_html/go"
        self.site = Address(self.port, "/go")

    def configure(self, site):
        return self.around(f"""
            TypesConfig /dev/null
            DocumentRoot {self.web_folder.parent}
            <Directory {self.web_folder.parent}>
                Options FollowSymLinks
                AllowOverride Options FileInfo AuthConfig
            </Directory>
            FcgidIPCDir {self.directory}
            FcgidProcessTableFile {self.directory}/processes
            FcgidMinProcessesPerClass 0
            FcgidIdleTimeout 1
            FcgidIdleScanInterval 1""")

    def command(self):
        self.log.touch()
        hand_to_ordinary_user(self.home)
        return [*AS_ORDINARY, *super().command()]

    def install(self, program_folder, mysql_address, database):
        """Follows docs/install.md, and returns the admin's key."""
        shipped = ROOT / "conf/apache/shared-hosting"
        self.web_folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(shipped / "htaccess", self.web_folder / ".htaccess")
        starter = Path(shutil.copy(shipped / "linklet.fcgi", self.web_folder))
        starter.write_text(starter.read_text().replace("/home/you/linklet", str(program_folder)))
        hand_to_ordinary_user(self.home)
        return printed("API key", run(
            *AS_ORDINARY, "./linklet", "--config", "linklet.conf", "setup", "--existing",
            "--base-url", self.site.origin + self.site.path, "--mysql-host", mysql_address,
            "--database", database, "--memcached", "none", input="\n", cwd=program_folder))

    def workers(self):
        """The program's processes under this Apache."""
        found, parents = [], [self.pid]
        while parents:
            for task in Path(f"/proc/{parents.pop()}/task").glob("*"):
                try:
                    children = [int(pid) for pid in (task / "children").read_text().split()]
                    found += [pid for pid in children
                              if Path(f"/proc/{pid}/comm").read_text() == "linklet\n"]
                except OSError:
                    continue  # It has just ended.
                parents += children
        return found
