"""What the client does with services that misbehave, and with secrets."""

import base64
import signal
import socket
import subprocess
import threading

from client import ClientCase

STATUS = '<INFO name="QUERY_STATUS" value="{}">{}</INFO>'


def votable(values, after="", name="n"):
    rows = "".join(f"<TR><TD>{value}</TD></TR>" for value in values)
    return (f'<VOTABLE version="1.4"><RESOURCE type="results">{STATUS.format("OK", "")}<TABLE>'
            f'<FIELD name="{name}" datatype="long"/><DATA><TABLEDATA>{rows}</TABLEDATA></DATA></TABLE>{after}'
            "</RESOURCE></VOTABLE>")


class Faults(ClientCase):
    def service(self, answer):
        """It has no capabilities."""
        return self.mock(lambda request: (404, "") if request.route.endswith("/capabilities") else answer(request))

    def query(self, server, *words, adql="SELECT n FROM t", fails=False):
        ended = self.milliard("query", adql, "--tap", server.url + "/tap", "-o", "out.csv", "--force", *words,
                              fails=fails)
        self.assertEqual((self.folder / "out.csv").exists(), not fails)
        return ended.stderr

    def test_gives_up_on_a_refused_connection(self):
        with socket.socket() as closed:
            closed.bind(("127.0.0.1", 0))
            url = f"http://127.0.0.1:{closed.getsockname()[1]}/tap"
            ended = self.milliard("query", "SELECT 1", "--tap", url, fails=True)
        self.assertRegex(ended.stderr, "not available.*3 tries")

    def test_gives_up_on_silence(self):
        over = threading.Event()
        server = self.service(lambda _: over.wait() and None)
        self.addCleanup(over.set)
        self.environment["MILLIARD_TIMEOUT"] = "0.3"
        self.assertIn("not available", self.query(server, fails=True))

    def test_tries_a_busy_service_again(self):
        answers = [(503, ""), (429, ""), votable([1, 2])]
        self.query(self.service(lambda _: answers.pop(0)))
        self.assertEqual(len(self.rows("out.csv")), 2)

    def test_refuses_a_reply_that_is_cut_off(self):
        whole = votable(range(77))
        cut = whole[:whole.index("<TR><TD>50")]

        def hang_up(request):
            request.send_response(200)
            request.end_headers()
            request.wfile.write(cut.encode())

        for answer in hang_up, lambda request: request.reply(200, cut, {"Content-Length": len(whole)}), lambda _: cut:
            server = self.service(answer)
            self.assertRegex(self.query(server, fails=True), "cut off")
            self.assertLess(len(server.requests), 6)

    def test_refuses_rows_that_an_error_follows(self):
        server = self.service(lambda _: votable(range(7), STATUS.format("ERROR", "disk &lt;full&gt;")))
        self.assertIn("disk <full>", self.query(server, fails=True))

    def test_refuses_a_page_that_is_no_table(self):
        for page in "<!DOCTYPE html><html><body>Down for repairs<br></body></html>", "Down for repairs", "":
            self.assertIn("the reply of", self.query(self.service(lambda _: page), fails=True))

    def test_finds_a_silent_limit_by_counting(self):
        for rows, warning in (5000, "sent 2,000 of its 5,000 rows"), (2000, None):
            server = self.service(
                lambda request: votable([rows] if "COUNT" in request.parameters["QUERY"] else range(2000)))
            self.assertIn(warning, self.query(server)) if warning else self.assertEqual(self.query(server), "")

    def test_warns_of_a_limit_that_cannot_be_counted(self):
        server = self.service(
            lambda request: (400, "") if "COUNT" in request.parameters["QUERY"] else votable(range(2000)))
        self.assertIn("may be truncated", self.query(server))

    def test_follows_a_service_that_has_moved_but_not_for_ever(self):
        adql = "SELECT n FROM t WHERE a = '1+1 & 50% = ü#?'"
        goal = self.service(lambda _: votable([4]))
        moved = self.service(lambda request: request.reply(301, "", {"Location": goal.url + request.path}))
        self.query(moved, adql=adql)
        self.assertEqual(goal.requests[-1].parameters["QUERY"], adql)
        (self.folder / "out.csv").unlink()
        self.assertIn("redirects more than", self.query(
            self.service(lambda request: request.reply(307, "", {"Location": request.path})), fails=True))
        (self.folder / "own.vot").write_text(votable([1]))
        self.assertIn("not http or https", self.query(
            self.service(lambda request: request.reply(303, "", {"Location": f"file://{self.folder}/own.vot"})),
            fails=True))

    def test_deletes_a_job_that_is_interrupted(self):
        polled = threading.Event()

        def answer(request):
            if request.route == "/tap/async":
                return request.reply(303, "", {"Location": "/elsewhere/7"})
            if request.command == "GET":
                polled.set()
            return '<job xmlns="http://www.ivoa.net/xml/UWS/v1.0"><phase>EXECUTING</phase></job>'

        server = self.service(answer)
        with subprocess.Popen([self.program, "query", "SELECT 1", "--async", "--tap", server.url + "/tap"],
                              env=self.environment, stderr=subprocess.DEVNULL) as running:
            self.assertTrue(polled.wait(60))
            running.send_signal(signal.SIGINT)
        self.assertIn(("DELETE", "/elsewhere/7"), [(request.command, request.route) for request in server.requests])

    def test_finds_the_only_result_of_a_job_under_any_name(self):
        job = ('<job xmlns="http://www.ivoa.net/xml/UWS/v1.0" xmlns:x="http://www.w3.org/1999/xlink">'
               '<phase>COMPLETED</phase><results><result id="votable" x:href="/store/7.xml"/></results></job>')

        def answer(request):
            if request.command != "GET":
                return request.reply(303, "", {"Location": "/jobs/7"})
            return {"/jobs/7": job, "/store/7.xml": votable([4])}.get(request.route, (404, ""))

        self.query(self.service(answer), "--async")
        self.assertEqual(self.rows("out.csv"), [{"n": "4"}])

    def test_uploads_only_the_columns_that_are_named(self):
        (self.folder / "private.csv").write_text("ra,secret_note\n1.5,hush\n")
        server = self.service(lambda _: votable([1]))
        self.query(server, "--table", "m=private.csv", adql="SELECT COUNT(*) FROM TAP_UPLOAD.m WHERE ra > 2 * 0.5")
        self.assertRegex(server.requests[-1].body, b'name="ra"')
        self.assertNotRegex(server.requests[-1].body, b"secret_note|private")

    def test_uploads_binary_rows_only_to_a_service_that_knows_them(self):
        (self.folder / "m.csv").write_text("ra\n1.5\n")
        capabilities = ('<capabilities><capability standardID="ivo://ivoa.net/std/TAP"><outputFormat '
                        'ivo-id="ivo://ivoa.net/std/TAPRegExt#output-votable-{}"/></capability></capabilities>')
        for offered, sent in ("td", b"<TD>1.5</TD>"), ("binary2", b"<BINARY2>"):
            server = self.mock(lambda request: capabilities.format(offered) if request.route.endswith("/capabilities")
                               else votable([1]))
            self.query(server, "--table", "m=m.csv", adql="SELECT ra FROM TAP_UPLOAD.m")
            self.assertIn(sent, server.requests[-1].body)
            self.assertIn(b'<RESOURCE type="results">', server.requests[-1].body)

    def test_gives_credentials_to_their_own_host_alone(self):
        other = self.mock(lambda _: "x\n1\n2\n")
        own = self.mock(lambda request: request.reply(302, "", {"Location": other.url + "/t.csv"})
                        if "Authorization" in request.headers else (401, ""))
        self.assertIn("sign in to " + own.url, self.milliard("info", own.url + "/t.csv", fails=True).stderr)
        self.environment["MILLIARD_CREDENTIALS"] = str(self.folder / "keys")
        for entry, header in ("bearer s3cret", "Bearer s3cret"), (
                "basic ann s3cret wörd", "Basic " + base64.b64encode("ann:s3cret wörd".encode()).decode()):
            (self.folder / "keys").write_text(f"# mine\r\n{own.url}/ {entry}\r\n")
            self.script(f"open {own.url}/t.csv", "workspace save work.milliard", "export copy.csv")
            self.assertEqual(own.requests[-1].headers["Authorization"], header)
            self.assertEqual(len(self.rows("copy.csv")), 2)
            self.assertNotRegex((self.folder / "work.milliard").read_text(), "s3cret|" + header.split()[1][:12])
        self.assertEqual([request.headers["Authorization"] for request in other.requests], [None] * len(other.requests))
        with_password = own.url.replace("//", "//ann:pw@") + "/t.csv"
        self.assertIn("must not hold", self.milliard("info", with_password, fails=True).stderr)

    def test_refuses_a_file_that_is_cut_off(self):
        server = self.mock(lambda request: request.reply(200, "x\n1\n2\n", {"Content-Length": 100}))
        self.assertIn("cut off", self.milliard("info", server.url + "/t.csv", fails=True).stderr)
