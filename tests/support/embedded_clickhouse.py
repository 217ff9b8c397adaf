"""A current ClickHouse on a loopback port: the engine that its makers ship as libchdb, behind a small HTTP front."""

import contextlib
import ctypes
import http.server
import os
import tempfile
import threading
import urllib.parse
from pathlib import Path

import clickhouse

LIBRARY = os.environ.get("MILLIARD_TEST_LIBCHDB")
# The others are settings.
OF_THE_PROTOCOL = {"query_id", "wait_end_of_query"}


def is_installed():
    return bool(LIBRARY)


class Session:
    def __init__(self, folder):
        self._library = ctypes.CDLL(LIBRARY)
        self._library.chdb_set_signal_handlers_enabled(0)
        arguments = (ctypes.c_char_p * 2)(b"clickhouse", f"--path={folder}".encode())
        self._handle = ctypes.c_void_p(self._call("connect", ctypes.c_void_p, 2, arguments))
        self._connection = ctypes.c_void_p.from_address(self._handle.value)

    def _call(self, name, result_type, *arguments):
        function = getattr(self._library, "chdb_" + name)
        function.restype = result_type
        return function(*arguments)

    def query(self, text):
        result = ctypes.c_void_p(self._call("query", ctypes.c_void_p, self._connection, text, b"TSV"))
        try:
            if error := self._call("result_error", ctypes.c_char_p, result):
                raise RuntimeError(error.decode(errors="replace"))
            return ctypes.string_at(self._call("result_buffer", ctypes.c_void_p, result),
                                    self._call("result_length", ctypes.c_size_t, result))
        finally:
            self._call("destroy_query_result", None, result)

    def close(self):
        self._call("close_conn", None, self._handle)


class Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        settings = dict(urllib.parse.parse_qsl(self.path.partition("?")[2]))
        try:
            for name in settings.keys() - OF_THE_PROTOCOL:
                self.server.session.query(f"SET {name} = '{settings[name]}'".encode())
            status, reply = 200, self.server.run(body)
        except RuntimeError as error:
            status, reply = 500, str(error).encode()
        self.send_response(status)
        self.send_header("Content-Length", len(reply))
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *_):
        pass


class Server(http.server.HTTPServer):
    """One shard, which is asked like a clickhouse.Cluster."""

    source, sql = clickhouse.Cluster.source, clickhouse.Cluster.sql

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.ports, self.session = [self.server_port], Session(folder / "data")
        self._rows = folder / "rows.native"

    def run(self, body):
        statement, mark, rows = body.partition(b" FORMAT Native\n")
        if mark:
            self._rows.write_bytes(rows)
            statement += f" FROM INFILE '{self._rows}' FORMAT Native".encode()
        return self.session.query(statement)


@contextlib.contextmanager
def cluster():
    with tempfile.TemporaryDirectory(prefix="chdb-") as folder, Server(Path(folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()
            server.session.close()
