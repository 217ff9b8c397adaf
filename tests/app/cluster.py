#!/usr/bin/python3
"""What is particular to a ClickHouse cluster: its dialect against the local engine, loading, and its ways to fail.

usage: cluster.py MILLIARD [unittest's arguments]
"""

import csv
import http.server
import io
import json
import os
import signal
import ssl
import subprocess
import sys
import tempfile
import threading
import time
import unittest
import urllib.request
from pathlib import Path

import numpy
from astropy.table import MaskedColumn, Table

sys.path.insert(0, str(Path(__file__).parent.parent / "support"))
import clickhouse  # noqa: E402

SKIPPED = 77
ROWS = 6000
ODD_NAME = "it's `a` \\ (name"
TEXTS = ["plain", "O'Neil", "back\\slash", "a%b_c", "two\nlines", "αβγ", "') OR 1 --"]


def awkward_table():
    """Half of its positions lie on whole degrees, and so on edges of bins, outlines and HEALPix cells."""
    random = numpy.random.default_rng(9)
    index = numpy.arange(ROWS)

    def partly_null(values):
        return MaskedColumn(values, mask=random.random(ROWS) < 0.05)

    def partly_whole(values):
        return numpy.where(index % 2 == 0, values.round(), values)

    x = random.normal(0, 3, ROWS).round(1)
    x[:4] = numpy.inf, -numpy.inf, -0.0, numpy.nan
    table = Table({
        "id": index + 2**62, "x": x, "ra": partly_whole(random.uniform(0, 360, ROWS)),
        "dec": partly_null(partly_whole(random.uniform(-90, 90, ROWS))),
        "mag": partly_null(random.uniform(10, 14, ROWS).round(1).astype("f4")),
        "epoch": 1e9 + random.normal(0, 0.01, ROWS), "n": partly_null(random.integers(-9, 9, ROWS, dtype="i2")),
        "big": random.integers(0, 2**64, ROWS, dtype="u8"), "flag": random.random(ROWS) < 0.3,
        "name": partly_null(random.choice(TEXTS, ROWS)), ODD_NAME: index % 7, "_out0": index % 3,
    })
    table["ra"].unit, table["ra"].description = "deg", "the \"first\" angle"
    return table


class Case(unittest.TestCase):
    # run_on() sets them.
    program = cluster = folder = None
    file = "awkward.ecsv"

    @classmethod
    def start(cls, *words, **environment):
        environment = {**os.environ, "MILLIARD_CACHE_DIR": f"{cls.folder}/cache",
                       "XDG_CONFIG_HOME": f"{cls.folder}/config", **environment}
        return subprocess.Popen([cls.program, *words], cwd=cls.folder, env=environment, text=True,
                                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE)

    def milliard(self, *words, **environment):
        process = self.start(*words, **environment)
        output, errors = process.communicate()
        self.assertEqual(process.returncode, 0, errors)
        return output

    def complaint(self, process):
        output, errors = process.communicate()
        self.assertEqual((process.returncode, output), (1, ""), errors)
        return errors

    def both(self, command, *words):
        """The JSON of the file, and of its copy in the cluster."""
        return [json.loads(self.milliard(command, "--json", source, *words))
                for source in (self.file, self.cluster.source("awkward"))]

    def assert_close(self, local, far, tolerance=1e-9):
        if isinstance(local, dict):
            for key in local.keys() - {"seconds"}:
                self.assert_close(local[key], far[key], tolerance)
        elif isinstance(local, list):
            self.assertEqual(len(local), len(far))
            for pair in zip(local, far):
                self.assert_close(*pair, tolerance)
        elif isinstance(local, float) and far is not None:
            self.assertAlmostEqual(local, far, delta=tolerance * max(abs(local), 1e-3))
        else:
            self.assertEqual(local, far)


class Dialect(Case):
    def assert_same_values(self, *expressions):
        for local, far in zip(*(side["columns"] for side in self.both("stats", "--", *expressions))):
            with self.subTest(local["name"]):
                self.assert_close(local, far)

    def test_conditions_have_three_values(self):
        self.assert_same_values(
            "mag = 12.3", "mag != 12.3", "mag in (10.1, 12.3, null)", "x in (0, 0.3)", "n in (1, 2.5, _out0)",
            "not (n > 0 and mag < 12)", "n > 0 or x <= 0", "(n > 0) is not true", "n from -2 to 3", "n < x",
            "id = 4611686018427387905", "id > 4611686018427387904.0", "big > n", "flag & (dec > 0)", "x = null",
            "coalesce(n > 0, true)", "if(n > 0, flag, mag > 11)", "name = 'O''Neil'", "name like '%\\%'",
            "name like 'two_lines'", "name like '_β%'", "name like '%) OR%'", "name >= 'b'",
            "upper(left(name, 2)) in ('PL', 'αβ')", "length(concat(name, 'x'))", "`it's ``a`` \\ (name` = _out0")

    def test_integers_stay_exact_and_overflow_into_null(self):
        self.assert_same_values(
            "id - 4611686018427387904", "id * n", "big + n", "n - big", "big % 10", "n % 4", "n % (_out0 - 2)",
            "div(id, n)", "fmod(n, 4)", "abs(n)", "-n", "n & 6", "big & 255", "n | 1", "n >> 1", "big >> 60", "id << 1",
            "int(x)", "int16(ra * 100)", "int(big)", "max(n, _out0, 1)", "nullif(n, 0)", "coalesce(n, 99)")

    def test_reals_and_the_sky(self):
        self.assert_same_values(
            "-(-mag)", "log10(mag - 11.05)", "ln(n + 20)", "sqrt(dec)", "mag^0", "2^n", "n / 7", "ra % 7",
            "div(ra, n)", "round(dec / 2)", "sign(x)", "atan2(n, _out0 - 1)", "asinh(dec)", "tanh(dec / 9)",
            "wrap(ra, 180)", "min(mag, 12)", "float32(ra)", "hypot(ra, dec)", "gal_l(ra, dec)", "ecl_lat(ra, dec * 2)",
            "separation(ra, dec, 10, 20)", "healpix(0, ra, dec)", "healpix(11, ra, dec)", "healpix_x(ra, dec)",
            "healpix_y(ra - 360, dec)")

    def test_logarithms_and_powers_of_e_have_all_their_digits(self):
        self.assert_close(*self.both("stats", "ln(mag)", "log(mag)", "exp(mag)", "ln(x)", "exp(dec)"), tolerance=1e-13)

    def test_outlines_give_the_same_verdict_on_their_edges(self):
        turns = numpy.linspace(0, 2.2 * numpy.pi, 300)
        spiral = numpy.array([180 + (90 + 9 * turns) * numpy.cos(turns), 60 * numpy.sin(turns)]).T.round().ravel()
        self.assert_same_values(
            "in_polygon(n, _out0, [-4, 0, 4, 0, 4, 2, 0, 1, -4, 2])",
            "in_polygon(x, mag, [-3, 10, 3, 13, 3, 10, -3, 13])",
            f"in_polygon(ra, dec, {spiral.tolist()})", "in_ellipse(n, _out0, 0, 0, 4, 2)",
            "in_sky_polygon(ra, dec, [340.5, -20.5, 30.5, -25.5, 10.5, 40.5])",
            "in_sky_polygon(ra, dec, [0.5, 10.5, 120.5, -5.5, 240.5, 3.5])", "in_sky_box(ra, dec, 10.2, 50.1, 60, 30)")

    def test_grids_on_every_way_to_a_key(self):
        for axes in (["ra:0:360:256", "dec:-90:90:256"], ["x:-3.1:3.3:256", "dec:-60:60:255"], ["mag:10.1:13.3:32"],
                     ["n:-8:8:4", "dec:-90:-10:8", "x:-0.7:0.7:14"], ["ra:-1e6:360:70000"]):
            with self.subTest(axes):
                local, far = self.both("bin", *(f"--axis={axis}" for axis in axes))
                self.assertTrue({**local, "seconds": 0} == {**far, "seconds": 0})

    def test_statistics_in_cells(self):
        for statistic in ("count(mag)", "sum(n)", "sum(big)", "max(id)", "mean(mag)", "std(epoch)", "corr(ra, dec)",
                          "median(mag)", "quantile(ra, 0.9)"):
            with self.subTest(statistic):
                grids = self.both("bin", "--axis", "x:-3:3:20", "--axis", "n:-4:4:4", "--stat", statistic)
                self.assert_close(*grids, tolerance=1e-4 if "epoch" in statistic else 1e-9)

    def test_quantiles_narrow_in(self):
        self.assert_close(*self.both("stats", "id", "big", "epoch", "mag", "x", "--quantiles", "0.001,0.5,0.937"))

    def test_groups(self):
        local, far = self.both("aggregate", "--by", "name,flag", "--by", "x", "--by", "n,mag", "--stat", "count",
                               "--stat", "sum(n)", "--stat", "max(mag)", "--stat", "mean(dec)")
        self.assert_close(local["results"], far["results"])

    def test_views_get_the_same_bins(self):
        def bins(source):
            lines = [f"open {source} bare"]
            for view in ("histogram x mag", "histogram x id", "histogram x name", "density x x y mag",
                         "density x ra y dec"):
                lines += [view, f"grid bins{len(lines)}.csv size 300x200 force"]
            (self.folder / "views.mil").write_text("\n".join(lines))
            self.milliard("run", "views.mil")
            return [file.read_text() for file in sorted(self.folder.glob("bins*.csv"))]

        local = bins(self.file)
        self.assertEqual(len(local), 5)
        self.assertTrue(local == bins(self.cluster.source("awkward")))

    def test_refuses_by_name(self):
        source = self.cluster.source("awkward")
        for condition in "random(id, 1)", "fk4_ra(ra, dec)", "in_rows('1-5')":
            self.assertIn(condition, self.complaint(self.start("stats", source, "x", "--where", condition + " > 0")))
        self.assertIn("mad(x)", self.complaint(self.start("bin", source, "--axis", "n:0:1:1", "--stat", "mad(x)")))
        self.assertIn("nested", self.complaint(self.start("stats", source, "x" + " + x" * 500)))
        self.assertIn("8 MiB", self.complaint(self.start("stats", source, "(" * 30 + "x" + " % 7)" * 30)))


class Loading(Case):
    def tables(self):
        return [self.cluster.sql("SHOW TABLES", shard) for shard in (0, 1)]

    def test_rows_and_labels_come_back_in_every_column_of_a_file(self):
        columns = [side["tables"][0]["columns"] for side in self.both("info")]
        self.assertEqual(*columns)
        self.milliard("convert", self.cluster.source("awkward"), "back.colfits")
        self.milliard("convert", self.file, "here.colfits")
        self.assertTrue(self.milliard("convert", "back.colfits", "-", "--sort", "id") ==
                        self.milliard("convert", "here.colfits", "-", "--sort", "id"))
        part = self.cluster.sql("SELECT engine_full FROM system.tables WHERE name = 'awkward'").split(", ")[2]
        held = [int(self.cluster.sql("SELECT count() FROM " + part.strip("\\'"), shard)) for shard in (0, 1)]
        self.assertEqual(sum(held), ROWS)
        self.assertGreater(min(held), ROWS / 3)

    def test_replaces_only_by_force_and_leaves_no_parts(self):
        source = self.cluster.source("twice")
        self.milliard("convert", self.file, source, "--limit", "10")
        before = self.tables()
        self.assertIn("--force", self.complaint(self.start("convert", self.file, source)))
        self.milliard("convert", self.file, source, "--limit", "20", "--force")
        self.assertEqual(self.cluster.sql("SELECT count() FROM twice"), "20\n")
        self.assertEqual([len(names.split()) for names in self.tables()], [len(names.split()) for names in before])

    def test_fills_an_empty_table_and_reads_the_servers_own_types(self):
        self.cluster.sql("CREATE TABLE own (day Date, at Nullable(DateTime), v Nullable(Float64), "
                         "kind Enum8('a' = 1) DEFAULT 'a', price Decimal(9, 2) DEFAULT 1.25, list Array(Int8), "
                         "maybe Nullable(Enum8('z' = 1))) ENGINE = MergeTree ORDER BY day")
        (self.folder / "times.csv").write_text("day,at,v\n2024-02-29,2024-02-29T12:00:01,\n2024-03-01,,1.5\n")
        source = self.cluster.source("own")
        self.assertIn("make up values", self.complaint(self.start("convert", "times.csv", source, "--column", "v")))
        self.milliard("convert", "times.csv", source)
        self.assertEqual(self.cluster.sql("SELECT day, toInt64(at), v FROM own ORDER BY day"),
                         "2024-02-29\t1709208001\t\\N\n2024-03-01\t\\N\t1.5\n")
        rows = self.milliard("convert", source, "-", "--where", "at > day and day < '2024-02-29T00:00:01'")
        self.assertEqual(list(csv.reader(io.StringIO(rows)))[1:],
                         [["2024-02-29", "2024-02-29T12:00:01", "", "a", "1.25", ""]])

    def test_a_name_is_never_taken_for_a_number_or_a_call(self):
        (self.folder / "years.csv").write_text("x,2020,1,log10(x),_part,name\n10,7,5,3,1,a\n10000,8,6,9,2,\n")
        source = self.cluster.source("years")
        self.milliard("convert", "years.csv", source, "--header-row", "1")
        self.assertEqual(self.milliard("convert", source, "-", "--where", "x > 2020").splitlines(),
                         ['x,"2020","1",log10(x),_part,name', "10000,8,6,9,2,"])
        columns = json.loads(self.milliard("stats", source, "`log10(x)`", "log10(x)", "`1` + 1", "--json"))["columns"]
        self.assertEqual([column["max"] for column in columns], [9, 4, 7])
        groups = json.loads(self.milliard("aggregate", source, "--by", "`1`", "--stat", "count(name)", "--json"))
        self.assertEqual(groups["results"][0]["rows"], [[5, 1], [6, 0]])
        self.cluster.sql("CREATE TABLE by_hand (x Int64, `1` Int64) ENGINE = MergeTree ORDER BY x")
        self.assertIn("mistake its name", self.complaint(self.start("stats", self.cluster.source("by_hand"), "`1`")))

    def test_force_spares_the_rows_of_other_tables(self):
        self.milliard("convert", self.file, self.cluster.source("first"), "--limit", "10")
        part = self.cluster.sql("SELECT extract(engine_full, 'milliard_part_[0-9a-f]+') FROM system.tables "
                                "WHERE name = 'first'").strip()
        self.cluster.sql("CREATE TABLE second AS first")
        self.milliard("convert", self.file, self.cluster.source("second"), "--limit", "3", "--force")
        self.assertIn("not replaced",
                      self.complaint(self.start("convert", self.file, self.cluster.source(part), "--force")))
        self.assertEqual([self.cluster.sql(f"SELECT count() FROM {name}") for name in ("first", "second")],
                         ["10\n", "3\n"])

    def test_a_dead_shard_leaves_nothing(self):
        before = self.tables()
        self.cluster.kill(1)
        try:
            self.assertIn("shard 2", self.complaint(self.start("convert", self.file, self.cluster.source("none"))))
        finally:
            self.cluster.restart(1)
        self.assertEqual(self.tables(), before)


class Faults(Case):
    @classmethod
    def setUpClass(cls):
        """Only the second shard has rows."""
        for shard in 0, 1:
            cls.cluster.sql("CREATE TABLE many_here (u Float64, v Float64) ENGINE = MergeTree ORDER BY tuple()", shard)
        cls.cluster.sql("INSERT INTO many_here SELECT rand(1) / 5e9, rand(2) / 5e9 FROM numbers(2000000)", 1)
        cls.cluster.sql("CREATE TABLE many AS many_here ENGINE = Distributed(two, default, many_here)")

    def slow_query(self):
        """A process whose query is running on the second shard, and would for minutes."""
        outline = numpy.random.default_rng(1).uniform(0, 1, 4000).round(3).tolist()
        process = self.start("bin", self.cluster.source("many"), "--axis", "u:0:1:9",
                             "--where", f"in_polygon(u, v, {outline})")
        while self.running() == 0:
            self.assertIsNone(process.poll())
            time.sleep(0.02)
        return process

    def running(self):
        return int(self.cluster.sql("SELECT count() FROM system.processes WHERE query LIKE '%arrayE' || 'xists%'", 1))

    def test_a_cancelled_query_stops_on_the_shards(self):
        process = self.slow_query()
        process.send_signal(signal.SIGINT)
        process.communicate()
        for _ in range(600):
            if self.running() == 0:
                return
            time.sleep(0.05)
        self.fail("the query still runs")

    def test_a_shard_killed_mid_request_gives_an_error_and_then_recovery(self):
        process = self.slow_query()
        self.cluster.kill(1)
        try:
            self.assertIn("a shard", self.complaint(process))
        finally:
            self.cluster.restart(1)
        self.assert_close(*self.both("bin", "--axis", "ra:0:360:10"))

    def test_an_accounts_careless_settings_hide_no_rows(self):
        (self.folder / "keys").write_text(f"{self.cluster.url} basic {clickhouse.USER} {clickhouse.PASSWORD}\n")
        words = "bin", self.cluster.source("awkward"), "--json", "--axis", "ra:0:360:70"
        many_bins = self.start(*words, "--axis", "dec:-90:90:70", MILLIARD_CREDENTIALS="keys")
        self.assertIn("Limit for rows to GROUP BY", self.complaint(many_bins))
        self.assertEqual(json.loads(self.milliard(*words, MILLIARD_CREDENTIALS="keys"))["inside"], ROWS)
        self.cluster.kill(1)
        try:
            self.assertIn("a shard", self.complaint(self.start(*words, MILLIARD_CREDENTIALS="keys")))
        finally:
            self.cluster.restart(1)
        (self.folder / "keys").write_text(f"{self.cluster.url} basic {clickhouse.USER} wrong\n")
        self.assertIn("refuses your credentials", self.complaint(self.start(*words, MILLIARD_CREDENTIALS="keys")))

    def test_an_account_that_may_change_no_setting(self):
        (self.folder / "keys").write_text(f"{self.cluster.url} basic guest {clickhouse.PASSWORD}\n")
        outline = "in_polygon(ra, dec, [0, 0, 90, 5, 40, 60])"
        local, far = (self.milliard("bin", source, "--axis=ra:0:90:3", "--where", outline, MILLIARD_CREDENTIALS="keys")
                      for source in (self.file, self.cluster.source("awkward")))
        self.assertEqual(local.partition(", in ")[0], far.partition(", in ")[0])

    def relay(self, spoil=lambda reply: reply, tls=None, breaks_off=False):
        """The port of a proxy to the cluster, which may spoil the replies that hold rows."""
        url, direct = self.cluster.url, urllib.request.build_opener(urllib.request.ProxyHandler({}))

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                reply = direct.open(url + self.path, body).read()
                reply = spoil(reply) if b"LIMIT" in body else reply
                self.send_response(500 if reply.startswith(b"Code: ") else 200)
                self.send_header("Content-Length", len(reply) + (breaks_off and b"LIMIT" in body))
                self.end_headers()
                self.wfile.write(reply)

            def log_message(self, *_):
                pass

        server = self.enterContext(http.server.HTTPServer(("127.0.0.1", 0), Handler))
        server.socket = tls.wrap_socket(server.socket, server_side=True) if tls else server.socket
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        self.addCleanup(server.shutdown)
        return server.server_port

    def test_an_error_after_rows_or_a_cut_reply_leaves_no_file(self):
        for spoil, cause in [
            (lambda reply: reply + b"Code: 241, e.displayText() = DB::Exception: Memory limit", "Memory limit"),
            (lambda reply: reply[:-5], "cut off"), (lambda reply: b"", "has changed"),
        ]:
            source = f"clickhouse://127.0.0.1:{self.relay(spoil)}/awkward"
            self.assertIn(cause, self.complaint(self.start("convert", source, "spoilt.hdf5")))
            self.assertFalse((self.folder / "spoilt.hdf5").exists())

    def test_an_error_before_a_broken_connection_is_told(self):
        ending = b"\r\n__exception__\r\ntag\r\nCode: 241. DB::Exception: Memory limit\n39 tag\r\n__exception__\r\n"
        source = f"clickhouse://127.0.0.1:{self.relay(lambda reply: reply + ending, breaks_off=True)}/awkward"
        self.assertIn("error: Memory limit (code 241)", self.complaint(self.start("convert", source, "spoilt.hdf5")))

    def test_a_stale_connection_between_shards_is_tried_again_but_not_for_ever(self):
        stale = b"Code: 101, e.displayText() = DB::Exception: Unexpected packet Data received from client"
        faults = [stale, stale]
        source = f"clickhouse://127.0.0.1:{self.relay(lambda reply: faults.pop() if faults else reply)}/awkward"
        self.milliard("convert", source, "again.hdf5")
        self.assertEqual(faults, [])
        self.assertIn("6,000 rows", self.milliard("info", "again.hdf5"))
        source = f"clickhouse://127.0.0.1:{self.relay(lambda reply: stale)}/awkward"
        self.assertIn("code 101", self.complaint(self.start("convert", source, "spoilt.hdf5")))

    def test_tls_needs_a_trusted_certificate(self):
        certificate, key = self.folder / "certificate.pem", self.folder / "key.pem"
        subprocess.run(["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=cluster", "-addext",
                        "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate],
                       check=True, capture_output=True)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(certificate, key)
        source = f"clickhouse+https://127.0.0.1:{self.relay(tls=tls)}/awkward"
        self.assertIn("certificate", self.complaint(self.start("info", source)))
        self.assertIn("6,000 rows", self.milliard("info", source, MILLIARD_CA_FILE=str(certificate)))

    def test_wrong_addresses(self):
        source = self.cluster.source
        for address, cause in [(source("nope"), "no table"), (source("x'; DROP TABLE awkward"), "no table"),
                               (source(""), "HOST:PORT"), (source("t").replace("//", "//me:pw@"), "password")]:
            self.assertIn(cause, self.complaint(self.start("info", address)))


def run_on(servers, program, *arguments):
    with servers.cluster() as cluster, tempfile.TemporaryDirectory() as folder:
        Case.program, Case.cluster, Case.folder = os.path.abspath(program), cluster, Path(folder)
        awkward_table().write(Case.folder / Case.file)
        Case().milliard("convert", Case.file, cluster.source("awkward"))
        return 0 if unittest.main(argv=["cluster.py", "-v", *arguments], exit=False).result.wasSuccessful() else 1


def main(*arguments):
    if not clickhouse.is_installed():
        return "ClickHouse is not installed" if os.environ.get("MILLIARD_TEST_PEERS") else SKIPPED
    return run_on(clickhouse, *arguments)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
