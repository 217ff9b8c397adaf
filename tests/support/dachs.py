#!/usr/bin/python3
"""An archive of its own for tests: DaCHS on loopback, with TAP, cone search, SIA 1 and 2, SSA and a registry.

Run by itself, with a CSV file of stars or none, it prints the archive's address, and keeps it up until its standard
input ends or it is terminated. holdings.py has the services' paths.
"""

import contextlib
import dataclasses
import grp
import os
import pathlib
import pwd
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import urllib.parse
import urllib.request

import holdings
import postgresql

RESOURCES = pathlib.Path(__file__).parent / "archive"
SETTINGS = """\
[general]
rootDir: {root}
group: {group}
sendmail:
[web]
bindAddress: 127.0.0.1
serverPort: {port}
serverURL: http://127.0.0.1:{port}
user: {user}
[ivoa]
authority: test.invalid
"""


@dataclasses.dataclass
class Archive:
    url: str
    # The rows of demo.stars, as CSV.
    stars: pathlib.Path
    # It holds the folders images and spectra.
    files: pathlib.Path


def is_installed():
    return shutil.which("dachs") is not None


def lay_out(root, url, stars):
    demo, registry = root / "inputs/demo", root / "inputs/rr"
    for folder in demo / "images", demo / "spectra", registry, root / "cache":
        folder.mkdir(parents=True)
    shutil.copyfile(RESOURCES / "demo.rd", demo / "q.rd")
    shutil.copyfile(RESOURCES / "rr.rd", registry / "q.rd")
    if stars:
        shutil.copyfile(stars, demo / "stars.csv")
    else:
        holdings.write_stars(demo / "stars.csv")
    holdings.write_images(demo / "images")
    holdings.write_spectra(demo / "spectra")
    holdings.write_registry(registry, url)
    # DaCHS would fetch this vocabulary from the IVOA if its cache had none.
    from gavo.utils import defuseFileName
    (root / "cache" / defuseFileName("http://www.ivoa.net/rdf/uat")).write_text('{"terms": {}}')
    return Archive(url, demo / "stars.csv", demo)


def wait_for(url, process):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    while process.poll() is None:
        with contextlib.suppress(OSError), direct.open(url):
            return
        time.sleep(0.1)
    raise RuntimeError("DaCHS has ended")


@contextlib.contextmanager
def server(stars=None):
    """Yields an Archive. `stars` is a CSV file with the columns id, ra, dec, mag, err (in arcsec) and name."""
    account = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())
    identity = {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as name, postgresql.server(jit="off") as database:
        home, port = pathlib.Path(name), postgresql.free_port()
        archive = lay_out(home / "root", f"http://127.0.0.1:{port}", stars)
        (home / "gavo.rc").write_text(SETTINGS.format(
            root=home / "root", port=port, user=account.pw_name, group=grp.getgrgid(account.pw_gid).gr_name))
        for path in home, *home.rglob("*"):
            os.chown(path, account.pw_uid, account.pw_gid)
        environment = {"HOME": name, "GAVOSETTINGS": f"{name}/gavo.rc", "PATH": "/usr/bin:/bin", "LC_ALL": "C.UTF-8"}
        options = dict(cwd=home, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, **identity)

        source = f"host=127.0.0.1 port={urllib.parse.urlsplit(database).port} dbname=postgres user=postgres"
        for words in ["init", "-d", source], ["imp", "//obscore"], ["imp", "demo/q"], ["imp", "rr/q"]:
            step = subprocess.run(["dachs", *words], stderr=subprocess.PIPE, text=True, **options)
            if step.returncode != 0:
                raise RuntimeError(f"dachs {words[0]} has failed: {step.stderr}")
        # In a group of its own, with the workers of its jobs.
        with subprocess.Popen(["dachs", "serve", "start", "-f"], start_new_session=True, **options) as process:
            try:
                wait_for(archive.url + "/tap/availability", process)
                yield archive
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with server(*sys.argv[1:]) as running:
        print(running.url, flush=True)
        sys.stdin.read()
