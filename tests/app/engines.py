#!/usr/bin/python3
"""One suite for a file, a Milliard server and a ClickHouse cluster, which must all give numpy's answers.

usage: engines.py MILLIARD [PATTERN…]    where a pattern picks cases as after unittest's -k
"""

import collections
import csv
import io
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy
from astropy.table import MaskedColumn, Table

sys.path.insert(0, str(Path(__file__).parent.parent / "support"))
import clickhouse  # noqa: E402
import node  # noqa: E402

ROWS = 40_000
NAMES = ["dwarf", "O'Neil", 'a "b"', "back\\slash", "tab\there", "α Cen", "100%"]


def make_table():
    rng = numpy.random.default_rng(9)
    x = rng.normal(0, 1, ROWS)
    # On the edges of bins and a hair beside them, and beyond all.
    edges = numpy.linspace(-1.3, 2.1, 18)
    x[:57] = [*edges, *numpy.nextafter(edges, 9), *numpy.nextafter(edges, -9), numpy.inf, -numpy.inf, -0.0]
    x[100::37] = numpy.nan
    y = numpy.round(rng.normal(0, 1, ROWS), 1).astype("f4")
    y[200::41] = numpy.nan
    return Table({
        "id": 4_295_806_720_123_456_789 + rng.permutation(ROWS), "x": x, "y": y,
        "k": MaskedColumn(rng.integers(-3, 9, ROWS).astype("i2"), mask=rng.random(ROWS) < 0.1, fill_value=-99),
        "name": rng.choice(NAMES, ROWS), "B-V": rng.uniform(0, 2, ROWS),
        "ra": rng.uniform(0, 360, ROWS), "dec": numpy.degrees(numpy.arcsin(rng.uniform(-1, 1, ROWS)))})


TABLE = make_table()
ID, X, Y, COLOUR = (numpy.array(TABLE[name]) for name in ("id", "x", "y", "B-V"))
K = TABLE["k"].astype(float).filled(numpy.nan).data
NAME = numpy.array(TABLE["name"])


def inside(vertices, x, y):
    """By the winding number."""
    turns = numpy.zeros(len(x), int)
    for (x1, y1), (x2, y2) in zip(vertices, numpy.roll(vertices, 1, axis=0)):
        turns += (((y1 > y) != (y2 > y)) & (x < x1 + (y - y1) * (x2 - x1) / (y2 - y1))) * (1 if y2 > y1 else -1)
    return (turns != 0) & numpy.isfinite(x)


def lasso(seed, corners):
    """One that may cross itself, as a condition and as a mask."""
    vertices = numpy.random.default_rng(seed).normal(0, 1.2, (corners, 2))
    return f"in_polygon(x, y, {vertices.flatten().tolist()})", inside(vertices, X, Y.astype(float))


def cone(ra, dec, radius):
    a, d = numpy.radians(TABLE["ra"] - ra), numpy.radians(TABLE["dec"])
    cosine = numpy.sin(d) * numpy.sin(numpy.radians(dec)) + numpy.cos(d) * numpy.cos(numpy.radians(dec)) * numpy.cos(a)
    return f"separation(ra, dec, {ra}, {dec}) < {radius}", numpy.array(cosine > numpy.cos(numpy.radians(radius)))


LASSO, IN_LASSO = lasso(1, 9)
CONDITIONS = [
    (LASSO, IN_LASSO), lasso(2, 3), lasso(3, 120), cone(359, 80, 25),
    (f"not {LASSO}", ~IN_LASSO & ~numpy.isnan(X) & ~numpy.isnan(Y)),
    (f"{LASSO} or k > 5", IN_LASSO | (K > 5)),
    ("in_ellipse(x, y, 0.1, 0.25, 1, 0.5)", (X - 0.1) ** 2 + ((Y.astype(float) - 0.25) / 0.5) ** 2 <= 1),
    ("x is null", numpy.isnan(X)), ("k is null or y is null", numpy.isnan(K) | numpy.isnan(Y)),
    ("x != 0.5", ~numpy.isnan(X) & (X != 0.5)), ("not (x > 0 and k < 2)", (X <= 0) | (K >= 2)),
    ("y = 0.3", Y == numpy.float32(0.3)), ("k not in (1, 2)", ~numpy.isnan(K) & (K != 1) & (K != 2)),
    ("coalesce(k, 0) / 2 = 1.5", K == 3), ("sqrt(x) is null", ~(X >= 0)),
    ("`B-V` from 0.5 to 1", abs(COLOUR - 0.75) <= 0.25),
    ("id > 4295806720123456795", ID > 4_295_806_720_123_456_795), ("name like 'back%'", NAME == NAMES[3]),
    *((f"name = '{name}'", NAME == name) for name in NAMES[2:] if "\\" not in name),
    ('name = "O\'Neil"', NAME == "O'Neil"),
    ("x > 99 and x < 100", X < -numpy.inf)]


class Suite:
    # main() sets them.
    program = None
    source = None

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def milliard(self, *words, script=None):
        ended = subprocess.run([self.program, *map(str, words)], cwd=self.folder, input=script, text=True,
                               capture_output=True)
        self.assertEqual(ended.returncode, 0, ended.stderr)
        return ended.stdout

    def ask(self, subcommand, *words):
        return json.loads(self.milliard(subcommand, self.source, *words, "--json"))

    def script(self, *lines):
        """Returns the rows that it exports to standard output."""
        return list(csv.DictReader(io.StringIO(self.milliard("run", "-", script="\n".join(lines)))))

    def test_lists_the_columns(self):
        table = self.ask("info")["tables"][0]
        self.assertEqual(table["rows"], ROWS)
        self.assertEqual([(column["name"], column["type"]) for column in table["columns"]], list(zip(
            TABLE.colnames, ["int64", "float64", "float32", "int16", "string", "float64", "float64", "float64"])))

    def test_bins_what_each_condition_holds(self):
        for condition, mask in [("true", numpy.ones(ROWS, bool)), *CONDITIONS]:
            with self.subTest(condition[:60]):
                grid = self.ask("bin", "--axis", "x:-1.3:2.1:17", "--axis", "y:-1:1:20", "--where", condition)
                known = mask & ~numpy.isnan(X) & ~numpy.isnan(Y)
                counts = numpy.histogramdd((X[known], Y[known].astype(float)), (17, 20), ((-1.3, 2.1), (-1, 1)))[0]
                self.assertEqual(grid["values"], counts.flatten().tolist())
                self.assertEqual((grid["inside"], grid["outside"], grid["null"]),
                                 (counts.sum(), known.sum() - counts.sum(), (mask & ~known).sum()))

    def test_gives_statistics_in_each_cell(self):
        cells = [COLOUR[IN_LASSO & (K == k)] + 1e6 for k in range(-4, 9)]
        for name in "sum", "mean", "min", "max", "std":
            with self.subTest(name):
                grid = self.ask("bin", "--axis", "k:-4.5:8.5:13", "--stat", f"{name}(`B-V` + 1e6)", "--where", LASSO)
                self.assertIsNone(grid["values"][0])
                numpy.testing.assert_allclose(grid["values"][1:], [getattr(cell, name)() for cell in cells[1:]],
                                              rtol=1e-7)

    def test_summarises_columns(self):
        columns = self.ask("stats", "y", "k", "id", "--quantiles", "0.1,0.5")["columns"]
        for column, values in zip(columns, (Y.astype(float), K)):
            values = values[~numpy.isnan(values)]
            self.assertEqual(column["count"], len(values))
            numpy.testing.assert_allclose(
                [column["min"], column["max"], column["mean"], column["std"], *column["quantiles"]],
                [values.min(), values.max(), values.mean(), values.std(), *numpy.quantile(values, [0.1, 0.5])],
                rtol=1e-6)
        self.assertEqual((columns[2]["min"], columns[2]["max"]), (int(ID.min()), int(ID.max())))

    def test_groups_with_nulls_as_a_key(self):
        rows = self.ask("aggregate", "--by", "name,k", "--where", LASSO)["results"][0]["rows"]
        self.assertEqual({(name, k): count for name, k, count in rows},
                         collections.Counter(zip(NAME[IN_LASSO], TABLE["k"][IN_LASSO].tolist())))

    def test_exports_every_value(self):
        self.milliard("convert", self.source, "out.ecsv", "--sort", "id", "--where", f"{LASSO} or x is null")
        found, expected = Table.read(self.folder / "out.ecsv"), TABLE[IN_LASSO | numpy.isnan(X)]
        expected.sort("id")
        for name, column in zip(TABLE.colnames, found.itercols()):
            values = numpy.ma.masked_invalid(expected[name]) if name in "xy" else expected[name]
            self.assertEqual(column.tolist(), values.tolist(), name)

    def test_pulls_an_inverted_selection_down_again_in_a_workspace(self):
        self.script(f'open "{self.source}" bare', f'select ring "not coalesce({LASSO}, false)"',
                    "copy of ring named part", "workspace save work.milliard")
        rows = self.script("workspace open work.milliard", "table part export - columns id")
        self.assertEqual(sorted(int(row["id"]) for row in rows), sorted(ID[~IN_LASSO].tolist()))

    def test_takes_the_top_rows(self):
        rows = self.script(f'open "{self.source}" bare', "top 700 by y, id ascending bare", "export - columns id")
        self.assertEqual([int(row["id"]) for row in rows], ID[numpy.lexsort((ID, -Y))][:700].tolist())

    def test_bins_a_view_as_the_file_does(self):
        def bins(source, view):
            self.script(f'open "{source}" bare', 'select odd "k > 2"', "keep odd", view, "grid bins.csv force")
            return (self.folder / "bins.csv").read_text()

        for view in "density x x y `B-V` bin 8\nlook x -1 1 y 0.2 1.5", "histogram x k\nlook x -4 10":
            found = bins(self.source, view)
            self.assertGreater(len(found.splitlines()), 10)
            self.assertEqual(found, bins(Local.source, view))

    def test_runs_adql_and_matches(self):
        TABLE["id", "ra", "dec"][:50].write(self.folder / "mine.fits")
        adql = ("SELECT COUNT(*), SUM(t.k) FROM mine m JOIN t ON DISTANCE(m.ra, m.dec, t.ra, t.dec) < 1e-6 "
                "WHERE t.x > 0")
        rows = json.loads(self.milliard("query", adql, "--table", "mine.fits", "--table", f"t={self.source}", "--json"))
        self.assertEqual(rows["rows"], [[(X[:50] > 0).sum(), numpy.nansum(K[:50][X[:50] > 0])]])


class Local(Suite, unittest.TestCase):
    pass


class Server(Suite, unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        url = cls.enterClassContext(node.server(cls.program, f"t={Local.source}"))
        cls.source = url.replace("http://", "milliard://") + "/t"


@unittest.skipUnless(clickhouse.is_installed() or os.environ.get("MILLIARD_TEST_PEERS"), "ClickHouse is not installed")
class Cluster(Suite, unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.source = cls.enterClassContext(clickhouse.cluster()).source("t")
        subprocess.run([cls.program, "convert", Local.source, cls.source], check=True, stdout=subprocess.DEVNULL)


def main(program, *patterns):
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(MILLIARD_CACHE_DIR=f"{folder}/cache", XDG_CONFIG_HOME=folder, no_proxy="127.0.0.1")
        Suite.program, Local.source = os.path.abspath(program), f"{folder}/table.ecsv"
        TABLE.write(Local.source, delimiter=",")
        loader = unittest.TestLoader()
        loader.testNamePatterns = [f"*{pattern}*" for pattern in patterns] or None
        cases = loader.loadTestsFromModule(sys.modules[__name__])
        return 0 if unittest.TextTestRunner(verbosity=2).run(cases).wasSuccessful() else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
