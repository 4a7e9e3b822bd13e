"""For tests that use Linklet as an operator does, from outside the harness's own sites."""

import os
import pwd
import re
import shutil
import subprocess
from dataclasses import dataclass

from harness.client import Client
from harness.site import Site
from stack.service import IS_ROOT
from stack.site import open_connection

# Under root, tests that need an ordinary user take this one.
ORDINARY = pwd.getpwnam("nobody") if IS_ROOT else pwd.getpwuid(os.geteuid())
AS_ORDINARY = ["setpriv", f"--reuid={ORDINARY.pw_uid}", f"--regid={ORDINARY.pw_gid}",
               "--clear-groups", "--pdeathsig=TERM"] if IS_ROOT else []
# A make inside a test must not take the options of the one that runs the tests.
PLAIN_ENVIRONMENT = {name: value for name, value in os.environ.items()
                     if name not in ("MAKEFLAGS", "MAKELEVEL", "MFLAGS")}


def run(*command, **options):
    """The output of a command that must succeed."""
    result = subprocess.run([str(word) for word in command], text=True, stdout=subprocess.PIPE,
                            stderr=subprocess.STDOUT, env=PLAIN_ENVIRONMENT,
                            **{"input": "", **options})
    assert result.returncode == 0, result.stdout
    return result.stdout


def hand_to_ordinary_user(folder):
    for path in [folder, *folder.rglob("*")]:
        shutil.chown(path, ORDINARY.pw_uid, ORDINARY.pw_gid)


def make_certificates(folder):
    """A self-signed one for 127.0.0.1, under the names that the shipped files use."""
    run("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
        "-nodes", "-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1",
        "-keyout", folder / "privkey.pem", "-out", folder / "fullchain.pem")
    return folder


def printed(label, output):
    """What follows "label:" in the output of `make run` or `linklet setup`."""
    return re.search(rf"{label}: +(\S+)", output)[1]


@dataclass
class Address:
    """Stands for a site that something else runs."""

    port: int
    path: str = ""
    certificates: object = None
    BROWSER = Site.BROWSER

    @property
    def origin(self):
        return f"{'https' if self.certificates else 'http'}://127.0.0.1:{self.port}"

    def connection(self):
        return open_connection(self.port, self.certificates)

    def client(self, key=None):
        return Client(self, key and {"X-Api-Key": key})


def assert_serves_links(client):
    """Makes a link and follows it. Returns its code."""
    reply = client.post("/links", json={"url": "https://example.com/served"})
    assert reply.status == 201, reply
    assert client.get(reply.json()["short_url"]).location == "https://example.com/served"
    return reply.json()["code"]
