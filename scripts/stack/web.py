"""The web servers, each configured by its site.conf under conf/, moved onto a loopback port."""

import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from stack.service import IS_ROOT, Service, StackError, program

CONF = Path(__file__).resolve().parents[2] / "conf"
# Apache refuses to serve as root.
APACHE_USER = "www-data"


@dataclass(frozen=True)
class WebOptions:
    path: str = ""  # the base URL's sub-directory
    certificates: Path | None = None  # holds fullchain.pem and privkey.pem; turns TLS on
    htpasswd: Path | None = None  # turns the single sign-on block on
    limit_floods: bool = False  # turns nginx's limit_req lines on


class SiteFile:
    """A shipped file, with the edits that an operator would make."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.text = (CONF / name).read_text()

    def edit(self, pattern: str, replacement: str) -> None:
        self.text, count = re.subn(pattern, replacement, self.text, flags=re.MULTILINE)
        if count == 0:
            raise StackError(f"conf/{self.name} has nothing that matches {pattern}")

    def uncomment_block(self) -> None:
        self.edit(r"^    #(?=    |location|[$<}])", "    ")


class WebServer(Service):
    NAME: str

    def __init__(self, directory: Path, port: int, socket: Path, options: WebOptions) -> None:
        super().__init__(self.NAME, directory / self.NAME, port)
        self.port = port
        self.socket = socket
        self.options = options
        self.config = self.directory / f"{self.NAME}.conf"

    def start(self) -> None:
        self.directory.mkdir(exist_ok=True)
        site = SiteFile(f"{self.NAME}/site.conf")
        site.edit("/run/linklet/linklet.sock", str(self.socket))
        site.edit(r"/var/log/\w+", str(self.directory))
        if self.options.certificates:
            site.edit("/etc/letsencrypt/live/s.example", str(self.options.certificates))
        if self.options.htpasswd:
            site.uncomment_block()
            site.edit("/etc/linklet/htpasswd", str(self.options.htpasswd))
        self.config.write_text(self.configure(site))
        super().start()

    def configure(self, site: SiteFile) -> str:
        """Makes this server's own edits, and returns its whole configuration."""
        raise NotImplementedError


class Nginx(WebServer):
    NAME = "nginx"

    def configure(self, site: SiteFile) -> str:
        site.edit(r"^server \{\n    listen 80;[^}]*\}", "")
        site.edit(r"listen \[::\].*", "")
        if self.options.certificates:
            site.edit("listen 443", f"listen 127.0.0.1:{self.port}")
        else:
            site.edit("listen 443.*", f"listen 127.0.0.1:{self.port} backlog=4096;")
            site.edit("ssl_certificate.*", "")
        if self.options.limit_floods:
            site.edit("#limit_req", "limit_req")
        site.edit("(location (= )?)/", rf"\1{self.options.path}/")
        snippet = SiteFile("nginx/linklet-fastcgi.conf")
        (self.directory / "snippets").mkdir(exist_ok=True)
        (self.directory / "snippets/linklet-fastcgi.conf").write_text(snippet.text)
        return self.around(site.text)

    def around(self, http: str) -> str:
        spools = "".join(f"{kind}_temp_path {self.directory}/spool;\n"
                         for kind in ("client_body", "fastcgi", "proxy", "scgi", "uwsgi"))
        return f"""\
{"user root;" if IS_ROOT else ""}
daemon off;
worker_processes auto;
worker_rlimit_nofile 8192;
pid {self.directory}/nginx.pid;
events {{ worker_connections 4096; }}
http {{
access_log off;
{spools}
{http}
}}
"""

    def command(self) -> Sequence[str | Path]:
        return [program("nginx"), "-e", "stderr", "-p", self.directory, "-c", self.config]


class Lighttpd(WebServer):
    NAME = "lighttpd"

    def configure(self, site: SiteFile) -> str:
        if self.options.certificates:
            site.edit('":443"', f'"127.0.0.1:{self.port}"')
        else:
            site.edit(r'^server.modules \+= \("mod_openssl"\)[^}]*\}', "")
        site.edit('== "s.example"', '!= ""')
        site.edit('linklet_path = ""', f'linklet_path = "{self.options.path}"')
        (self.directory / "empty").mkdir(exist_ok=True)
        return f"""\
server.bind = "127.0.0.1"
server.port = {self.port}
server.document-root = "{self.directory}/empty"
server.upload-dirs = ("{self.directory}")
server.modules = ("mod_access")
{site.text}
"""

    def command(self) -> Sequence[str | Path]:
        return [program("lighttpd"), "-D", "-f", self.config]


class Apache(WebServer):
    NAME = "apache"
    MODULES = ("mpm_event alias authn_core authn_file auth_basic authz_core authz_user env "
               "proxy proxy_fcgi reqtimeout ssl")

    def configure(self, site: SiteFile) -> str:
        site.edit(r"\*:443", f"*:{self.port}")
        if not self.options.certificates:
            site.edit("^    SSL.*", "")
        site.edit('(<Location "|ErrorDocument 413 )/', rf"\1{self.options.path}/")
        # Beside the socket, where Apache's user can read it.
        shutil.copy(CONF / "apache/too-large.json", self.socket.parent)
        site.edit("/usr/share/linklet/apache", str(self.socket.parent))
        return self.around(site.text)

    def around(self, hosts: str) -> str:
        modules = "".join(f"LoadModule {name}_module /usr/lib/apache2/modules/mod_{name}.so\n"
                          for name in self.MODULES.split())
        user = f"User {APACHE_USER}\nGroup {APACHE_USER}" if IS_ROOT else ""
        return f"""\
{modules}
{user}
ServerName 127.0.0.1
Listen 127.0.0.1:{self.port}
PidFile apache.pid
DefaultRuntimeDir .
DocumentRoot /usr/share/apache2
ErrorLog {self.log}
{hosts}
"""

    def command(self) -> Sequence[str | Path]:
        return [program("apache2"), "-DFOREGROUND", "-d", self.directory, "-f", self.config]


SERVERS: dict[str, type[WebServer]] = {kind.NAME: kind for kind in (Nginx, Lighttpd, Apache)}
