#!/usr/bin/env python3
"""A PostgreSQL server of its own, for tests and benchmarks.

Run by itself, it prints the server's address and keeps it up until its standard input ends.
"""

import contextlib
import glob
import os
import shutil
import socket
import subprocess
import sys
import tempfile


def program(name):
    return shutil.which(name) or sorted(glob.glob(f"/usr/lib/postgresql/*/bin/{name}"))[-1]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextlib.contextmanager
def server(parent=None, **settings):
    """Yields its address. The user "reader" needs the password "secret", once a test has created it."""
    # PostgreSQL refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(dir=parent) as folder:
        if user:
            shutil.chown(folder, user)

        def run(name, *words):
            subprocess.run([program(name), "-D", "data", *words], cwd=folder, user=user, check=True,
                           stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)

        run("initdb", "-U", "postgres", "-E", "UTF8", "--locale=C", "--no-sync", "-A", "trust")
        with open(f"{folder}/data/pg_hba.conf", "w") as rules:
            rules.write("host all reader 127.0.0.1/32 scram-sha-256\nhost all all 127.0.0.1/32 trust\n")
        port = free_port()
        settings = {"listen_addresses": "127.0.0.1", "port": port, "unix_socket_directories": "", "fsync": "off",
                    **settings}
        options = " ".join(f"-c {key}={value}" for key, value in settings.items())
        run("pg_ctl", "-l", "log", "-w", "-o", options, "start")
        try:
            yield f"postgresql://postgres@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "-m", "immediate", "-w", "stop")


if __name__ == "__main__":
    with server() as address:
        print(address, flush=True)
        sys.stdin.read()
