"""Everything here is built from a clone of the last commit, which is then deleted."""

import shutil

import pytest

from harness.site import ROOT
from harness.system import run


@pytest.fixture(scope="session")
def built(session_lab):
    """A folder with the package, an install under prefix/ and the shared host's bundle/."""
    folder = session_lab.folder()
    folder.chmod(0o755)
    clone = folder / "clone"
    run("git", "clone", ROOT.as_uri(), clone)
    run("make", "-s", "-j2", "install", "bundle", f"PREFIX={folder}/prefix", cwd=clone)
    run("make", "install", f"DESTDIR={folder}/removed", cwd=clone)
    run("make", "uninstall", f"DESTDIR={folder}/removed", cwd=clone)
    run("make", "deb", cwd=clone)
    shutil.move(clone / "build/bundle", folder)
    shutil.move(next(clone.glob("build/deb/linklet_*.deb")), folder / "linklet.deb")
    shutil.rmtree(clone)
    return folder
