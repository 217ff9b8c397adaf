"""Who gets in, what they can reach, and the limits."""

import signal
import socket
import subprocess
import urllib.parse

import numpy
import requests
from astropy.table import Table

import node
import served
from served import NodeCase, statuses_in, table_in


class Starting(NodeCase):
    def test_explains_bad_options(self):
        (self.folder / "blank").write_text("\n")
        taken = urllib.parse.urlsplit(self.url).port
        for words, message in [(["--bind", "0.0.0.0"], "needs a token"), (["--bind", "::"], "needs a token"),
                               (["--bind", "here"], "no address"), (["--token-file", "blank"], "holds no token"),
                               (["--token-file", "missing"], "cannot read"), (["--port", taken], "cannot listen"),
                               (["PLANE=secret.csv"], "two tables"), (["--ivoid", "mine"], "no IVOA identifier"),
                               (["TAP_SCHEMA.x=secret.csv"], "cannot be named"), (["missing.csv"], "missing.csv")]:
            port = [] if "--port" in words else ["--port", "0"]
            ended = subprocess.run([self.program, "serve", "plane.csv", *map(str, words), *port], cwd=self.folder,
                                   env={"MILLIARD_CACHE_DIR": self.folder / "cache"}, capture_output=True, text=True)
            self.assertEqual((ended.returncode, ended.stdout), (1, ""))
            self.assertIn(message, ended.stderr)

    def test_stops_at_a_signal_while_it_works(self):
        with node.process(self.program, served.write_zeros(self.folder / "zeros.fits")) as (self.url, process):
            job = self.tap.submit_job(served.ENDLESS).run()
            self.assertEqual(self.phase_after(job.url, "QUEUED"), "EXECUTING")
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(), -signal.SIGINT)


class Access(NodeCase):
    def test_needs_its_token_everywhere(self):
        self.serve("plane.csv", token="s3cret:word")
        for path in "/", "/tap/tables", "/tap/async", "/cone/plane", "/footprint/plane", "/registry":
            for options, status in [({}, 401), ({"headers": {"Authorization": "Bearer s3cret"}}, 401),
                                    ({"auth": ("s3cret:word", "")}, 401), ({"auth": ("anyone", "s3cret:word")}, 200),
                                    ({"headers": {"Authorization": "Bearer s3cret:word"}}, 200)]:
                self.assertEqual(requests.get(self.url + path, **options).status_code, status, (path, options))
        reply = self.sync("SELECT * FROM plane")
        self.assertEqual((reply.status_code, reply.headers["WWW-Authenticate"].split()[0]), (401, "Basic"))

    def test_reads_a_token_as_notepad_saves_it(self):
        (self.folder / "token.txt").write_text("word\r\n", encoding="utf-8-sig")
        self.serve("plane.csv", "--token-file", "token.txt")
        self.assertEqual(requests.get(self.url, auth=("", "word")).status_code, 200)

    def test_answers_only_to_its_own_names(self):
        for headers, status in [({"Host": "localhost:1"}, 200), ({"Host": "[::1]"}, 200), ({"Host": "a/b"}, 400),
                                ({"Host": "other.invalid"}, 403), ({"Host": "127.0.0.1.invalid"}, 403),
                                ({"Origin": "https://other.invalid"}, 403), ({"Origin": "null"}, 403)]:
            self.assertEqual(requests.get(self.url + "/tap/tables", headers=headers).status_code, status, headers)

    def test_gives_its_public_url(self):
        self.serve("plane.csv", "--public-url", "https://archive.invalid/node/")
        reply = requests.post(self.url + "/tap/async", headers={"Host": "archive.invalid"}, allow_redirects=False)
        self.assertRegex(reply.headers["Location"], r"^https://archive\.invalid/node/tap/async/\w+$")

    def test_reads_no_other_file_and_changes_none(self):
        for table in "secret", '"secret.csv"', '"./secret.csv"':
            self.assert_refused(self.sync(f"SELECT * FROM {table}"), 400, "no table")
        for statement in "DROP TABLE stars", "DELETE FROM stars", "SELECT * FROM kinds; SELECT * FROM kinds":
            self.assert_refused(self.sync(statement), 400, "character")
        for path in "/secret.csv", "/tap/tables/secret", "/footprint/..%2Fsecret.csv":
            self.assertEqual(self.get(path).status_code, 404)
        self.assert_refused(requests.put(self.url + "/tap/tables", "x"), 405, "only GET")

    def test_fetches_nothing_for_a_client(self):
        listener = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        query = "SELECT * FROM TAP_UPLOAD.c"
        start = '<VOTABLE><RESOURCE><TABLE><FIELD name="a" datatype="char" arraysize="*"/><DATA>'
        end = "</DATA></TABLE></RESOURCE></VOTABLE>"
        for url in f"http://127.0.0.1:{listener.getsockname()[1]}/", (self.folder / "secret.csv").as_uri():
            self.assert_refused(self.sync(query, UPLOAD=f"c,{url}"), 400, "fetches no URL")
            reply = self.upload(query, f'{start}<BINARY><STREAM href="{url}"/></BINARY>{end}')
            self.assertIn("never fetched", reply.text)
            entity = f'<!DOCTYPE VOTABLE [<!ENTITY e SYSTEM "{url}">]>'
            document = f"{entity}{start}<TABLEDATA><TR><TD>&e;</TD></TR></TABLEDATA>{end}"
            self.assertNotIn("hidden", self.upload(query, document, FORMAT="csv").text)
        listener.setblocking(False)
        self.assertRaises(BlockingIOError, listener.accept)


class Limits(NodeCase):
    def connect(self):
        address = urllib.parse.urlsplit(self.url)
        return self.enterContext(socket.create_connection((address.hostname, address.port)))

    def test_rows(self):
        self.serve("stars.fits", "--max-rows", 10)
        self.assertEqual((self.tap.maxrec, self.tap.hardlimit), (10, 10))
        for asked in {}, {"MAXREC": 11}:
            reply = self.sync("SELECT id FROM stars", **asked)
            self.assertEqual((len(table_in(reply)), statuses_in(reply)[-1].get("value")), (10, "OVERFLOW"))
            self.assert_refused(self.sync("SELECT id FROM stars", FORMAT="csv", **asked), 400, "limit of 10 rows")
        self.assertEqual(len(self.sync("SELECT id FROM stars", FORMAT="csv", MAXREC=10).text.split()), 11)

    def test_time(self):
        self.serve(served.write_zeros(self.folder / "zeros.fits"), "--sync-seconds", 1, "--async-seconds", 1)
        job = self.submit(served.ENDLESS, EXECUTIONDURATION=1000, PHASE="RUN")
        self.assert_refused(self.sync(served.ENDLESS), 400, "limit of 1 s")
        self.assertEqual(self.phase_after(job, "QUEUED", "EXECUTING"), "ABORTED")
        self.assert_refused(requests.get(job + "/error"), 200, "limit of 1 s")

    def test_a_query_ends_with_its_client(self):
        self.serve(served.write_zeros(self.folder / "zeros.fits"), "--jobs", 1)
        with self.assertRaises(requests.Timeout):
            requests.post(self.url + "/tap/sync", {"QUERY": served.ENDLESS}, timeout=0.5)
        self.assertEqual(len(table_in(self.sync("SELECT TOP 2 x FROM zeros"))), 2)

    def test_size_of_a_request(self):
        self.serve("plane.csv", "--max-upload", "10k")
        query = "SELECT * FROM TAP_UPLOAD.c"
        small, large = (served.as_votable(Table({"a": numpy.arange(rows)})) for rows in (10, 1000))
        self.assertEqual(len(table_in(self.upload(query, small))), 10)
        self.assert_refused(self.upload(query, large), 413, "limit of 10,000 bytes")
        self.assert_refused(self.sync(query + " " * 1_000_000), 413, "limit of 1,000,000 bytes")
        self.assert_refused(requests.post(self.url + "/tap/sync", (b"x" * 100_000 for _ in range(40))), 413, "limit")
        self.assert_refused(self.sync(query, **{f"p{index}": 1 for index in range(100)}), 413, "limit of 100")
        self.assertEqual(self.get("/tap/sync", QUERY="x" * 9000).status_code, 414)
        headers = {f"X-{index}": "x" * 1000 for index in range(40)}
        self.assertEqual(requests.get(self.url, headers=headers).status_code, 400)

    def test_a_long_body_is_refused_before_it_is_sent(self):
        client = self.connect()
        client.sendall(b"POST /tap/sync HTTP/1.1\r\nHost: localhost\r\nContent-Length: 10000000000\r\n"
                       b"Content-Type: multipart/form-data; boundary=b\r\n\r\n")
        self.assertEqual(client.makefile().readline().split()[1], "413")

    def test_disk(self):
        self.serve("stars.fits", "--max-disk", "3M")
        self.assert_refused(self.sync("SELECT * FROM stars"), 400, "room on the disk")
        self.assert_refused(self.sync("SELECT COUNT(*) FROM stars AS a, stars AS b"), 400, "pairs")
        # Each gives its room back.
        for _ in range(10):
            self.assertEqual(len(table_in(self.sync("SELECT TOP 20000 id FROM stars"))), 20_000)

    def test_kept_jobs(self):
        self.serve("plane.csv")
        replies = [requests.post(self.url + "/tap/async", allow_redirects=False) for _ in range(501)]
        self.assert_refused(replies.pop(), 503, "limit of 500 jobs")
        requests.delete(replies.pop().headers["Location"])
        self.assertEqual(self.phase_after(self.submit("")), "PENDING")

    def test_idle_connections_give_way(self):
        self.serve("plane.csv")
        idle = [self.connect() for _ in range(210)]
        self.assertEqual(self.get("/tap/availability").status_code, 200)
        self.assertEqual(idle[0].recv(1), b"")
