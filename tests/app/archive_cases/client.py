"""What the cases have in common: the program, the running archive, and servers that misbehave."""

import csv
import http.server
import os
import subprocess
import tempfile
import threading
import unittest
import urllib.parse
from pathlib import Path

import holdings


class Mock(http.server.ThreadingHTTPServer):
    """`answer` gets a request's handler, and returns a body, or a status and a body, or None once it has replied."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.route, _, query = self.path.partition("?")
            self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if self.headers.get_content_type() == "application/x-www-form-urlencoded":
                query += "&" + self.body.decode()
            self.parameters = dict(urllib.parse.parse_qsl(query))
            self.server.requests.append(self)
            if (reply := self.server.answer(self)) is not None:
                self.reply(*(reply if isinstance(reply, tuple) else (200, reply)))

        do_POST = do_DELETE = do_GET

        def reply(self, status, body, headers=None):
            body = body.encode() if isinstance(body, str) else body
            self.send_response(status)
            for name, value in {"Content-Length": len(body), **(headers or {})}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), self.Handler)
        self.answer, self.requests, self.url = answer, [], f"http://127.0.0.1:{self.server_port}"


class ClientCase(unittest.TestCase):
    """Each case has a folder of its own, in which the program runs. No default leads away from loopback."""

    # archives.py sets them.
    program = None
    archive = None

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")},
            "XDG_CONFIG_HOME": f"{self.folder}/config", "MILLIARD_CACHE_DIR": f"{self.folder}/cache",
            "MILLIARD_DOWNLOAD_DIR": f"{self.folder}/downloads", "MILLIARD_REGISTRY": self.archive.url + holdings.TAP,
            "MILLIARD_SESAME": self.mock(lambda _: (404, "no resolver")).url}

    def mock(self, answer):
        server = self.enterContext(Mock(answer))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        self.addCleanup(server.shutdown)
        return server

    def milliard(self, *words, fails=False):
        """Returns the ended process."""
        ended = subprocess.run([self.program, *words], cwd=self.folder, env=self.environment, text=True,
                               stdin=subprocess.DEVNULL, capture_output=True)
        self.assertIn(ended.returncode, (1, 2) if fails else (0,), ended.stderr)
        return ended

    def script(self, *lines, fails=False):
        (self.folder / "case.mil").write_text("\n".join(lines))
        return self.milliard("run", "--force", "case.mil", fails=fails)

    def rows(self, file):
        with open(self.folder / file, newline="") as stream:
            return list(csv.DictReader(stream))
