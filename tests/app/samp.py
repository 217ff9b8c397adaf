#!/usr/bin/python3
"""Scripts that talk to other programs through a real SAMP hub.

usage: samp.py MILLIARD astropy|jsamp [PATTERN…]    where a pattern picks cases as after unittest's -k
"""

import csv
import functools
import http.server
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path

import numpy as np
from astropy.coordinates import SkyCoord
from astropy.table import Table

sys.path.insert(0, str(Path(__file__).parent.parent / "support"))
import samp_hubs  # noqa: E402
from samp_hubs import FITS, JSAMP, POSITION, ROW, ROWS, TABLE, Peer, running, until  # noqa: E402

SKIPPED = 77
ISOLATED = ["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]

generator = np.random.default_rng(8)
STARS = Table({"id": 2**60 + np.arange(20_000), "ra": generator.uniform(0, 360, 20_000),
               "dec": generator.uniform(-90, 90, 20_000), "mag": generator.uniform(5, 20, 20_000)})
BRIGHT = STARS[STARS["mag"] < 8]


def words(numbers):
    return [str(number) for number in numbers]


class ScriptCase(unittest.TestCase):
    program = None

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.environment = {"MILLIARD_CACHE_DIR": f"{self.folder}/cache", "XDG_CONFIG_HOME": f"{self.folder}/config",
                            "MILLIARD_DOWNLOAD_DIR": f"{self.folder}/downloads"}
        STARS.write(self.folder / "stars.fits")

    def start(self, *lines):
        (self.folder / "case.mil").write_text("\n".join(lines))
        return self.enterContext(running([self.program, "run", "--force", "case.mil"], cwd=self.folder,
                                         env={**os.environ, **self.environment}, stdout=subprocess.PIPE,
                                         stderr=subprocess.PIPE))

    def finish(self, process, status=0):
        """Returns the output and the complaints."""
        printed, complaints = process.communicate(timeout=samp_hubs.PATIENCE)
        self.assertEqual(process.returncode, status, complaints)
        return printed, complaints

    def script(self, *lines):
        return self.finish(self.start(*lines))

    def failure(self, *lines):
        return self.finish(self.start(*lines), 1)[1]

    def ids(self, file):
        with open(self.folder / file, newline="") as stream:
            return [int(row["id"]) for row in csv.DictReader(stream)]


class AnyHub(ScriptCase):
    peer = None

    def setUp(self):
        super().setUp()
        self.addCleanup(lambda: self.assertTrue(self.peer.messages.empty() and self.peer.responses.empty()))

    def test_a_subset_keeps_its_own_row_numbers_both_ways(self):
        third = int(BRIGHT["id"][3] - 2**60)
        run = self.start("open stars.fits named \"Ω étoiles\"", "column flux = 10^(-0.4 * mag)",
                         "select bright mag < 8", "select north dec > 30", "samp send table of bright",
                         "samp send selection north to other", f"samp send row {third}", "samp await selection",
                         "export theirs.csv of from_other", "samp await row",
                         "workspace save w.milliard", "script save history.mil")
        mtype, sent = self.peer.next()
        self.assertEqual((mtype, sent["name"]), (TABLE, "? etoiles bright"))
        for column in STARS.colnames:
            np.testing.assert_array_equal(sent["table"][column], BRIGHT[column])
        np.testing.assert_allclose(sent["table"]["flux"], 10**(-0.4 * BRIGHT["mag"]))
        about = {"table-id": sent["table-id"], "url": sent["url"]}
        self.assertEqual(self.peer.next(), (ROWS, {**about, "row-list": words(np.flatnonzero(BRIGHT["dec"] > 30))}))
        self.assertEqual(self.peer.next(), (ROW, {**about, "row": "3"}))

        self.assertIn("does not have that table", self.peer.call(ROWS, table_id="another", row_list=["1"]))
        last = len(BRIGHT) - 1
        self.assertEqual(self.peer.call(ROWS, table_id=sent["table-id"], row_list=words([last, 7, 0, 6, 7])), "")
        self.assertEqual(self.peer.call(ROW, url=sent["url"], row="3"), "")
        self.assertEqual(self.finish(run), (f"{third}\n", ""))
        expected = list(BRIGHT["id"][[0, 6, 7, last]])
        self.assertEqual(self.ids("theirs.csv"), expected)
        self.assertEqual(list((self.folder / "cache").glob("*/.milliard-*")), [])

        self.environment["SAMP_HUB"] = "std-lockurl:file:///nonexistent"
        self.script("workspace open w.milliard", "export again.csv of from_other")
        self.assertEqual(self.ids("again.csv"), expected)
        (self.folder / "theirs.csv").unlink()
        self.script((self.folder / "history.mil").read_text())
        self.assertEqual(self.ids("theirs.csv"), expected)

    def test_a_filter_and_two_subsets_of_one_table(self):
        self.script("open stars.fits", "select south dec < 0", "keep south", "select bright mag < 8", "samp send table",
                    "samp send table of bright", "select east ra < 10", "samp send selection east")
        tables = {sent["table-id"]: sent["table"] for _, sent in (self.peer.next(), self.peer.next())}
        self.assertEqual([len(table) for table in tables.values()], [sum(STARS["dec"] < 0), sum(BRIGHT["dec"] < 0)])
        for _, sent in (self.peer.next(), self.peer.next()):
            self.assertEqual(sent["row-list"], words(np.flatnonzero(tables.pop(sent["table-id"])["ra"] < 10)))

    def test_received_tables_outlive_their_senders(self):
        served = self.folder / "a b"
        served.mkdir()
        BRIGHT.write(served / "t.vot", format="votable")
        BRIGHT[::-1].write(served / "t.fits")
        handler = type("Quiet", (http.server.SimpleHTTPRequestHandler,), {"log_message": lambda *_: None})
        server = http.server.HTTPServer(("127.0.0.1", 0), functools.partial(handler, directory=served))
        self.enterContext(server)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        self.addCleanup(server.shutdown)

        run = self.start("samp await table as first", "samp await table", "samp await selection named theirs",
                         "table first select west ra > 350", "samp send selection west", "workspace save w.milliard")
        url = f"http://127.0.0.1:{server.server_port}/t.vot"
        self.assertEqual(self.peer.call(TABLE, url=url, table_id="t1", name="../members"), "")
        self.assertEqual(self.peer.call(FITS, url=(served / "t.fits").as_uri()), "")
        self.assertEqual(self.peer.call(ROWS, url=f"file:{served}/t.fits", row_list=["0", "2"]), "")
        self.finish(run)
        self.assertEqual(self.peer.next(), (ROWS, {"table-id": "t1", "url": url,
                                                   "row-list": words(np.flatnonzero(BRIGHT["ra"] > 350))}))
        shutil.rmtree(served)
        shutil.rmtree(self.folder / "cache")
        self.assertEqual(self.script("workspace open w.milliard", "table ../members export all.csv",
                                     "table t export theirs.csv of theirs"), ("", ""))
        self.assertEqual(self.ids("all.csv"), list(BRIGHT["id"]))
        self.assertEqual(self.ids("theirs.csv"), list(BRIGHT["id"][[-1, -3]]))

    def test_a_file_that_both_have_opened(self):
        url = (self.folder / "stars.fits").as_uri()
        run = self.start("open stars.fits", "select bright mag < 8", "samp send selection bright",
                         "samp await selection", "export theirs.csv of from_other", "samp await selection",
                         "export none.csv of from_other")
        _, sent = self.peer.next()
        self.assertEqual((sent["url"], sent["row-list"]), (url, words(np.flatnonzero(STARS["mag"] < 8))))
        self.assertEqual(self.peer.call(ROWS, url=url, table_id="mine", row_list=words(range(0, 20_000, 3))), "")
        self.assertEqual(self.peer.call(ROWS, url=url, row_list=[]), "")
        self.finish(run)
        self.assertEqual((self.ids("theirs.csv"), self.ids("none.csv")), (list(STARS["id"][::3]), []))

    def test_positions_are_in_icrs(self):
        (self.folder / "plane.csv").write_text("l,b\n1,2\n120.5,-30.25\n")
        run = self.start("open plane.csv bare", "sky x l y b given galactic", "samp send position 03:47:00 -24:06:00",
                         "samp send position -10, 1e-7", "samp send position row 1", "samp await position",
                         "workspace save w.milliard")
        star = SkyCoord(l=120.5, b=-30.25, unit="deg", frame="galactic").icrs
        for expected in (56.75, -24.1), (350, 1e-7), (star.ra.deg, star.dec.deg):
            mtype, sent = self.peer.next()
            self.assertEqual(mtype, POSITION)
            np.testing.assert_allclose([float(sent["ra"]), float(sent["dec"])], expected, rtol=1e-6)
        self.assertEqual(self.peer.call(POSITION, ra="83.63", dec="+2.201e1"), "")
        self.assertEqual(self.finish(run)[0], "83.63 22.01\n")
        look = json.loads((self.folder / "w.milliard").read_text())["views"][0]["look"].split()
        crab = SkyCoord(83.63, 22.01, unit="deg").galactic
        np.testing.assert_allclose([float(look[1]), float(look[2])], [crab.l.deg, crab.b.deg], atol=1e-4)

    def test_a_failure_of_the_peer_is_told(self):
        self.addCleanup(setattr, self.peer, "answer", self.peer.answer)
        self.peer.answer = lambda: {"samp.status": "samp.error", "samp.error": {"samp.errortxt": "no <room> & time"}}
        self.assertIn("Other has failed: no <room> & time", self.failure("samp send position 1 2"))
        self.peer.next()


class AstropyHub(AnyHub):
    def test_bad_messages_are_refused_to_their_senders_too(self):
        (self.folder / "cut.vot").write_text('<?xml version="1.0"?><VOTABLE><RESOURCE><TABLE><FIELD name="a" ')
        url = (self.folder / "stars.fits").as_uri()
        for kind, mtype, parameters, cause in [
                ("selection", ROWS, {"url": url, "row-list": ["0", "20000"]}, "no row 20000 among the 20,000"),
                ("selection", ROWS, {"url": url, "row-list": ["-1"]}, "'-1' is no row's number"),
                ("selection", ROWS, {"url": url, "row-list": "1 2"}, "no row-list that is a list"),
                ("row", ROW, {"url": url, "row": "1.5"}, "'1.5' is no row's number"),
                ("position", POSITION, {"ra": "10", "dec": "91"}, "no position in degrees"),
                ("table", TABLE, {}, "it has no url"),
                ("table", FITS, {"url": url + "#1"}, "picks a part of a file"),
                ("table", TABLE, {"url": f"file://{self.folder}"}, "neither a file"),
                ("table", TABLE, {"url": f"file://{self.folder}/cut.vot"}, "cut")]:
            with self.subTest(cause):
                run = self.start("open stars.fits bare", f"samp await {kind}")
                self.assertIn(cause, self.peer.call(mtype, **parameters))
                self.assertIn(cause, self.finish(run, 1)[1])
        self.assertEqual(list((self.folder / "downloads").iterdir()), [])

    def test_what_cannot_be_sent_is_refused(self):
        subprocess.run([self.program, "demo", "many.hdf5", "--rows", "10000001", "--columns", "l", "--float32"],
                       cwd=self.folder, env={**os.environ, **self.environment}, check=True, capture_output=True)
        for lines, cause in [
                (["samp send table to topcat"], "no program named 'topcat' is connected to the SAMP hub, only Other"),
                (["samp send table of faint"], "faint"),
                (["samp send row 20000"], "0 to 19,999"),
                (["copy", "samp send row 1"], "send it first"),
                (["group by floor(mag)", "samp send position row 1"], "no position on the sky"),
                (["samp await row within 0"], "no row has come within 0 s"),
                (["open many.hdf5 bare", "samp send table"], "limit is 10,000,000"),
                (["open many.hdf5 bare", "select s in_rows('0-1000000')", "samp send selection s"],
                 "1,000,001 rows, and the limit for SAMP is 1,000,000")]:
            with self.subTest(cause):
                self.assertIn(cause, self.failure("open stars.fits bare", *lines))

        self.script("open many.hdf5 bare", "select few in_rows('5 9999999-10000000')", "samp send table of few",
                    "select most not in_rows('9999999')", "samp send selection most")
        self.assertEqual(len(self.peer.next()[1]["table"]), 3)
        self.assertEqual(self.peer.next()[1]["row-list"], ["0", "2"])
        self.assertIn("row 1 of stars was not among", self.failure(
            "open stars.fits bare", "select one in_rows('0')", "samp send table of one", "samp send row 1"))
        self.peer.next()

    def test_a_silent_peer_holds_up_no_other(self):
        with Peer("Mute", [FITS]) as mute:
            mute.answer = lambda: None
            self.environment["MILLIARD_TIMEOUT"] = "4"
            printed, complaints = self.script("open stars.fits", "select few in_rows('0-9')", "samp list",
                                              "samp send table of few")
            self.assertRegex(printed, r"Other +tables, selections, rows, positions\n.*Mute +tables\n")
            self.assertIn("Mute has not answered in 4 s", complaints)
            for peer, mtype in (mute, FITS), (self.peer, TABLE):
                got, sent = peer.next()
                self.assertEqual((got, list(sent["table"]["id"])), (mtype, list(STARS["id"][:10])))

    def test_a_table_is_shared_even_if_its_taker_never_says_so(self):
        self.addCleanup(setattr, self.peer, "answer", self.peer.answer)
        self.peer.answer = lambda: None
        self.environment["MILLIARD_TIMEOUT"] = "3"
        run = self.start("open stars.fits", "select few in_rows('5-9')", "samp send table of few", "samp send row 6")
        identity = self.peer.next()[1]["table-id"]
        _, sent = self.peer.next()
        self.assertEqual((sent["table-id"], sent["row"]), (identity, "1"))
        self.assertIn("Other has not answered", self.finish(run)[1])

    def test_it_listens_on_loopback_only_and_leaves_the_hub(self):
        run = self.start("samp await position")
        identity = self.peer.milliard()
        sockets = {os.readlink(file) for file in Path(f"/proc/{run.pid}/fd").iterdir() if file.exists()}
        entries = [line.split() for table in Path("/proc/net").glob("tcp*") for line in table.read_text().splitlines()]
        listening = [entry[1].split(":")[0] for entry in entries
                     if entry[3] == "0A" and f"socket:[{entry[9]}]" in sockets]
        self.assertEqual(listening, ["0100007F"])
        self.peer.call(POSITION, ra="1", dec="2")
        self.finish(run)
        until(lambda: identity not in self.peer.client.get_registered_clients())

    def test_hubs_that_are_absent_or_dead(self):
        lock = self.folder / "lock"
        self.environment["SAMP_HUB"] = f"std-lockurl:file://{lock}"
        self.assertIn("no SAMP hub is running", self.failure("samp connect"))
        lock.write_text("nonsense")
        self.assertIn("does not hold a SAMP hub's address", self.failure("samp connect"))
        with socket.socket() as silent:
            silent.bind(("127.0.0.1", 0))
            url = f"http://127.0.0.1:{silent.getsockname()[1]}/"
            for end in "\r", "\r\n":
                lock.write_text(f"samp.secret=a{end}samp.hub.xmlrpc.url={url}{end}")
                self.assertIn("no SAMP hub answers", self.failure("samp connect"))
            silent.listen()
            self.environment["MILLIARD_TIMEOUT"] = "0.3"
            self.assertIn("said nothing", self.failure("samp connect"))

    def test_a_hub_that_ends_also_ends_the_waiting(self):
        for is_killed, cause in (False, "the SAMP hub has shut down"), (True, "the SAMP hub is lost"):
            lock = self.folder / f"lock{is_killed}"
            self.environment["SAMP_HUB"] = f"std-lockurl:file://{lock}"
            with running([samp_hubs.__file__, lock], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as hub:
                hub.stdout.readline()
                run = self.start("samp list", "samp await table")
                run.stdout.readline()
                (hub.kill if is_killed else hub.stdin.close)()
                self.assertIn(cause, self.finish(run, 1)[1])


class JsampHub(AnyHub):
    def test_jsamps_own_clients(self):
        log = self.folder / "spy.log"
        with open(log, "w") as output, running([*JSAMP, "snooper", "-clientname", "spy", "-mtype", "table.*"],
                                               stdout=output, stderr=subprocess.DEVNULL):
            until(lambda: self.peer.client.get_subscribed_clients(ROWS))
            run = self.start("open stars.fits", "select bright mag < 8", "samp send table of bright to spy",
                             "samp await selection named theirs", "export theirs.csv of theirs",
                             "samp send selection theirs to spy")
            until(lambda: "table-id" in log.read_text() and log.read_text().rstrip().endswith("}"))
            text = log.read_text()
            sent = json.JSONDecoder().raw_decode(text, text.index("{"))[0]["samp.params"]
            subprocess.run([*JSAMP, "messagesender", "-mode", "sync", "-targetname", "Milliard", "-mtype", ROWS,
                            "-param", "table-id", sent["table-id"], "-param", "row-list", '["5", "1"]'],
                           check=True, capture_output=True)
            self.finish(run)
        self.assertEqual(self.ids("theirs.csv"), list(BRIGHT["id"][[1, 5]]))
        self.assertRegex(log.read_text(), r'"row-list":\s*\[\s*"1",\s*"5"\s*\]')


def why_jsamp_cannot_run():
    if not os.path.exists(samp_hubs.JSAMP_JAR) or not shutil.which("ip"):
        if os.environ.get("MILLIARD_TEST_PEERS"):
            sys.exit("jsamp and iproute2 must be installed")
        return "jsamp or iproute2 is not installed"
    trial = subprocess.run([*ISOLATED, "true"], capture_output=True, text=True)
    return trial.returncode and f"JSAMP listens on every interface, and no network namespace is allowed: {trial.stderr}"


def main(program, hub, *patterns):
    if hub == "jsamp" and not os.environ.get("MILLIARD_TEST_IS_ISOLATED"):
        if reason := why_jsamp_cannot_run():
            print("skipped:", reason)
            return SKIPPED
        os.environ["MILLIARD_TEST_IS_ISOLATED"] = "yes"
        os.execvp(ISOLATED[0], [*ISOLATED, sys.executable, *sys.argv])
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        del os.environ[name]
    cases, start = {"astropy": (AstropyHub, samp_hubs.astropy_hub), "jsamp": (JsampHub, samp_hubs.jsamp_hub)}[hub]
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{pattern}*" for pattern in patterns] or None
    with tempfile.TemporaryDirectory() as folder, start(Path(folder) / "lock"), Peer("Other") as peer:
        cases.program, cases.peer = os.path.abspath(program), peer
        # A program that a failed case has killed stays on the hub, and would mislead the others.
        runner = unittest.TextTestRunner(verbosity=2, failfast=True)
        return 0 if runner.run(loader.loadTestsFromTestCase(cases)).wasSuccessful() else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
