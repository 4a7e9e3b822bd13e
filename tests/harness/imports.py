"""Running imports and exports, and looking at what they stored."""

import json
import subprocess

from harness.waiting import eventually


def import_text(owner, text, *options, kind="csv", check=True):
    """What the import printed."""
    data = text.encode() if isinstance(text, str) else text
    result = owner.site.cli("import", kind, "-", "--owner", owner.name, *options, stdin=data,
                            check=check)
    assert check or result.returncode == 1, result
    return (result.stdout + result.stderr).decode()


def export(owner, kind, *options):
    return owner.site.cli("export", "--owner", owner.name, "--format", kind, *options,
                          stdin=b"").stdout


def links_of(owner):
    """Every field of every link, by code."""
    return {link["code"]: link for link in map(json.loads, export(owner, "jsonl").splitlines())}


def kill_midway(site, arguments, key_to_hold, is_midway):
    """Runs an import that has to wait at `key_to_hold`, and kills it once `is_midway()`."""
    with site.connect_sql() as holder, holder.cursor() as cursor:
        holder.begin()
        cursor.execute("INSERT INTO links (code, owner_id, url, created_at) VALUES (%s, 0, '', 0)",
                       [key_to_hold])
        with subprocess.Popen(site.command(*arguments), stdin=subprocess.DEVNULL,
                              stdout=subprocess.DEVNULL) as process:
            try:
                eventually(is_midway)
            finally:
                process.kill()
        holder.rollback()
