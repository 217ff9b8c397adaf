"""`milliard://`: our client and a second one against the server, and our client against a server that lies."""

import contextlib
import http.server
import json
import os
import random
import struct
import subprocess
import threading
import time
from urllib.parse import quote, urlsplit

import numpy
import requests

import engine_client as wire
import node
from engine_client import Client, Refused, listed, natural, real, text, whole
from served import ODD_TABLE, STARS, NodeCase, write_zeros

ENDLESS = " + ".join(f"sin(x + {step})" for step in range(100))


def address(url, table):
    return f"milliard{'+https' * url.startswith('https')}://{urlsplit(url).netloc}/{quote(table)}"


def until(condition):
    for _ in range(600):
        if condition():
            return
        time.sleep(0.1)
    raise AssertionError("it has not come about")


def is_busy(process):
    def ticks():
        with open(f"/proc/{process.pid}/stat") as file:
            return sum(map(int, file.read().rsplit(")")[-1].split()[11:13]))
    before = ticks()
    time.sleep(0.3)
    return ticks() - before > 1


class EngineCase(NodeCase):
    def start(self, *words, **variables):
        variables = {**os.environ, "MILLIARD_CACHE_DIR": str(self.folder / "client"), **variables}
        return subprocess.Popen([self.program, *map(str, words)], cwd=self.folder, env=variables, text=True,
                                stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)

    def output(self, *words, script=None, **variables):
        running = self.start(*words, **variables)
        output, complaint = running.communicate(script, timeout=120)
        self.assertEqual(running.returncode, 0, complaint)
        return output

    def complaint(self, *words, **variables):
        running = self.start(*words, **variables)
        output, complaint = running.communicate(timeout=120)
        self.assertEqual((running.returncode, output), (1, ""), complaint)
        return complaint


class SameAnswers(EngineCase):
    def test_subcommands_print_what_they_do_for_the_file(self):
        for file, table, words in [
                ("kinds.vot", "kinds", ["convert", "-"]),
                ("odd.csv", ODD_TABLE, ["convert", "-"]),
                ("bright.csv", "sky.bright", ["convert", "-"]),
                ("stars.fits", "STARS", ["convert", "-", "--where", "in_polygon(ra, dec, [0, 0, 9, 1, 3, 8])"]),
                ("stars.fits", "stars", ["convert", "-", "--sort", "mag", "--descending", "--limit", "9"]),
                ("kinds.vot", "kinds", ["stats", "--quantiles", "0,0.5,1", "--json"]),
                *(("stars.fits", "stars", ["bin", "--axis", "ra:0:12:40", "--axis", "dec:-9:9:7", "--stat", statistic])
                  for statistic in ["count", "max(id)", "min(mag)", "median(mag)", "sum(-1)"]),
                ("stars.fits", "stars", ["aggregate", "--by", "band", "--by", "band,ra > 5", "--stat", "max(id)"])]:
            with self.subTest(words=words):
                here, there = (self.output(words[0], source, *words[1:]) for source in (file, address(self.url, table)))
                self.assertEqual(*([line for line in each.splitlines() if not line.endswith(" s")]
                                   for each in (here, there)))

    def test_a_script_and_its_workspace(self):
        def play(source, name):
            lines = [f"open {source} bare", "select faint mag > 15 and band != 'g'", "cone patch 2 3 1deg",
                     "fit x ra y dec degree 2 of patch", "index sky", "density x dec y mag", f"grid {name}-1.csv",
                     "histogram x band", f"grid {name}-2.csv", "density x dec y mag", "layer ellipses ra, mag",
                     f"figure {name}.png", f"workspace save {name}.milliard", f"workspace open {name}.milliard",
                     "export - of patch columns id, band"]
            printed = self.output("run", "-", script="\n".join(lines)).replace(name, "")
            return [printed, *((self.folder / f"{name}-{number}.csv").read_text() for number in (1, 2))]
        self.assertEqual(play("stars.fits", "first"), play(address(self.url, "stars"), "second"))

    def test_a_query_may_be_longer_than_a_form(self):
        rows = " ".join(map(str, range(0, 900_000, 3)))
        script = f"open {address(self.url, 'stars')} bare\nselect s in_rows('{rows}')\nexport - of s columns id"
        self.assertEqual(list(map(int, self.output("run", "-", script=script).split()[1:])), list(STARS["id"][::3]))

    def test_the_manual_is_enough_to_write_a_client(self):
        client = Client(self.url, "stars")

        def ask(request, **options):
            return client.ask(request, **options)[-1]["result"]

        for level, count in [(-2, 80), (2, 5)]:
            edges = (numpy.arange(count + 1) - count // 2) * 2.0**level
            numpy.testing.assert_array_equal(ask(wire.counts(("dec", level, -(count // 2), count))),
                                             numpy.histogram(STARS["dec"], edges)[0])
        self.assertEqual(ask(wire.summary(), where="mag < 6"), (STARS["mag"] < 6).sum())
        self.assertEqual(ask(wire.nearest("dec", "mag", (1, 9), (1, 1))),
                         numpy.hypot(STARS["dec"] - 1, STARS["mag"].astype("f8") - 9).argmin())
        order = numpy.argsort(STARS["dec"])
        page = ask(wire.page("id", "dec", 70, 5))
        self.assertEqual((page["rows"], list(page["values"][0])), (list(order[70:75]), list(STARS["id"][order[70:75]])))
        self.assertEqual(ask(wire.find("dec", "0")), order[(STARS["dec"] < 0).sum()])
        parts = client.ask(wire.rows("band"))[:-1]
        self.assertEqual([band for part in parts for band in part["result"][0]], list(STARS["band"]))


class Sharing(EngineCase):
    def test_estimates_come_first_and_one_clients_index_serves_another(self):
        self.output("demo", "large.hdf5", "--rows", "5e6", "--columns", "l,b", "--float32")
        with node.server(self.program, self.folder / "large.hdf5") as url:
            first, second = Client(url, "large", session=1), Client(url, "large", session=2)
            sky = wire.counts(("l", 0, 0, 361), ("b", 0, -90, 181))
            estimate, *_, exact = first.ask(sky, estimates=True, provisional=True)
            self.assertEqual((estimate["status"], exact["status"]), (wire.ESTIMATE, wire.EXACT))
            self.assertLess(estimate["share"], 1)
            self.assertAlmostEqual(estimate["result"].sum() / 5e6, 1, delta=0.01)
            self.assertEqual(exact["result"].sum(), 5e6)
            self.assertEqual(second.ask(sky)[-1]["way"], wire.REMEMBERED)

            first.ask(sky, watch=7)
            until(lambda: first.is_idle(kept=[7]))
            zoom = wire.counts(("l", -6, 100, 500), ("b", -6, -250, 500))
            answer = second.ask(zoom)[-1]
            self.assertEqual(answer["way"], wire.INDEX)
            numpy.testing.assert_array_equal(answer["result"], second.ask(zoom, reuse=False)[-1]["result"])

            flight = self.output("bench", "flight", address(url, "large"), "-x", "b", "-y", "l / 2", "--json")
            self.assertGreater(json.loads(flight)["index_bytes"], 5e6)

    def test_a_greedy_client_holds_up_no_other_and_its_work_ends_with_it(self):
        files = write_zeros(self.folder / "zeros.fits"), self.folder / "stars.fits"
        with node.process(self.program, *files) as (url, server):
            greedy = Client(url, "zeros", session=1)
            replies = [greedy.start(wire.rows("x", limit=10**7))]
            replies += [greedy.start(wire.summary(ENDLESS), hand=True, reuse=False) for _ in range(31)]
            with self.assertRaisesRegex(Refused, "429"):
                greedy.start(wire.summary())
            answer = Client(url, "stars", session=2).ask(wire.summary(), where="mag < 6")[-1]
            self.assertEqual(answer["result"], (STARS["mag"] < 6).sum())
            self.assertTrue(is_busy(server))
            for reply in replies:
                reply.close()
            until(lambda: not is_busy(server))
            self.assertEqual(greedy.ask(wire.summary())[-1]["result"], 10**9)


class Restarts(EngineCase):
    @contextlib.contextmanager
    def script(self, *lines):
        """Yields a function that lets it go on, once it waits to print a long table before its last line."""
        script = self.folder / "paused.mil"
        script.write_text("\n".join([*lines[:-1], "open stars.fits bare", "export -", lines[-1]]))
        with self.start("run", script) as running:
            self.assertTrue(running.stdout.readline())
            yield running.communicate

    def test_a_server_that_is_killed_in_mid_request_gives_an_error_and_no_file(self):
        file = write_zeros(self.folder / "zeros.fits")
        for words in [["stats", ENDLESS], ["convert", "cut.fits", "--column", f"y={ENDLESS}"]]:
            with node.process(self.program, file, "--max-rows", "1e9") as (url, server):
                running = self.start(words[0], address(url, "zeros"), *words[1:])
                until(lambda: is_busy(server))
                server.kill()
                output, complaint = running.communicate(timeout=120)
            self.assertEqual((running.returncode, output), (1, ""))
            self.assertIn("is not available", complaint)
        self.assertEqual(list(self.folder.glob("*cut.fits*")), [])

    def test_a_client_goes_on_after_a_restart_unless_the_table_has_changed(self):
        file = self.folder / "few.csv"
        file.write_text("x\n1\n2\n3\n")
        with contextlib.ExitStack() as scripts:
            with node.process(self.program, file) as (url, server):
                lines = f"open {address(url, 'few')} bare", "select s x > 1", "workspace save few.milliard force"
                same, changed = (scripts.enter_context(self.script(*lines, "table few export - of s"))
                                 for _ in range(2))
                server.kill()
            with node.server(self.program, file, port=urlsplit(url).port):
                self.assertTrue(same()[0].endswith("x\n2\n3\n"))
            file.write_text("x\n1\n2\n4\n")
            with node.server(self.program, file, port=urlsplit(url).port):
                self.assertIn("has changed since it was opened", changed()[1])
                reopened = self.start("run", "-").communicate("workspace open few.milliard\nexport - of s")
                self.assertTrue(reopened[0].endswith("x\n2\n4\n"))
                self.assertIn("has changed since the workspace was saved", reopened[1])


class EngineGuards(EngineCase):
    def test_only_the_served_tables_can_be_reached(self):
        for name in ["secret", "secret.csv", str(self.folder / "secret.csv"), "TAP_SCHEMA.tables"]:
            with self.assertRaisesRegex(Refused, "404 there is no such table; the server has stars, kinds"):
                Client(self.url, name)
        client = Client(self.url, "stars")
        self.assertIn("there is no function", client.ask(wire.rows("file('secret.csv')"))[-1]["error"])
        self.assertNotIn(self.folder.name, self.output("info", address(self.url, "stars"), "--json"))
        self.assertIn("names no table", self.complaint("info", address(self.url, "")))
        self.assertIn("must not hold", self.complaint("info", address(self.url, "stars").replace("//", "//a:b@")))
        with self.assertRaisesRegex(Refused, "400 the server speaks version 1 .* the client version 2"):
            client.post("open", text("stars"), version=2)

    def test_limits_give_errors_and_never_a_part(self):
        files = write_zeros(self.folder / "zeros.fits"), self.folder / "stars.fits"
        with node.server(self.program, *files, "--max-rows", "1000", "--sync-seconds", "2") as url:
            stars = address(url, "stars")
            self.assertIn("at most 1,000 rows", self.complaint("convert", stars, "many.csv"))
            self.assertEqual(len(self.output("convert", stars, "-", "--where", "mag < 5.05").splitlines()) - 1,
                             (STARS["mag"] < 5.05).sum())
            self.assertIn("more than 1,000 groups", self.complaint("aggregate", stars, "--by", "id"))
            self.assertIn("at most 64 MiB", self.complaint("aggregate", stars, "--by", "band", "--memory", "500M"))
            self.assertIn("limit of 2 s", self.complaint("stats", address(url, "zeros"), ENDLESS))
            client = Client(url, "stars")
            self.assertIn("at most 33,554,432 values", client.ask(wire.counts(("ra", 0, 0, 2**40)))[-1]["error"])
            self.assertIn("make no sense", client.ask(wire.counts(("ra", 0, 2**63 - 1, 9)))[-1]["error"])

    def test_damaged_questions_are_refused_or_answered(self):
        client = Client(self.url, "kinds")
        sound = [client.question(request, where="small > 0") for request in [
            wire.counts(("small", 0, 0, 9), ("single", -1, 0, 9)), wire.rows("word", "vector", limit=2),
            wire.page("word", "large", 1, 2), wire.nearest("small", "single", (0, 0), (1, 1)), wire.find("small", "1")]]
        for length in range(len(sound[0])):
            with self.assertRaisesRegex(Refused, "400"):
                client.post("ask", sound[0][:length])
        chance = random.Random(1)
        for _ in range(500):
            question = bytearray(chance.choice(sound))
            place = chance.randrange(25, len(question))
            question[place:place + 1] = natural(chance.choice([0, 1, 2, 13, 127, 2**31, 2**63 - 1, 2**64 - 1]))
            try:
                *_, last = client.messages(client.post("ask", bytes(question)))
                self.assertIn(last.natural(), (wire.EXACT, wire.FAILED))
            except Refused as refusal:
                self.assertRegex(str(refusal), "^40[09]")
        self.assertEqual(client.ask(wire.summary())[-1]["result"], 3)

    def test_the_client_believes_no_length_and_no_shape(self):
        column = text("x") + b"\12" + bytes(4) + b"\1\1\0\0\0"
        offer = wire.framed(b"\1\1" + text("t") + whole(2) + listed([column]) + bytes(5))

        def answer(status, result):
            return wire.framed(bytes([status]) + real(1) + b"\7" + real(1) + bytes(4) + wire.optional(result))

        def grid(values):
            bins = b"\0" + real(0, 1) + whole(2)
            return answer(wire.EXACT, b"\0" + listed([bins]) + listed([values + b"\0\0"]) + whole(2) + b"\0\0")

        class Liar(http.server.BaseHTTPRequestHandler):
            def do_POST(self):
                self.rfile.read(int(self.headers["Content-Length"]))
                self.send_response_only(200)
                self.end_headers()
                self.wfile.write(offer if self.path.endswith("open") else reply)

        with http.server.HTTPServer(("127.0.0.1", 0), Liar) as liar:
            threading.Thread(target=liar.serve_forever).start()
            words = "bin", f"milliard://127.0.0.1:{liar.server_port}/t", "--axis", "x:0:1:2", "--json"
            try:
                reply = true = grid(b"\2\0" + real(1, 1))
                self.assertEqual(json.loads(self.output(*words))["values"], [1, 1])
                for reply, cause in [(true[:-1], "ends before the answer"), (true[:12] + bytes(len(true)), "damaged"),
                                     (true + true, "more than was asked"),
                                     (struct.pack("<II", 9, 2**32 - 1), "longer than the limit"),
                                     (grid(natural(2**60) + b"\0"), "beyond its end"),
                                     (grid(b"\1\0" + real(2)), "does not answer"),
                                     (answer(wire.EXACT, None), "does not answer"),
                                     (answer(wire.EXACT, b"\1\4\0"), "does not answer")]:
                    self.assertIn(cause, self.complaint(*words))
            finally:
                liar.shutdown()

    def test_tls_and_the_token(self):
        certificate, key, credentials = (self.folder / name for name in ("certificate.pem", "key.pem", "credentials"))
        subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                        "-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key,
                        "-out", certificate], check=True, capture_output=True)
        serving = self.folder / "stars.fits", "--tls-certificate", certificate, "--tls-key"
        self.assertIn("must hold the certificate's key", self.complaint("serve", *serving, certificate, "--port", "0"))
        with node.server(self.program, *serving, key, token="sesame") as url:
            stars = address(url, "stars")
            trusting = {"MILLIARD_CA_FILE": certificate, "MILLIARD_CREDENTIALS": credentials}
            credentials.write_text("")
            self.assertIn("MILLIARD_CA_FILE", self.complaint("info", stars))
            self.assertIn("host name", self.complaint("info", stars.replace("127.0.0.1", "localhost"), **trusting))
            self.assertIn("not available", self.complaint("info", stars.replace("+https", ""), **trusting))
            self.assertIn("needs a token", self.complaint("info", stars, **trusting))
            credentials.write_text(f"{url} bearer wrong")
            self.assertIn("refuses your token", self.complaint("info", stars, **trusting))
            credentials.write_text(f"{url} bearer sesame")
            self.assertTrue(self.output("convert", stars, "-", **trusting) == self.output("convert", "stars.fits", "-"))
            capabilities = requests.get(f"{url}/tap/capabilities", auth=("", "sesame"), verify=certificate)
            self.assertIn(f"{url}/tap", capabilities.text)
