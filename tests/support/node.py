"""A `milliard serve` of its own for tests and benchmarks, on a free port of loopback."""

import contextlib
import json
import os
import subprocess
import tempfile


@contextlib.contextmanager
def process(program, *words, token=None, cwd=None, port=0):
    """Yields its URL and its process. `words` are [NAME=]SOURCE and options. It has a cache of its own."""
    with tempfile.TemporaryDirectory() as folder:
        command = [program, "serve", *map(str, words), "--port", str(port), "--json"]
        if token:
            with open(f"{folder}/token", "w") as file:
                print(token, file=file)
            command += ["--token-file", file.name]
        with subprocess.Popen(command, cwd=cwd, env={**os.environ, "MILLIARD_CACHE_DIR": f"{folder}/cache"},
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as running:
            try:
                if not (line := running.stdout.readline()):
                    raise RuntimeError(f"the node has ended with status {running.wait()}")
                yield json.loads(line)["url"], running
            finally:
                running.terminate()


@contextlib.contextmanager
def server(program, *words, **options):
    """The same, but yields only the URL. TAP is at /tap below it."""
    with process(program, *words, **options) as (url, _):
        yield url
